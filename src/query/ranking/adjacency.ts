import type { Concept } from '../../graph/vertex.js';
import { eachNeighbour, type Follow } from '../traversal/steps.js';

/** For each node's place in a list, the places of its neighbours, for algorithms that pass over them many times. */
export type Adjacency = readonly (readonly number[])[];

/** Sorted, so that sums come out the same whatever the graph's history. A pair counts once, and a loop not at all. */
export function adjacencyOf(concepts: readonly Concept[], follow: Follow): Adjacency {
  const placeOf = new Map(concepts.map((concept, place) => [concept, place]));
  return concepts.map((concept) => {
    const places: number[] = [];
    eachNeighbour(concept, follow, (other) => {
      const place = placeOf.get(other);
      if (place !== undefined && other !== concept) places.push(place);
    });
    return places.sort((a, b) => a - b).filter((place, i) => place !== places[i - 1]);
  });
}

export function addAt(values: Float64Array, place: number, amount: number): void {
  values[place] = (values[place] ?? 0) + amount;
}
