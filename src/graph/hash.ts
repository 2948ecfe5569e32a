import { sha256 } from '../model/hash.js';
import type { Slug } from '../model/slug.js';
import type { Graph, View } from './graph.js';
import { type Concept, endOf, isConcept, type Vertex } from './vertex.js';

const BUCKETS = 1024;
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
  private readonly buckets = new Map<number, Map<Slug, string>>();
  private readonly bucketHashes = Array.from({ length: BUCKETS }, () => EMPTY_BUCKET);
  private readonly staleBuckets = new Set<number>();
  private rootHash = '';

  update(slug: Slug, vertex: Vertex | undefined): void {
    this.set(slug, vertex && isConcept(vertex) ? hashConcept(vertex) : undefined);
  }

  get(slug: Slug): string | undefined {
    return this.buckets.get(bucketOf(slug.normalize()))?.get(slug);
  }

  set(slug: Slug, hash: string | undefined): void {
    const index = bucketOf(slug.normalize());
    const nodes = this.buckets.get(index) ?? new Map<Slug, string>();
    if (nodes.get(slug) === hash) return;
    if (hash) nodes.set(slug, hash);
    else nodes.delete(slug);
    this.buckets.set(index, nodes);
    this.staleBuckets.add(index);
    this.rootHash = '';
  }

  get root(): string {
    for (const index of this.staleBuckets) {
      this.bucketHashes[index] = sha256([...(this.buckets.get(index)?.values() ?? [])].sort().join(''));
    }
    this.staleBuckets.clear();
    return (this.rootHash ||= sha256(this.bucketHashes.join('')));
  }
}

export function graphHash(graph: Graph): string {
  return graph.view(HashTree).root;
}
