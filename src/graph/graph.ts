import { MultiMap, SortedSet } from '../model/collections.js';
import { type Slug, tailOf, withoutExtension } from '../model/slug.js';
import type { Uid } from '../model/uid.js';
import { compareText, unique } from '../model/values.js';
import type { Vocabulary } from '../model/vocabulary.js';
import { witnessNamesOf } from '../notes/competency.js';
import { type Note, reasonsOf, uidsOf } from '../notes/note.js';
import { edgesOf } from './edges.js';
import { changedNames, keysOfName, mentionKey, NameIndex, type Scope } from './names.js';
import { bySlug, type Concept, type Edge, isConcept, type Vertex } from './vertex.js';

interface Slot extends Vertex {
  note: Note;
  out: readonly Edge[];
  readonly incoming: Set<Edge>;
}

/**
 * Something kept per note, such as a hash, a count or a search index. The graph calls `update` for each note
 * whose text, edges, incoming edges, names or uids may have changed, but only when the view is next asked for.
 */
export interface View {
  update(slug: Slug, vertex: Vertex | undefined): void;
}

/** For each slug, its new note, or undefined if the file is gone. */
export type Changes = ReadonlyMap<Slug, Note | undefined>;

function mentionKeysOf(note: Note): string[] {
  const keys = note.references.map(({ name }) => mentionKey(name));
  for (const { name } of reasonsOf(note)) keys.push(mentionKey(name));
  for (const name of witnessNamesOf(note)) keys.push(mentionKey(name));
  for (const target of note.linkTargets) keys.push(mentionKey(tailOf(target)));
  return keys;
}

type Action = 'add' | 'delete';

/** An index that is filled when it is first read, since a start from the cache needs none to give its first answer. */
class LazyIndex<Index> {
  private isBuilt = false;

  constructor(
    private readonly slots: ReadonlyMap<string, Slot>,
    private readonly index: Index,
    private readonly change: (index: Index, slot: Slot, action: Action) => void,
  ) {}

  get built(): Index {
    if (!this.isBuilt) for (const slot of this.slots.values()) this.change(this.index, slot, 'add');
    this.isBuilt = true;
    return this.index;
  }

  follow(slot: Slot, action: Action): void {
    if (this.isBuilt) this.change(this.index, slot, action);
  }
}

/** Only a name with letters beyond ASCII can be written in another Unicode form. */
function hasOneForm(name: string): boolean {
  return !/[^ -~]/.test(name);
}

/**
 * The compiled vault. After any series of updates it equals a graph built from the same notes at once, because
 * every mention of a name is indexed, resolved or not, and is bound again when a note gains or loses that name.
 */
export class Graph {
  private readonly slots = new Map<string, Slot>();
  private readonly sortedNotes = new SortedSet<Vertex>(({ slug }) => slug);
  private readonly sortedConcepts = new SortedSet<Vertex>(({ slug }) => slug);
  private readonly names = new LazyIndex(this.slots, new NameIndex(), (index, slot, action) =>
    index[action](slot),
  );
  private readonly mentions = new LazyIndex(this.slots, new MultiMap<Slot>(), (index, slot, action) => {
    for (const key of mentionKeysOf(slot.note)) index[action](key, slot);
  });
  private readonly uids = new LazyIndex(this.slots, new MultiMap<Slot>(), (index, slot, action) => {
    for (const uid of isConcept(slot) ? uidsOf(slot.note) : []) {
      index[action](uid, slot);
      this.sharedUids.delete(uid);
    }
  });
  /** A template with a fixed uid gives it to thousands of notes, and each of them asks for the others. */
  private readonly sharedUids = new Map<Uid, readonly Concept[]>();
  private readonly views = new Map<unknown, { view: View; stale: Set<Slug> }>();

  constructor(
    readonly vocabulary: Vocabulary,
    notes: readonly Note[] = [],
  ) {
    this.update(new Map(notes.map((note) => [note.slug, note])));
  }

  /** Every note, in slug order. The list is live: it follows updates. */
  get notes(): readonly Vertex[] {
    return this.sortedNotes.items;
  }

  /** Every node, in slug order. The list is live too. */
  get concepts(): readonly Concept[] {
    return this.sortedConcepts.items as readonly Concept[];
  }

  /** The note whose slug this is, in any Unicode form. */
  get(slug: string): Vertex | undefined {
    const exact = this.slots.get(slug);
    if (exact || hasOneForm(slug)) return exact;
    return this.names.built
      .match(slug, 'notes')
      .find((vertex) => vertex.slug.normalize() === slug.normalize());
  }

  /** What a name stands for: nothing, one note, or the several that make it ambiguous. */
  resolve(name: string, scope: 'nodes'): readonly Concept[];
  resolve(name: string, scope: Scope): readonly Vertex[];
  resolve(name: string, scope: Scope): readonly Vertex[] {
    const exact = this.slots.get(name);
    if (exact && (scope === 'notes' || isConcept(exact)) && hasOneForm(name)) return [exact];
    const matches = this.names.built.match(name, scope);
    return matches.length === 0 && name.endsWith('.md')
      ? this.names.built.match(withoutExtension(name), scope)
      : matches;
  }

  /** Every note that holds a name in any way, in no order. */
  holdersOf(name: string): Vertex[] {
    return this.names.built.holdersOf(name);
  }

  /** The nodes that have a uid, as their own or as a merged one. */
  withUid(uid: Uid): readonly Concept[] {
    const holders =
      this.sharedUids.get(uid) ?? (this.uids.built.get(uid) as Vertex[] as Concept[]).sort(bySlug);
    if (holders.length > 1) this.sharedUids.set(uid, holders);
    return holders;
  }

  /** The notes that may mention one of these names, in no order. */
  mentioning(names: readonly string[]): Set<Vertex> {
    return new Set(unique(names.flatMap(keysOfName)).flatMap((key) => this.mentions.built.get(key)));
  }

  /** The graph's one instance of a view, made on first use and brought up to date on each. */
  view<V extends View>(Kind: new (graph: Graph) => V): V {
    let entry = this.views.get(Kind);
    if (!entry) {
      entry = { view: new Kind(this), stale: new Set() };
      for (const vertex of this.notes) entry.view.update(vertex.slug, vertex);
      this.views.set(Kind, entry);
    }
    for (const slug of entry.stale) entry.view.update(slug, this.slots.get(slug));
    entry.stale.clear();
    return entry.view as V;
  }

  /** Does part of the work that `view` would do, for one that is slow to build. Returns whether any is left. */
  advance(Kind: new (graph: Graph) => View, notes: number): boolean {
    const entry = this.views.get(Kind) ?? {
      view: new Kind(this),
      stale: new Set(this.notes.map(({ slug }) => slug)),
    };
    this.views.set(Kind, entry);
    let done = 0;
    for (const slug of entry.stale) {
      if (done++ === notes) return true;
      entry.view.update(slug, this.slots.get(slug));
      entry.stale.delete(slug);
    }
    return false;
  }

  /** Takes a view that is up to date with the present notes, and keeps it so from now on. */
  adopt<V extends View>(Kind: new (graph: Graph) => V, view: V): void {
    this.views.set(Kind, { view, stale: new Set() });
  }

  /** Applies changes, and returns the slugs of all notes that they may have affected. */
  update(changes: Changes): ReadonlySet<Slug> {
    const isFirst = this.slots.size === 0;
    const touched = new Set<Slug>();
    const names: string[] = [];
    const uids = new Set<Uid>();
    const rebind = new Set<Vertex>();
    for (const slug of [...changes.keys()].sort(compareText)) {
      const [before, after] = [this.slots.get(slug)?.note, changes.get(slug)];
      const slot = this.replace(slug, after, touched);
      if (slot) rebind.add(slot);
      if (isFirst) continue;
      for (const name of changedNames(before, after)) names.push(name);
      for (const note of [before, after]) if (note) for (const uid of uidsOf(note)) uids.add(uid);
    }
    for (const vertex of this.mentioning(names)) rebind.add(vertex);
    for (const vertex of rebind) this.bind(vertex as Slot, touched);
    for (const name of unique(names)) for (const { slug } of this.holdersOf(name)) touched.add(slug);
    for (const uid of uids) for (const { slug } of this.uids.built.get(uid)) touched.add(slug);
    for (const { stale } of this.views.values()) for (const slug of touched) stale.add(slug);
    return touched;
  }

  private replace(slug: Slug, note: Note | undefined, touched: Set<Slug>): Slot | undefined {
    const old = this.slots.get(slug);
    touched.add(slug);
    if (old) {
      this.index(old, 'delete');
      this.setEdges(old, [], touched);
    }
    if (!note) {
      this.slots.delete(slug);
      if (old) for (const sorted of [this.sortedNotes, this.sortedConcepts]) sorted.set(old, false);
      return undefined;
    }
    const slot = old ?? { slug, note, out: [], incoming: new Set() };
    slot.note = note;
    this.slots.set(slug, slot);
    this.index(slot, 'add');
    this.sortedNotes.set(slot, true);
    this.sortedConcepts.set(slot, isConcept(slot));
    return slot;
  }

  private index(slot: Slot, action: Action): void {
    for (const index of [this.names, this.mentions, this.uids]) index.follow(slot, action);
  }

  private bind(slot: Slot, touched: Set<Slug>): void {
    touched.add(slot.slug);
    if (isConcept(slot))
      this.setEdges(
        slot,
        edgesOf(slot, (name) => this.resolve(name, 'nodes')),
        touched,
      );
  }

  private setEdges(slot: Slot, edges: readonly Edge[], touched: Set<Slug>): void {
    const link = (edge: Edge, action: Action): void => {
      if (!edge.target) return;
      (edge.target.incoming as Set<Edge>)[action](edge);
      touched.add(edge.target.slug);
    };
    for (const edge of slot.out) link(edge, 'delete');
    for (const edge of edges) link(edge, 'add');
    slot.out = edges;
  }
}
