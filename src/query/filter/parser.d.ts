// The types of parser.js, which the build makes from grammar.peggy.
import type { Column, Filter } from './syntax.js';

export interface Results {
  Filter: Filter;
  Columns: Column[];
}

export function parse<Rule extends keyof Results>(
  text: string,
  options: { startRule: Rule; checkDepth: (depth: number, offset: number) => void },
): Results[Rule];

export class SyntaxError extends Error {
  readonly location: { readonly start: { readonly offset: number } };
}
