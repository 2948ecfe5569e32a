// Setting up a clone's git hooks, and undoing that.
import { resolve } from 'node:path';
import type { Repository } from '../../git/repository.js';
import type { Roots } from '../../vault/roots.js';
import { COMMAND_SETTING, type Hook, HOOKS, type Installed, installHook, removeHook } from './scripts.js';

/** Git answers with core.hooksPath if that is set, and with the folder that all work trees share if not. */
async function hooksFolder(repository: Repository): Promise<string> {
  return resolve(repository.root, (await repository.run(['rev-parse', '--git-path', 'hooks'])).trimEnd());
}

function shellWord(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/**
 * The shell command that starts Ontovault on this vault. Git runs hooks and merge drivers at the top of a work
 * tree, so its paths are relative to that, and it holds in every work tree.
 */
export function shellCommand(repository: Repository, roots: Roots, program: readonly string[]): string {
  const isFoundByConfig = roots.vaultResolution === 'config' && roots.config.base === repository.root;
  const vault = isFoundByConfig ? [] : [`--vault=${repository.pathOf(roots.vault)}`];
  return [...program, ...vault, `--repo=${repository.pathOf(roots.repo)}`].map(shellWord).join(' ');
}

export async function installHooks(
  repository: Repository,
  command: string,
): Promise<{ folder: string; hooks: { hook: Hook; status: Installed }[] }> {
  const folder = await hooksFolder(repository);
  const hooks = HOOKS.map((hook) => ({ hook, status: installHook(folder, hook) }));
  await repository.run(['config', '--local', COMMAND_SETTING, command]);
  return { folder, hooks };
}

export async function uninstallHooks(repository: Repository): Promise<{ folder: string; removed: Hook[] }> {
  const folder = await hooksFolder(repository);
  await repository.attempt(['config', '--local', '--unset-all', COMMAND_SETTING]);
  return { folder, removed: HOOKS.filter((hook) => removeHook(folder, hook)) };
}
