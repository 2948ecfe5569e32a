// Where a file or folder went, as far as git saw.
import { compareText, countBy } from '../../model/values.js';
import { isWithin } from '../scan/paths.js';
import type { FileChange } from './raw-diff.js';

/** Where `path` went, if the rename moved it and kept the file's place inside it. */
function destinationOf(path: string, from: string, to: string): string | undefined {
  const inner = from.slice(path.length);
  return to.endsWith(inner) ? to.slice(0, to.length - inner.length) : undefined;
}

/** A folder has moved to where most of the files that were renamed out of it went. */
function moveIn(changes: readonly FileChange[], path: string): string | undefined {
  const destinations = changes.flatMap(({ from, path: to }) =>
    from !== undefined && isWithin(path, from.normalize()) && !isWithin(path, to.normalize())
      ? [destinationOf(path, from.normalize(), to.normalize()) ?? '']
      : [],
  );
  const [best] = Object.entries(countBy(destinations, (place) => place))
    .filter(([place]) => place !== '')
    .sort(([a, countA], [b, countB]) => countB - countA || compareText(a, b));
  return best && best[1] * 2 >= destinations.length ? best[0] : undefined;
}

/**
 * Follows a path that is gone through each later move. `steps` holds each commit's changes, newest first.
 * Only the last commit that took anything from the path counts: an earlier one left the path standing.
 */
export function followMoves(
  steps: readonly (readonly FileChange[])[],
  missing: string,
  exists: (path: string) => boolean,
): string | undefined {
  let [path, before] = [missing, steps.length];
  do {
    const leaves = ({ from, path: to, isRemoved }: FileChange): boolean =>
      (from !== undefined || isRemoved) && isWithin(path, (from ?? to).normalize());
    const step = steps.findIndex((changes, place) => place < before && changes.some(leaves));
    const next = moveIn(steps[step] ?? [], path);
    if (next === undefined) return undefined;
    [path, before] = [next, step];
  } while (!exists(path));
  return path;
}
