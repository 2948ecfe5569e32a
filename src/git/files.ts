// Lists and reads files: in the working tree, in the index and in commits.
import { VaultError } from '../model/errors.js';
import { compareText, unique } from '../model/values.js';
import type { Repository } from './repository.js';
import type { CommitId } from './revisions.js';
import { splitZ } from './run.js';

/** What the next commit would hold. */
export const INDEX = Symbol('index');
export type Source = Tree | typeof INDEX;

/** A commit, or the bare tree of one. */
export type Tree = CommitId | (string & { readonly brand: 'TreeId' });

/** Blob ids by path. Symbolic links and submodules are left out. */
export type Blobs = Map<string, string>;

function isFileMode(mode: string): boolean {
  return mode.startsWith('100');
}

/**
 * What `git add` would take under these paths, sorted: tracked files, and untracked ones that are not ignored.
 * Links and submodules are among them, and so is a tracked file that was deleted, so `lstat` before reading.
 */
export async function listWorkingFiles(
  repository: Repository,
  paths: readonly string[] = [],
): Promise<string[]> {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...paths];
  const listed = splitZ(await repository.run(args));
  return unique(listed.filter((path) => !path.endsWith('/'))).sort(compareText);
}

/** Stands for the time before the first commit. */
export async function emptyTree(repository: Repository): Promise<Tree> {
  return (await repository.run(['hash-object', '-t', 'tree', '--stdin'], { input: '' })).trim() as Tree;
}

/** The files of a commit or the index, under these paths or else everywhere. A file in conflict counts as our side. */
export async function listBlobs(
  repository: Repository,
  source: Source,
  paths: readonly string[] = [],
): Promise<Blobs> {
  const command = source === INDEX ? ['ls-files', '-z', '--stage'] : ['ls-tree', '-z', '-r', source];
  const blobs: Blobs = new Map();
  for (const entry of splitZ(await repository.run([...command, '--', ...paths]))) {
    const tab = entry.indexOf('\t');
    const [mode = '', second = '', third = ''] = entry.slice(0, tab).split(' ');
    const [id, stage] = source === INDEX ? [second, third] : [third, '0'];
    if (isFileMode(mode) && (stage === '0' || stage === '2')) blobs.set(entry.slice(tab + 1), id);
  }
  return blobs;
}

/** One file of git's raw diff format. The id of a side that lacks the file is all zeros. */
export interface RawChange {
  readonly path: string;
  readonly mode: string;
  readonly oldId: string;
  readonly id: string;
  readonly status: string;
}

export function rawChange(record: string, path: string): RawChange {
  const [, mode = '', oldId = '', id = '', status = ''] = record.trim().split(' ');
  return { path, mode, oldId, id, status };
}

export async function changesBetween(
  repository: Repository,
  from: Tree,
  to: Tree,
  paths: readonly string[] = [],
): Promise<RawChange[]> {
  const fields = splitZ(
    await repository.run(['diff-tree', '-z', '-r', '--no-renames', from, to, '--', ...paths]),
  );
  return fields.flatMap((record, at) => (at % 2 === 0 ? rawChange(record, fields[at + 1] ?? '') : []));
}

/** The paths that differ between two commits, each with its new blob id, or undefined if it is no longer a file. */
export async function changedBlobs(
  repository: Repository,
  from: Tree,
  to: Tree,
  paths: readonly string[] = [],
): Promise<Map<string, string | undefined>> {
  const changes = await changesBetween(repository, from, to, paths);
  return new Map(changes.map(({ path, mode, id }) => [path, isFileMode(mode) ? id : undefined]));
}

function batch(repository: Repository, mode: string, ids: readonly string[]): Promise<Buffer> {
  return repository.bytes(['cat-file', mode, '--buffer'], { input: `${ids.join('\n')}\n` });
}

async function withoutLarge(repository: Repository, ids: string[], maxBytes: number): Promise<string[]> {
  const lines = (await batch(repository, '--batch-check', ids)).toString().split('\n');
  return ids.filter((_, at) => !(Number(lines[at]?.split(' ')[2]) > maxBytes));
}

/** The bytes of each blob by id, in one batch. A blob over `maxBytes` is not read, and is left out. */
export async function readBlobs(
  repository: Repository,
  ids: Iterable<string>,
  maxBytes?: number,
): Promise<Map<string, Buffer>> {
  const all = unique(ids);
  const wanted =
    maxBytes === undefined || all.length === 0 ? all : await withoutLarge(repository, all, maxBytes);
  const blobs = new Map<string, Buffer>();
  if (wanted.length === 0) return blobs;
  const output = await batch(repository, '--batch', wanted);
  let at = 0;
  for (const id of wanted) {
    const start = output.indexOf('\n', at) + 1;
    const size = Number(output.toString('latin1', at, start).split(' ')[2]);
    if (Number.isNaN(size))
      throw new VaultError('tool_error', `Git has no object ${id}. Fetch it, or run "git fsck".`);
    blobs.set(id, output.subarray(start, start + size));
    at = start + size + 1;
  }
  return blobs;
}
