// The types of parser.js, which the build makes from grammar.peggy.
import type { Filter } from './syntax.js';

export function parse(text: string): Filter;

export class SyntaxError extends Error {
  readonly location: { readonly start: { readonly offset: number } };
}
