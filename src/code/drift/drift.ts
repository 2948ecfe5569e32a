// The three ways in which notes and code come apart: a path is gone, code has changed, or code has no note.
import { normalizeSourcePath, ownersOf } from '../../graph/ownership.js';
import type { Vault } from '../../vault/vault.js';
import { describedIn, isSourcePath } from '../maps/described.js';
import { findPathDrift, isInRepository } from '../path-drift.js';
import { isGeneratedPath, isTestPath } from '../scan/classify.js';
import { workingTree } from '../scan/working-tree.js';
import { type NoPast, type Past, readPast } from './past.js';
import { changesBetween } from './raw-diff.js';
import { followMoves } from './renames.js';
import { findStale, type Stale } from './stale.js';

/** The new place of each path that is gone, by the path as notes spell it. */
export type Moves = ReadonlyMap<string, string>;

export interface HistoryRead {
  readonly head: string;
  readonly commits: number;
  readonly shallow: boolean;
  /** If not, changes before the oldest commit that was read are not counted. */
  readonly complete: boolean;
}

export interface Drift {
  readonly history: HistoryRead | NoPast;
  readonly moves: Moves;
  readonly stale: readonly Stale[];
  /** In path order, without tests and generated files. */
  readonly unowned: readonly string[];
}

async function missingPaths(vault: Vault, root: string): Promise<Set<string>> {
  return new Set(findPathDrift(await vault.read(), root).missing.map(({ path }) => path));
}

async function movesOf(missing: ReadonlySet<string>, past: Past | NoPast): Promise<Moves> {
  if (missing.size === 0 || 'reason' in past) return new Map();
  const { repository, history, root, prefix } = past;
  const steps = [
    await changesBetween(repository, history.head),
    ...history.commits.map(({ changes }) => changes),
  ]
    .map((changes) => changes.filter(({ from, isRemoved }) => from !== undefined || isRemoved))
    .filter((changes) => changes.length > 0);
  const exists = (path: string): boolean =>
    path.startsWith(prefix) && isInRepository(root, path.slice(prefix.length));
  return new Map(
    [...missing].flatMap((path) => {
      const place = followMoves(steps, prefix + normalizeSourcePath(path), exists);
      return place === undefined
        ? []
        : [[path, place.slice(prefix.length) + (path.endsWith('/') ? '/' : '')]];
    }),
  );
}

/** Git is asked only if some path is gone. */
export async function findMoves(vault: Vault, signal?: AbortSignal): Promise<Moves> {
  const missing = await missingPaths(vault, vault.roots.repo);
  return missing.size === 0 ? new Map() : movesOf(missing, await readPast(vault, vault.roots.repo, signal));
}

async function findUnowned(vault: Vault, root: string): Promise<string[]> {
  const { files } = await workingTree(root);
  const [graph, isDescribed] = [await vault.read(), describedIn(vault.roots, root)];
  return files
    .map(({ path }) => path)
    .filter((path) => isSourcePath(path) && !isTestPath(path) && !isGeneratedPath(path) && isDescribed(path))
    .filter((path) => ownersOf(graph, path).length === 0);
}

/** Undefined for a vault that names no source path, and so makes no claim about code. */
export async function findDrift(
  vault: Vault,
  root: string,
  signal?: AbortSignal,
): Promise<Drift | undefined> {
  const { checked, missing } = findPathDrift(await vault.read(), root);
  if (checked === 0) return undefined;
  const [past, unowned] = await Promise.all([readPast(vault, root, signal), findUnowned(vault, root)]);
  if ('reason' in past) return { history: past, moves: new Map(), stale: [], unowned };
  const [moves, stale] = await Promise.all([
    movesOf(new Set(missing.map(({ path }) => path)), past),
    findStale(vault, past),
  ]);
  const { head, commits, shallow, complete } = past.history;
  return {
    history: { head: shortId(head), commits: commits.length, shallow, complete },
    moves,
    stale,
    unowned,
  };
}

export function shortId(id: string): string {
  return id.slice(0, 12);
}
