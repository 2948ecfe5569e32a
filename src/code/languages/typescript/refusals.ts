// Scripts that are better not parsed.
import type { Skipped } from '../../scan/source-tree.js';

const MINIFIED_LINE = 1000;

/** A bundler's output: most of the text stands on very long lines that are dense with statements. */
function isMinified(path: string, text: string): boolean {
  if (!/\.[cm]?js$/.test(path)) return false;
  if (/[.-]min\.[cm]?js$/.test(path)) return true;
  const long = text
    .split('\n')
    .filter((line) => line.length > MINIFIED_LINE)
    .join('');
  return long.length > text.length / 2 && (long.match(/[;(]/g)?.length ?? 0) > long.length / 200;
}

export function refusalOf(path: string, text: string): Omit<Skipped, 'path'> | undefined {
  return isMinified(path, text) ? { reason: 'minified' } : undefined;
}
