import fc from 'fast-check';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { globMatcher } from '../../../src/query/filter/glob.js';

test.each([
  ['*cart*', 'capabilities/Cart-view', true],
  ['src/*', 'src/a/b', false],
  ['src/**', 'src', true],
  ['src/**', 'srcs', false],
  ['src/**/b', 'src/b', true],
  ['**/b', 'ab', false],
  ['a\\*', 'a*', true],
  ['a\\*', 'ab', false],
  ['?', '😀', true],
  ['{a}', '{a}', true],
  ['{a*,b}c', 'axc', true],
  ['', '', true],
])('%s on %s is %s', (pattern, text, expected) => {
  expect(globMatcher(pattern)(text)).toBe(expected);
});

test('patterns that make a regular expression backtrack for years finish', () => {
  expect(globMatcher(`${'*a'.repeat(200)}b`)('a'.repeat(1000))).toBe(false);
  expect(globMatcher(`${'{a,aa}'.repeat(200)}b`)('a'.repeat(300))).toBe(false);
});

test('paths match as picomatch has them', () => {
  const joined = (parts) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 3 }).map((each) => each.join('/'));
  fc.assert(
    fc.property(joined(['a', '*', '**', 'a*', '?b', '{a,ab}']), joined(['a', 'b', 'ab']), (start, path) => {
      expect(globMatcher(`r/${start}/z`)(`r/${path}/z`)).toBe(picomatch(`r/${start}/z`)(`r/${path}/z`));
    }),
    { numRuns: 400 },
  );
});
