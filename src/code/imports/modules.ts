// The parts that a repository's layout divides it into, whatever the vault says.
import { folderOf, tailOf } from '../../model/slug.js';
import { isTestPath } from '../scan/classify.js';
import { foldersAbove, joinPath } from '../scan/paths.js';
import type { SourceTree } from '../scan/source-tree.js';
import type { FileEdge } from './edges.js';
import { crossings, type Link, strongestFirst, tally } from './tally.js';

const MANIFEST = /^(?:package\.json|pyproject\.toml|setup\.py|Cargo\.toml)$/;
/** Folders that hold modules, and are none themselves. */
const CONTAINER = /^(?:src|source|lib|app|apps|packages|internal|modules|features|entities|widgets|views)$/;

export type ModuleOf = (path: string) => string;

/**
 * A file's module. In Go and Java that is its package's folder. Elsewhere it is the first folder or file below
 * the package's root that is no mere container.
 */
export function moduleFinder({ files }: SourceTree): ModuleOf {
  const paths = new Set(files.map(({ path }) => path));
  const folders = new Set(
    [...new Set([...paths].map(folderOf))].flatMap((each) => [each, ...foldersAbove(each)]),
  );
  const roots = new Set([...paths].filter((path) => MANIFEST.test(tailOf(path))).map(folderOf));
  const isPackage = (folder: string): boolean => paths.has(joinPath(folder, '__init__.py'));
  const isContainer = (folder: string): boolean =>
    !isPackage(folderOf(folder)) &&
    (CONTAINER.test(tailOf(folder)) || (isPackage(folder) && !isTestPath(`${folder}/`)));
  const find: ModuleOf = (path) => {
    if (/\.(?:go|java)$/.test(path)) return folderOf(path) || '.';
    const above = foldersAbove(path);
    const below = above.slice(
      0,
      above.findIndex((folder) => folder === '' || roots.has(folder)),
    );
    // Rust's `cart.rs` and `cart/` are one module.
    const twin = path.endsWith('.rs') && folders.has(path.slice(0, -3)) ? path.slice(0, -3) : path;
    return below.findLast((folder) => !isContainer(folder)) ?? twin;
  };
  const found = new Map<string, string>();
  return (path) => found.get(path) ?? (found.set(path, find(path)).get(path) as string);
}

export function moduleEdges(edges: readonly FileEdge[], moduleOf: ModuleOf): Link[] {
  return crossings(edges, moduleOf)
    .map(({ from, to, edges: between }) => ({ from, to, ...tally(between) }))
    .sort(strongestFirst);
}
