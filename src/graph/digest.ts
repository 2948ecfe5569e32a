// What the hash tree and the census know of each note, as plain data that a cache can keep.
import { Census, COUNTED, type Share } from './census.js';
import type { Graph } from './graph.js';
import { HashTree } from './hash.js';
import { domainOf, type Vertex } from './vertex.js';

export type Digest = readonly [hash: string, counts: readonly number[], missing: readonly string[]];

/** One for each note, in the order of `graph.notes`. */
export function digestsOf(graph: Graph): Digest[] {
  const [hashes, census] = [graph.view(HashTree), graph.view(Census)];
  return graph.notes.map(({ slug }) => {
    const share = census.get(slug);
    return [hashes.get(slug) ?? '', COUNTED.map((name) => share?.[name] ?? 0), share?.missing ?? []];
  });
}

function shareFrom(vertex: Vertex, [, counts, missing]: Digest): Share {
  const share = {
    kind: vertex.note.kind,
    domain: domainOf(vertex),
    missing: missing.length > 0 ? missing : undefined,
  } as Share;
  COUNTED.forEach((name, i) => (share[name] = counts[i] ?? 0));
  return share;
}

/** Gives a graph those two views without working them out. It must hold the very notes that the digests came from. */
export function restoreDigests(graph: Graph, digests: readonly Digest[]): void {
  const [hashes, census] = [new HashTree(), new Census(graph)];
  graph.notes.forEach((vertex, i) => {
    const digest = digests[i];
    if (!digest) return;
    hashes.set(vertex.slug, digest[0] || undefined);
    census.set(vertex.slug, shareFrom(vertex, digest));
  });
  graph.adopt(HashTree, hashes);
  graph.adopt(Census, census);
}
