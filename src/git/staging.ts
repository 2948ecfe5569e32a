// Committing from an index of our own, so that whatever else is staged stays as it was.
import { randomBytes } from 'node:crypto';
import { copyFileSync, existsSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onExit } from 'signal-exit';
import { systemCode, VaultError } from '../model/errors.js';
import { changesBetween, type Tree } from './files.js';
import type { Repository } from './repository.js';
import type { CommitId } from './revisions.js';
import { joinZ } from './run.js';
import type { FileStatus } from './status.js';

function indexPath({ gitDir }: Repository): string {
  return join(gitDir, 'index');
}

/** Removes a file after `work`, and also if the process is told to stop meanwhile. */
async function removingAfter<T>(file: string, work: () => Promise<T>): Promise<T> {
  const remove = (): void => rmSync(file, { force: true });
  const forget = onExit(remove);
  try {
    return await work();
  } finally {
    forget();
    remove();
  }
}

/** Runs `work` on a copy of the index. The copy spares git from hashing every file again. */
export function withIndexCopy<T>(
  repository: Repository,
  work: (copy: Repository, file: string) => Promise<T>,
): Promise<T> {
  const [index, file] = [
    indexPath(repository),
    join(repository.gitDir, `ontovault-${randomBytes(6).toString('hex')}`),
  ];
  return removingAfter(file, () => {
    if (existsSync(index)) {
      // Git distrusts entries that are as new as their index, so the copy must not look newer.
      const seconds = Math.floor(statSync(index).mtimeMs / 1000);
      copyFileSync(index, file);
      utimesSync(file, seconds, seconds);
    }
    return work(repository.withIndex(file), file);
  });
}

/** Undefined unless the index is locked. */
export function lockedIndex(repository: Repository): string | undefined {
  const lock = `${indexPath(repository)}.lock`;
  return existsSync(lock)
    ? `${lock} exists, so another git command is running. Wait for it, or remove that file if none is.`
    : undefined;
}

/** Takes git's own lock, as `git commit` does: until `work` ends, no other command stages, commits or switches. */
export function withIndexLock<T>(repository: Repository, work: () => Promise<T>): Promise<T> {
  const lock = `${indexPath(repository)}.lock`;
  try {
    writeFileSync(lock, '', { flag: 'wx' });
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw error;
    throw new VaultError(
      'tool_error',
      lockedIndex(repository) ?? 'Another git command was running. Try again.',
    );
  }
  return removingAfter(lock, work);
}

async function updateIndex(
  index: Repository,
  options: readonly string[],
  records: readonly string[],
): Promise<void> {
  if (records.length > 0)
    await index.run(['update-index', '-z', '--verbose', ...options], { input: joinZ(records) });
}

export async function writeTree(index: Repository): Promise<Tree> {
  return (await index.run(['write-tree'])).trim() as Tree;
}

/** Makes the index hold `base` and the working tree's state of these files. */
export async function stageOnto(index: Repository, base: Tree, files: readonly FileStatus[]): Promise<Tree> {
  await index.run(['read-tree', '--reset', base]);
  // After `git rm --cached` a file is listed as deleted, and again as untracked unless it is ignored.
  const pathsWhere = (isDropped: boolean): string[] =>
    files.filter((file) => (file.index === 'D') === isDropped).map(({ path }) => path);
  await updateIndex(index, ['--force-remove', '--stdin'], pathsWhere(true));
  await updateIndex(index, ['--add', '--remove', '--replace', '--stdin'], pathsWhere(false));
  return writeTree(index);
}

/** Stages a text without writing it to the working tree. */
export async function stageText(index: Repository, path: string, text: string): Promise<void> {
  const id = await index.run(['hash-object', '-w', '--stdin', `--path=${path}`], { input: text });
  await updateIndex(index, ['--add', '--index-info'], [`100644 ${id.trim()}\t${path}`]);
}

/** Brings the real index up to a new commit, except in the paths to `keep`. The caller holds its lock. */
export function catchUpIndex(
  repository: Repository,
  [from, to]: readonly [Tree, CommitId],
  keep: ReadonlySet<string>,
): Promise<void> {
  return withIndexCopy(repository, async (copy, file) => {
    const changes = (await changesBetween(repository, from, to)).filter(({ path }) => !keep.has(path));
    const entries = changes.map(({ mode, id, path }) => `${mode} ${id}\t${path}`);
    await updateIndex(copy, ['--add', '--replace', '--index-info'], entries);
    await copy.attempt(['update-index', '--refresh']);
    renameSync(file, indexPath(repository));
  });
}
