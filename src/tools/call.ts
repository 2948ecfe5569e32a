// The one way in to the tools, for MCP, the command line and the library.
import { toFailure, VaultError } from '../model/errors.js';
import { didYouMean, nearest } from '../model/nearest.js';
import { quote } from '../model/values.js';
import { followSignals } from '../code/signals/rolled-up.js';
import type { Vault } from '../vault/vault.js';
import { parseArguments } from './arguments.js';
import { ANSWER_BYTES, fit } from './budget.js';
import { ALL_TOOLS, CORE_TOOLS } from './index.js';
import type { Answer, Deps, Tool } from './tool.js';

export const TOOL_SETS = ['all', 'core'] as const;
export type ToolSet = (typeof TOOL_SETS)[number];

export function toolsFor(vault: Vault, set: ToolSet = 'all'): readonly Tool[] {
  const tools: readonly Tool[] = set === 'core' ? CORE_TOOLS : ALL_TOOLS;
  return tools.filter(({ annotations }) => annotations.readOnlyHint || !vault.readOnly);
}

function unknownTool(name: string, { tools, vault }: Deps): VaultError {
  const allowedTools = tools.map((tool) => tool.name);
  const withheld = ALL_TOOLS.find((tool) => tool.name === name);
  const suggestion = withheld ? undefined : nearest(name, allowedTools);
  const reason =
    vault.readOnly && !withheld?.annotations.readOnlyHint
      ? 'writes, and the vault is open read-only. Restart without --read-only or OATLAS_READ_ONLY'
      : 'is not among the core tools. Restart without --tools core';
  const message = withheld
    ? `${name} ${reason}.`
    : `There is no tool ${quote(name)}.${didYouMean(suggestion)}`;
  return new VaultError('unknown_tool', message, { receivedTool: name, suggestion, allowedTools });
}

/** Finds each `slug` with an `mtime` in an answer, so that no tool can hand one out unrecorded. */
function recordMtimes(vault: Vault, value: unknown): void {
  if (typeof value !== 'object' || value === null) return;
  const row = value as Answer;
  const mtime = row.mtime ?? row.expected_mtime;
  const slug = row.slug ?? row.newSlug ?? row.intoSlug ?? row.from;
  if (typeof mtime === 'number' && typeof slug === 'string') vault.handOut(slug, mtime);
  for (const inner of Object.values(row)) recordMtimes(vault, inner);
}

/** Runs a tool and gives its answer as plain JSON data. Throws a VaultError for anything that the caller can mend. */
export async function runTool(name: string, args: unknown, deps: Deps): Promise<Answer> {
  const tool = deps.tools.find((each) => each.name === name);
  if (!tool) throw unknownTool(name, deps);
  const parsed = parseArguments(tool.input, args ?? {}, { toolName: name });
  deps.vault.followConfig();
  await followSignals(deps.vault);
  const answer = await tool.run(parsed, deps);
  recordMtimes(deps.vault, answer);
  return JSON.parse(JSON.stringify(answer)) as Answer;
}

/** The same, with a failure as an answer. */
export async function callTool(
  name: string,
  args: unknown,
  deps: Deps,
): Promise<{ answer: Answer; isError: boolean }> {
  try {
    return { answer: await runTool(name, args, deps), isError: false };
  } catch (error) {
    const failure = fit(toFailure(error), ANSWER_BYTES, 'The details were too long to send.');
    return { answer: JSON.parse(JSON.stringify(failure)) as Answer, isError: true };
  }
}
