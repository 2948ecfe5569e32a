import { expect, test } from 'vitest';
import { NOTES_PER_TURN } from '../../src/vault/turns.js';
import { vaultOf } from '../support/vault.js';

test('a short call is answered while the first search builds its index, and a save meanwhile is found', async () => {
  const count = 10 * NOTES_PER_TURN;
  const files = Object.fromEntries(Array.from({ length: count }, (_, i) => [`n${i}.md`, 'Plain words.']));
  const { call, write } = vaultOf(files, { readOnly: true });
  const search = call('search_concepts', { query: 'zebra' });
  expect(await Promise.race([search, call('list_kinds')])).toHaveProperty('byKind');
  write({ 'n0.md': 'A zebra.' });
  expect((await search).matches).toMatchObject([{ slug: 'n0' }]);
});
