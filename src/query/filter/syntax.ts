/** A key or value, with its place in the filter for messages. */
export interface Word {
  readonly text: string;
  readonly offset: number;
}

export type Filter =
  | { readonly type: 'and' | 'or'; readonly operands: readonly Filter[] }
  | { readonly type: 'not'; readonly operand: Filter }
  | { readonly type: 'has'; readonly key: Word }
  | { readonly type: 'compare'; readonly key: Word; readonly operator: '=' | '!='; readonly value: Word };

function formatValue(text: string): string {
  return /^[^\s()=!"']+$/.test(text) && !/^(and|or)$/i.test(text)
    ? text
    : `"${text.replace(/["\\]/g, '\\$&')}"`;
}

/** The filter with every group in parentheses, to show how it was understood. */
export function formatFilter(filter: Filter): string {
  switch (filter.type) {
    case 'and':
    case 'or':
      return `(${filter.operands.map(formatFilter).join(` ${filter.type.toUpperCase()} `)})`;
    case 'not':
      return `NOT ${formatFilter(filter.operand)}`;
    case 'has':
      return `has(${filter.key.text})`;
    case 'compare':
      return filter.key.text + filter.operator + formatValue(filter.value.text);
  }
}

/** The predicates of a filter, from left to right. */
export function leavesOf(filter: Filter): Filter[] {
  if ('operands' in filter) return filter.operands.flatMap(leavesOf);
  return filter.type === 'not' ? leavesOf(filter.operand) : [filter];
}
