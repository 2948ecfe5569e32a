// Which node owns a source file: the one with the longest `path:` that is a prefix of it.
import { posix } from 'node:path';
import { MultiMap } from '../model/collections.js';
import { folderOf, type Slug } from '../model/slug.js';
import type { Graph, View } from './graph.js';
import { bySlug, type Concept, isConcept, type Vertex } from './vertex.js';

/** A repository path as people type it, in one form: forward slashes, and none at either end. The root is ''. */
export function normalizeSourcePath(path: string): string {
  return posix.normalize(`./${path.normalize().replaceAll('\\', '/')}`).replace(/^\.\/?$|\/$/, '');
}

class Ownership implements View {
  readonly byPath = new MultiMap<Concept>();
  private readonly claims = new Map<Slug, { path: string; concept: Concept }>();

  update(slug: Slug, vertex: Vertex | undefined): void {
    const old = this.claims.get(slug);
    if (old) this.byPath.delete(old.path, old.concept);
    this.claims.delete(slug);
    if (!vertex || !isConcept(vertex) || vertex.note.path === undefined) return;
    const path = normalizeSourcePath(vertex.note.path);
    this.claims.set(slug, { path, concept: vertex });
    this.byPath.add(path, vertex);
  }
}

/** The owners of a file or folder, in slug order. There are several only if they declare the same path. */
export function ownersOf(graph: Graph, file: string): Concept[] {
  const { byPath } = graph.view(Ownership);
  for (let path = normalizeSourcePath(file); ; path = folderOf(path)) {
    const owners = byPath.get(path);
    if (owners.length > 0 || path === '') return owners.sort(bySlug);
  }
}
