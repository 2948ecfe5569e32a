// Files that are made from the vault and tracked beside it, such as graph.json.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Roots } from './roots.js';
import { prepareSidecar, SIDECAR } from './sidecar.js';

export type Freshness = 'current' | 'stale' | 'missing';

export function graphFilePath({ config }: Roots): string {
  return join(config.base, SIDECAR, 'graph.json');
}

/** Line ends do not count, because git may convert them on checkout. */
export function freshnessOf(path: string, text: string): Freshness {
  if (!existsSync(path)) return 'missing';
  return readFileSync(path, 'utf8').replaceAll('\r\n', '\n') === text ? 'current' : 'stale';
}

/** Writes atomically, and only if the text differs. Returns whether it did. */
export function writeGenerated(roots: Roots, path: string, text: string): boolean {
  if (roots.config.base === roots.vault) prepareSidecar(roots.vault, true);
  if (freshnessOf(path, text) === 'current') return false;
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, text);
  return true;
}
