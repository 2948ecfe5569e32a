// How well each note matches one word: BM25 over each field, weighted and summed.
import { FIELDS } from './fields.js';
import type { Reading } from './lexicon.js';
import { countIn } from './postings.js';
import type { TextIndex } from './text-index.js';

/** For each of `FIELDS`. */
const FIELD_WEIGHTS = [2, 1, 1];
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.75;

/** Scores terms against one state of the index, reusing its arrays from term to term. */
export class Scorer {
  private readonly counts: Uint32Array;
  private readonly averages: readonly number[];

  constructor(private readonly index: TextIndex) {
    this.counts = new Uint32Array(index.entries.length * FIELDS.length);
    this.averages = index.averageLengths;
  }

  /** Each matching note's score by its id, under the reading that suits it best. */
  scores(readings: readonly Reading[]): Map<number, number> {
    const scores = new Map<number, number>();
    for (const reading of readings) {
      const ids = this.gather(reading);
      // Counting the surer readings' notes too keeps a rare completion from outweighing the word itself.
      const holders = scores.size + ids.filter((id) => !scores.has(id)).length;
      const rarity = Math.log(1 + (this.index.size - holders + 0.5) / (holders + 0.5));
      for (const id of ids) {
        scores.set(id, Math.max(scores.get(id) ?? 0, reading.worth * rarity * this.takeFrequency(id)));
      }
    }
    return scores;
  }

  /** Adds up the counts of a reading's terms, and returns the notes that have any. */
  private gather({ terms }: Reading): number[] {
    const ids: number[] = [];
    for (const postings of terms) {
      postings.forEach((id, counts) => {
        let before = 0;
        for (let field = 0, at = id * FIELDS.length; field < FIELDS.length; field++, at++) {
          const count = this.counts[at] ?? 0;
          before += count;
          this.counts[at] = count + countIn(counts, field);
        }
        if (before === 0) ids.push(id);
      });
    }
    return ids;
  }

  /** Turns a note's gathered counts into one number, and clears them. */
  private takeFrequency(id: number): number {
    const lengths = this.index.entries[id]?.lengths ?? [];
    let sum = 0;
    for (let field = 0, at = id * FIELDS.length; field < FIELDS.length; field++, at++) {
      const count = this.counts[at] ?? 0;
      const length = (lengths[field] ?? 0) / (this.averages[field] ?? 1);
      const damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * length);
      sum += ((FIELD_WEIGHTS[field] ?? 0) * count) / (count + damping);
      this.counts[at] = 0;
    }
    return sum;
  }
}
