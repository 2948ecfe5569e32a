import { MultiMap } from '../../model/collections.js';
import type { Slug } from '../../model/slug.js';
import type { View } from '../../graph/graph.js';
import type { Vertex } from '../../graph/vertex.js';
import type { Note } from '../../notes/note.js';
import { FIELDS, fieldTexts, namesOfNote } from './fields.js';
import { Lexicon } from './lexicon.js';
import { Backlog, type Postings } from './postings.js';
import { nameKey } from './question.js';
import { TermCounter } from './term-counter.js';

export interface Entry {
  readonly id: number;
  vertex: Vertex;
  /** The note as it was indexed. The vertex may hold a newer one by the time this is taken out. */
  note: Note;
  /** The number of terms in each field. */
  readonly lengths: readonly number[];
}

/**
 * The full-text index. It keeps whole numbers only, never a running average, and forgets a term with its last note.
 * So after any edits it gives the very scores of a fresh one.
 */
export class TextIndex implements View {
  readonly byName = new MultiMap<Entry>();
  /** By vertex id. A removed note leaves a hole. */
  readonly entries: (Entry | undefined)[] = [];
  size = 0;
  private readonly totalLengths = FIELDS.map(() => 0);
  private readonly terms = new Lexicon();
  private readonly counter = new TermCounter(this.terms);
  private readonly backlog = new Backlog((id) => this.terms.byId[id]);
  /** An edited note mostly brings its terms back, so they are dropped only when the lexicon is next asked for. */
  private readonly emptied = new Set<Postings>();

  get lexicon(): Lexicon {
    this.backlog.flush();
    const unused = [...this.emptied].filter(({ isEmpty }) => isEmpty);
    for (const postings of unused) this.terms.drop(postings);
    if (unused.length > 0) this.counter.forgetTokens();
    this.emptied.clear();
    return this.terms;
  }

  get averageLengths(): number[] {
    return this.totalLengths.map((total) => total / this.size || 1);
  }

  update(_: Slug, vertex: Vertex | undefined, id: number): void {
    const old = this.entries[id];
    if (old && old.note.text === vertex?.note.text) {
      Object.assign(old, { vertex, note: vertex.note });
      return;
    }
    if (old) this.remove(old);
    if (vertex) this.add(vertex);
  }

  private add(vertex: Vertex): void {
    const { id, note } = vertex;
    const entry = { id, vertex, note, lengths: this.read(note) };
    this.counter.drain((term, counts) => this.backlog.add(term, id, counts));
    this.entries[id] = entry;
    this.size++;
    this.tally(entry, 'add');
  }

  private remove(entry: Entry): void {
    this.backlog.flush();
    this.read(entry.note);
    this.counter.drain((term) => {
      const postings = this.terms.byId[term];
      postings?.remove(entry.id);
      if (postings?.isEmpty) this.emptied.add(postings);
    });
    this.entries[entry.id] = undefined;
    this.size--;
    this.tally(entry, 'delete');
  }

  private tally(entry: Entry, action: 'add' | 'delete'): void {
    for (const name of namesOfNote(entry.note)) this.byName[action](nameKey(name), entry);
    entry.lengths.forEach((length, field) => {
      this.totalLengths[field] = (this.totalLengths[field] ?? 0) + (action === 'add' ? length : -length);
    });
  }

  /** Leaves a note's terms in the counter, and returns the length of each field. */
  private read(note: Note): number[] {
    return fieldTexts(note).map((text, field) => this.counter.read(text, field));
  }
}
