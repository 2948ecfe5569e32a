import { VaultError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import * as parser from './parser.js';
import type { Filter } from './syntax.js';

const EXAMPLE = 'kind=capability AND (title="Two words" OR NOT has(elements))';

/** An error that says where in the filter it is. Columns count from 1. */
export function filterError(
  offset: number,
  message: string,
  details: Record<string, unknown> = {},
): VaultError {
  const column = offset + 1;
  return new VaultError('invalid_arguments', `The filter is wrong at column ${column}. ${message}`, {
    ...details,
    column,
  });
}

/** Checked before parsing, because the parser recurses at each parenthesis. */
function checkDepth(text: string): void {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(
    /(?<=[\s=(,])(?:"(?:\\["\\]|[^"])*"|'(?:\\['\\]|[^'])*')|[()]/g,
  )) {
    depth += token === '(' ? 1 : token === ')' ? -1 : 0;
    if (depth > LIMITS.filterDepth)
      throw filterError(index, `It nests deeper than ${LIMITS.filterDepth} levels.`);
  }
}

export function parseFilter(text: string): Filter {
  if (Buffer.byteLength(text) > LIMITS.filterBytes) {
    throw new VaultError(
      'invalid_arguments',
      `The filter is over ${LIMITS.filterBytes / 1024} KB. Split it into several.`,
    );
  }
  checkDepth(text);
  try {
    return parser.parse(text);
  } catch (error) {
    if (!(error instanceof parser.SyntaxError)) throw error;
    throw filterError(error.location.start.offset, `${error.message} A filter looks like: ${EXAMPLE}`);
  }
}
