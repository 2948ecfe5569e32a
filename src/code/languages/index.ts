import { posix } from 'node:path';
import type { Language } from './language.js';

const script: Pick<Language, 'parser' | 'resolver'> = {
  parser: async () => (await import('./typescript/parse.js')).parser,
  resolver: async (project) => (await import('./typescript/resolve.js')).resolver(project),
};

export const LANGUAGES: readonly Language[] = [
  { id: 'typescript', extensions: ['.ts', '.tsx', '.mts', '.cts'], ...script },
  { id: 'javascript', extensions: ['.js', '.jsx', '.mjs', '.cjs'], ...script },
];

const BY_EXTENSION = new Map(LANGUAGES.flatMap((each) => each.extensions.map((end) => [end, each] as const)));

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(posix.extname(path));
}
