// The one place that starts git.
import { messageOf, VaultError } from '../model/errors.js';
import { shorten } from '../model/values.js';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface RunOptions {
  /** Added to the environment. */
  readonly env?: Environment;
  readonly input?: string | Buffer;
  readonly signal?: AbortSignal;
  /** The config key that the command writes. simple-git wants to be told. */
  readonly configKey?: string;
}

export interface Outcome {
  readonly exitCode: number;
  readonly stdout: Buffer;
  readonly stderr: string;
}

export type NoRepositoryReason = 'git-not-installed' | 'not-a-git-repository';

export class NoRepository extends VaultError {
  constructor(
    readonly reason: NoRepositoryReason,
    message: string,
  ) {
    super('tool_error', message, { reason });
  }
}

export function gitFailure(command: string | undefined, { exitCode, stdout, stderr }: Outcome): VaultError {
  const said = shorten((stderr || stdout.toString()).trim(), 2000) || `exit status ${exitCode}`;
  return new VaultError('tool_error', `git ${command} failed: ${said}`);
}

/** Whatever follows `--` is a path, never a pattern. A failing exit is an outcome, not an error. */
export async function runGit(folder: string, args: readonly string[], options: RunOptions): Promise<Outcome> {
  const { simpleGit } = await import('simple-git');
  const { input, signal, configKey } = options;
  const env: Environment = { ...options.env, ...(args.includes('--') && { GIT_LITERAL_PATHSPECS: '1' }) };
  signal?.throwIfAborted();
  let outcome: Outcome | undefined;
  const git = simpleGit({
    baseDir: folder,
    abort: signal,
    // simple-git writes nothing for an empty string, and git would wait for the end of its input.
    input: () => (input === '' ? Buffer.alloc(0) : input),
    // The default gives up on the output 50 ms after the exit, which cuts it short on a busy machine.
    completion: { onClose: true, onExit: false },
    // This is the user's own git in the user's own environment: identity, signing and config must reach it.
    allowEnvironment: Object.keys(env),
    allowConfig: Object.keys(env)
      .flatMap((key) => (key.startsWith('GIT_CONFIG_KEY_') && env[key]) || [])
      .concat(configKey ?? []),
    unsafe: { allowUnsafeConfigEnvCount: true },
    // Left alone, simple-git takes a silent failure for success.
    errors(_, { exitCode, stdOut, stdErr }) {
      outcome = { exitCode, stdout: Buffer.concat(stdOut), stderr: Buffer.concat(stdErr).toString() };
      return undefined;
    },
  }).env(env);
  try {
    await (args[0] === 'cat-file' ? git.binaryCatFile(args.slice(1)) : git.raw([...args]));
  } catch (error) {
    throw new VaultError('tool_error', `git ${args[0]} could not be run: ${messageOf(error)}`);
  }
  signal?.throwIfAborted();
  if (!outcome || (outcome.exitCode < 0 && outcome.stderr.includes('ENOENT')))
    throw new NoRepository('git-not-installed', 'git was not found. Install it, and put it on the PATH.');
  return outcome;
}

/** The fields of `-z` output. */
export function splitZ(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

export function joinZ(fields: readonly string[]): string {
  return fields.map((field) => `${field}\0`).join('');
}
