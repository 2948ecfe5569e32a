// Globs are matched by carrying the set of places that the pattern so far can end at. That takes time in
// proportion to pattern times text, where the regular expression that a glob library builds can take years.
import { fold } from '../../model/slug.js';

/** From the places in `text` where a piece may start to those where it may end, both in ascending order. */
type Piece = (text: string, starts: readonly number[]) => number[];

const PIECES = /\/\*{2,}$|(?<=^|\/)\*{2,}\/|\*+|\?|\{[^{}]*,[^{}]*\}|\\.|[^*?{\\/]+|./gsu;

function literal(wanted: string): Piece {
  return (text, starts) =>
    starts.filter((start) => text.startsWith(wanted, start)).map((start) => start + wanted.length);
}

/** One character, other than `stop`. */
function one(stop: string | undefined): Piece {
  return (text, starts) =>
    starts
      .filter((start) => start < text.length && text[start] !== stop)
      .map((start) => start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1));
}

/** Any run of characters, other than `stop`. */
function run(stop: string | undefined): Piece {
  return (text, starts) => {
    const ends: number[] = [];
    for (const start of starts) {
      if (start <= (ends.at(-1) ?? -1)) continue;
      for (let end = start; ends.push(end) && end < text.length && text[end] !== stop;) end++;
    }
    return ends;
  };
}

function sequence(...pieces: readonly Piece[]): Piece {
  return (text, starts) => {
    let places = starts as number[];
    for (const piece of pieces) if ((places = piece(text, places)).length === 0) break;
    return places;
  };
}

function either(...pieces: readonly Piece[]): Piece {
  return (text, starts) => [...new Set(pieces.flatMap((piece) => piece(text, starts)))].sort((a, b) => a - b);
}

function compile(pattern: string, stop: string | undefined): Piece {
  const pieces = (pattern.match(PIECES) ?? []).map((token): Piece => {
    if (token.startsWith('/*')) return either(sequence(), sequence(literal('/'), run(undefined)));
    if (token.endsWith('*/')) return either(sequence(), sequence(run(undefined), literal('/')));
    if (token.startsWith('*')) return run(token === '*' ? stop : undefined);
    if (token === '?') return one(stop);
    if (token.length === 1) return literal(token);
    if (!token.startsWith('{')) return literal(token.replace(/^\\/, ''));
    const choices = token.slice(1, -1).split(',');
    return either(...choices.map((choice) => compile(choice, stop)));
  });
  return sequence(...pieces);
}

/** Tests whole texts, in any letter case. Only in a pattern that has a slash do `*` and `?` stop at one. */
export function globMatcher(pattern: string): (text: string) => boolean {
  const match = compile(fold(pattern), pattern.includes('/') ? '/' : undefined);
  return (text) => {
    const folded = fold(text);
    return match(folded, [0]).at(-1) === folded.length;
  };
}
