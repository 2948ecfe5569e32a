import { MultiMap } from '../../model/collections.js';
import type { Slug } from '../../model/slug.js';
import type { View } from '../../graph/graph.js';
import type { Vertex } from '../../graph/vertex.js';
import type { Note } from '../../notes/note.js';
import { FIELDS, fieldTexts, namesOfNote } from './fields.js';
import { Lexicon } from './lexicon.js';
import { countedOnceMore, type Postings } from './postings.js';
import { nameKey } from './question.js';
import { termsOf, tokensOf } from './words.js';

export interface Entry {
  readonly id: number;
  vertex: Vertex;
  /** The note as it was indexed. The vertex may hold a newer one by the time this is taken out. */
  note: Note;
  /** The number of terms in each field. */
  readonly lengths: readonly number[];
}

const MOST_REMEMBERED_TOKENS = 200_000;

/**
 * The full-text index. It keeps whole numbers only, never a running average, and forgets a term with its last note.
 * So after any edits it gives the very scores of a fresh one.
 */
export class TextIndex implements View {
  readonly lexicon = new Lexicon();
  readonly byName = new MultiMap<Entry>();
  /** By id. A removed note leaves a hole for the next one. */
  readonly entries: (Entry | undefined)[] = [];
  private readonly bySlug = new Map<Slug, Entry>();
  private readonly freeIds: number[] = [];
  private readonly totalLengths = FIELDS.map(() => 0);
  /** Most tokens have been met before, and folding one costs more than all else that is done with it. */
  private readonly knownTokens = new Map<string, readonly Postings[]>();

  get size(): number {
    return this.bySlug.size;
  }

  get averageLengths(): number[] {
    return this.totalLengths.map((total) => total / this.size || 1);
  }

  update(slug: Slug, vertex: Vertex | undefined): void {
    const old = this.bySlug.get(slug);
    if (old && old.note.text === vertex?.note.text) {
      Object.assign(old, { vertex, note: vertex.note });
      return;
    }
    if (old) this.remove(old);
    if (vertex) this.add(vertex);
  }

  private add(vertex: Vertex): void {
    const { counts, lengths } = this.count(vertex.note);
    const entry = { id: this.freeIds.pop() ?? this.entries.length, vertex, note: vertex.note, lengths };
    for (const [postings, count] of counts) postings.add(entry.id, count);
    this.entries[entry.id] = entry;
    this.bySlug.set(vertex.slug, entry);
    this.tally(entry, 'add');
  }

  private remove(entry: Entry): void {
    for (const postings of this.count(entry.note).counts.keys()) {
      postings.remove(entry.id);
      if (!postings.isEmpty) continue;
      this.lexicon.drop(postings);
      this.knownTokens.clear();
    }
    this.entries[entry.id] = undefined;
    this.freeIds.push(entry.id);
    this.bySlug.delete(entry.note.slug);
    this.tally(entry, 'delete');
  }

  private tally(entry: Entry, action: 'add' | 'delete'): void {
    for (const name of namesOfNote(entry.note)) this.byName[action](nameKey(name), entry);
    entry.lengths.forEach((length, field) => {
      this.totalLengths[field] = (this.totalLengths[field] ?? 0) + (action === 'add' ? length : -length);
    });
  }

  private count(note: Note): { counts: Map<Postings, number>; lengths: number[] } {
    const counts = new Map<Postings, number>();
    const lengths = fieldTexts(note).map((text, field) => {
      let length = 0;
      for (const token of tokensOf(text)) {
        for (const postings of this.postingsOf(token)) {
          counts.set(postings, countedOnceMore(counts.get(postings) ?? 0, field));
          length++;
        }
      }
      return length;
    });
    return { counts, lengths };
  }

  private postingsOf(token: string): readonly Postings[] {
    let found = this.knownTokens.get(token);
    if (!found) {
      if (this.knownTokens.size === MOST_REMEMBERED_TOKENS) this.knownTokens.clear();
      found = termsOf(token).map((term) => this.lexicon.open(term));
      this.knownTokens.set(token, found);
    }
    return found;
  }
}
