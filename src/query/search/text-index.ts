import { MultiMap } from '../../model/collections.js';
import type { Slug } from '../../model/slug.js';
import type { View } from '../../graph/graph.js';
import type { Vertex } from '../../graph/vertex.js';
import type { Note } from '../../notes/note.js';
import { FIELDS, fieldTexts, namesOfNote } from './fields.js';
import { Lexicon } from './lexicon.js';
import { countedOnceMore, type Postings } from './postings.js';
import { nameKey } from './question.js';
import { TokenCache } from './token-cache.js';
import { eachToken, termsOf } from './words.js';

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
  readonly lexicon = new Lexicon();
  readonly byName = new MultiMap<Entry>();
  /** By vertex id. A removed note leaves a hole. */
  readonly entries: (Entry | undefined)[] = [];
  size = 0;
  private readonly totalLengths = FIELDS.map(() => 0);
  /** Most tokens have been met before, and folding one costs more than all else that is done with it. */
  private readonly knownTokens = new TokenCache<readonly Postings[]>(
    (token) => termsOf(token).map((term) => this.lexicon.open(term)),
    (all) => all.every(({ isDropped }) => !isDropped),
  );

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
    const entry = {
      id,
      vertex,
      note,
      lengths: this.count(note, (postings, counts) => postings.add(id, counts)),
    };
    this.entries[id] = entry;
    this.size++;
    this.tally(entry, 'add');
  }

  private remove(entry: Entry): void {
    this.count(entry.note, (postings) => {
      postings.remove(entry.id);
      if (postings.isEmpty) this.lexicon.drop(postings);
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

  /** Gives each term of a note with its counts to `take`, and returns the length of each field. */
  private count(note: Note, take: (postings: Postings, counts: number) => void): number[] {
    const met: Postings[] = [];
    const lengths = fieldTexts(note).map((text, field) => {
      let length = 0;
      eachToken(text, (start, end) => {
        for (const postings of this.knownTokens.get(text, start, end)) {
          if (postings.pending === 0) met.push(postings);
          postings.pending = countedOnceMore(postings.pending, field);
          length++;
        }
      });
      return length;
    });
    for (const postings of met) {
      take(postings, postings.pending);
      postings.pending = 0;
    }
    return lengths;
  }
}
