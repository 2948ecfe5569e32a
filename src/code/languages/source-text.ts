// Lines and signatures from a file's text, the same way for every language.
import { shorten } from '../../model/values.js';
import type { Span } from './language.js';

/** The index of the first item that is not `before`, in a list where all such come last. */
function firstAfter<T>(items: readonly T[], before: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (before(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

const LONGEST_SIGNATURE = 200;

export class SourceText {
  private readonly lineStarts = [0];

  constructor(
    readonly text: string,
    readonly comments: readonly Span[],
  ) {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.lineStarts.push(at + 1);
  }

  /** Counted from 1. */
  readonly lineAt = (offset: number): number => firstAfter(this.lineStarts, (start) => start <= offset);

  /** A stretch of code on one line and without its comments, so that formatting hardly changes it. */
  signature(start: number, end: number): string {
    let code = '';
    let from = start;
    for (let i = firstAfter(this.comments, (comment) => comment.start < start); ; i++) {
      const comment = this.comments[i];
      if (!comment || comment.start >= end) break;
      code += `${this.text.slice(from, comment.start)} `;
      from = comment.end;
    }
    const line = (code + this.text.slice(from, end))
      .replace(/\s+/g, ' ')
      .replace(/(?<=[([]) |,? (?=[)\]])/g, '')
      .replace(/[;,] \}/g, ' }')
      .replace(/ ?[;:={]? ?$/, '')
      .trim();
    return shorten(line, LONGEST_SIGNATURE);
  }
}
