import { setImmediate } from 'node:timers/promises';
import type { Graph } from '../../graph/graph.js';
import { TextIndex } from '../../query/search/text-index.js';
import type { Deps } from '../tool.js';

export const NOTES_PER_TURN = 50;

/** The graph, with its text index ready. Building that takes seconds in a large vault, so other calls get turns meanwhile. */
export async function readIndexed({ vault, signal, progress }: Deps): Promise<Graph> {
  const graph = await vault.read();
  let turns = 0;
  while (graph.advance(TextIndex, NOTES_PER_TURN)) {
    if (++turns % 100 === 0) progress?.(turns * NOTES_PER_TURN, graph.notes.length, 'Indexing text');
    await setImmediate();
    signal?.throwIfAborted();
  }
  return turns === 0 ? graph : vault.read();
}
