import { countUpTo } from '../../notes/text.js';

/** An entry is one number: the note's id, and under it a byte for each field's count. */
const PER_NOTE = 2 ** 24;
const MOST_COUNTED = 255;

/** The counts of a term in one note, with one more occurrence in a field. */
export function countedOnceMore(counts: number, field: number): number {
  return countIn(counts, field) < MOST_COUNTED ? counts + (1 << (8 * field)) : counts;
}

export function countIn(counts: number, field: number): number {
  return (counts >> (8 * field)) & MOST_COUNTED;
}

/** The notes that hold one term, in the order of their ids. Plain numbers, since a vault has millions of entries. */
export class Postings {
  /** The counts in the note that is being read. A map by term would cost more than all the rest of indexing. */
  pending = 0;
  /** The lexicon has forgotten the term. If it comes back, it gets new postings. */
  isDropped = false;
  private readonly entries: number[] = [];
  private highestId = -1;

  constructor(readonly term: string) {}

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  add(id: number, counts: number): void {
    const entry = id * PER_NOTE + counts;
    if (id > this.highestId) this.entries.push(entry);
    else this.entries.splice(countUpTo(this.entries, entry), 0, entry);
    this.highestId = Math.max(id, this.highestId);
  }

  remove(id: number): void {
    this.entries.splice(countUpTo(this.entries, id * PER_NOTE), 1);
  }

  forEach(visit: (id: number, counts: number) => void): void {
    for (const entry of this.entries) {
      const id = Math.floor(entry / PER_NOTE);
      visit(id, entry - id * PER_NOTE);
    }
  }
}
