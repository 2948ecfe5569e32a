// What is kept per note beside the graph, and which notes each view or index has yet to see.
import type { Slug } from '../model/slug.js';
import type { Vertex } from './vertex.js';

/**
 * Something kept per note, such as a hash, a count or a search index. The graph calls `update` for each note
 * whose text, edges, incoming edges, names or uids may have changed, but only when the view is next asked for.
 */
export interface View {
  /** `id` is the vertex's, also once the note is gone. */
  update(slug: Slug, vertex: Vertex | undefined, id: number): void;
}

/** Every slug that the graph has had, by id, and its vertex if it still has one. */
export interface Register {
  readonly slugs: readonly Slug[];
  readonly vertices: readonly (Vertex | undefined)[];
}

export class KeptView<V extends View = View> {
  private readonly stale = new Set<number>();

  constructor(
    readonly view: V,
    private readonly register: Register,
    /** The view has not seen any note from this id on. */
    private unseen = 0,
  ) {}

  touch(id: number): void {
    if (id < this.unseen) this.stale.add(id);
  }

  /** Shows the view at most this many notes. Returns whether any are left. */
  advance(most: number): boolean {
    const { slugs, vertices } = this.register;
    let room = most;
    for (const id of this.stale) {
      if (room-- === 0) return true;
      this.view.update(slugs[id] as Slug, vertices[id], id);
      this.stale.delete(id);
    }
    for (; this.unseen < slugs.length; this.unseen++) {
      if (room-- === 0) return true;
      const vertex = vertices[this.unseen];
      if (vertex) this.view.update(vertex.slug, vertex, vertex.id);
    }
    return false;
  }
}

export type Action = 'add' | 'delete';

/** An index that is filled when it is first read, since a start from the cache needs none to give its first answer. */
export class LazyIndex<Index> {
  /** The index holds no note from this id on. */
  private unseen = 0;

  constructor(
    private readonly register: Register,
    private readonly index: Index,
    private readonly change: (index: Index, vertex: Vertex, action: Action) => void,
  ) {}

  get built(): Index {
    this.advance(Infinity);
    return this.index;
  }

  /** Takes in at most this many notes. Returns whether any are left. */
  advance(most: number): boolean {
    const { vertices } = this.register;
    for (let room = most; this.unseen < vertices.length; this.unseen++) {
      if (room-- === 0) return true;
      const vertex = vertices[this.unseen];
      if (vertex) this.change(this.index, vertex, 'add');
    }
    return false;
  }

  follow(vertex: Vertex, action: Action): void {
    if (vertex.id < this.unseen) this.change(this.index, vertex, action);
  }
}
