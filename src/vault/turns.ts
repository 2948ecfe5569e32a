// Long work in turns, so that other calls are answered in between.
import { setImmediate } from 'node:timers/promises';
import type { Graph, ViewKind } from '../graph/graph.js';

export interface Watch {
  readonly signal?: AbortSignal;
  readonly progress?: (done: number, total: number, message?: string) => void;
}

const TURN_MS = 20;
const PROGRESS_MS = 500;
export const NOTES_PER_STEP = 50;

/** Calls `step` until it says that nothing is left. Other calls may change the graph between two steps. */
export async function inTurns(step: () => boolean, signal?: AbortSignal): Promise<void> {
  for (let began = performance.now(); step();) {
    if (performance.now() - began < TURN_MS) continue;
    await setImmediate();
    signal?.throwIfAborted();
    began = performance.now();
  }
}

/** Brings views up to date in turns, so that asking for them costs next to nothing. A cancelled build is not lost. */
export async function prepare(graph: Graph, kinds: readonly ViewKind[], watch: Watch = {}): Promise<void> {
  const total = kinds.length * graph.notes.length;
  let [done, toldAt] = [0, performance.now()];
  for (const kind of kinds) {
    await inTurns(() => {
      done += NOTES_PER_STEP;
      if (done < total && performance.now() - toldAt > PROGRESS_MS) {
        toldAt = performance.now();
        watch.progress?.(done, total, 'Indexing notes');
      }
      return graph.advance(kind, NOTES_PER_STEP);
    }, watch.signal);
  }
}
