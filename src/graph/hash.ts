import { sha256 } from '../model/hash.js';
import type { Slug } from '../model/slug.js';
import type { Graph, View } from './graph.js';
import { type Concept, endOf, isConcept, type Vertex } from './vertex.js';

const BUCKETS = 1024;
/** In a small vault most buckets stay empty. */
const EMPTY_BUCKET = sha256('');

/** FNV-1a. It only has to spread slugs evenly and in the same way everywhere. */
function bucketOf(slug: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < slug.length; i++) hash = Math.imul(hash ^ slug.charCodeAt(i), 0x01000193);
  return (hash >>> 0) % BUCKETS;
}

/** Covers what the node means, and nothing of how its note is written. */
export function hashConcept({ slug, note, out }: Concept): string {
  const edges = out.map((edge) => JSON.stringify([edge.via, endOf(edge), edge.rationale]).normalize()).sort();
  const merged = [...new Set(note.mergedUids)].sort();
  return sha256(
    JSON.stringify([note.uid, merged, slug, note.kind, note.title, note.path]).normalize() + edges.join(''),
  );
}

/** A tree of hashes, so that one edit costs one node, one bucket and the root. */
export class HashTree implements View {
  private readonly buckets = Array.from({ length: BUCKETS }, () => ({
    nodes: new Map<Slug, string>(),
    hash: EMPTY_BUCKET,
  }));
  private rootHash = '';

  update(slug: Slug, vertex: Vertex | undefined): void {
    this.set(slug, vertex && isConcept(vertex) ? hashConcept(vertex) : undefined);
  }

  get(slug: Slug): string | undefined {
    return this.buckets[bucketOf(slug.normalize())]?.nodes.get(slug);
  }

  set(slug: Slug, hash: string | undefined): void {
    const bucket = this.buckets[bucketOf(slug.normalize())];
    if (!bucket || bucket.nodes.get(slug) === hash) return;
    if (hash) bucket.nodes.set(slug, hash);
    else bucket.nodes.delete(slug);
    bucket.hash = this.rootHash = '';
  }

  get root(): string {
    this.rootHash ||= sha256(
      this.buckets
        .map((bucket) => (bucket.hash ||= sha256([...bucket.nodes.values()].sort().join(''))))
        .join(''),
    );
    return this.rootHash;
  }
}

export function graphHash(graph: Graph): string {
  return graph.view(HashTree).root;
}
