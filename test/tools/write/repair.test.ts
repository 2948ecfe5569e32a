import { expect, test } from 'vitest';
import { node, nodes, uid } from '../../support/notes.js';
import { vaultOf } from '../../support/vault.js';

test('repairs everything safe as one change, and a second run finds nothing', async () => {
  const original = node('documents/original', `merged_uids: [${uid(802)}, ${uid(801)}]\n`);
  const { call, read } = vaultOf({
    ...nodes({
      p: [
        'relates:\n  - documents/old # why\n  - by-hand\n  - by-hand\n',
        '[[old|it]] [x](documents/old.md)\n',
      ],
    }),
    'documents/by-hand.md': '---\nkind: document\ntitle: By hand\n---\n',
    'documents/original.md': original,
    'documents/a copy.md': original,
    'documents/renamed.md': node('documents/old'),
  });
  const { planId, byFix } = await call('repair_vault');
  expect(byFix).toEqual({
    'follow-renamed-file': 1,
    'mint-uid': 1,
    'separate-copy': 1,
    'sort-lists': 2,
    'update-references': 1,
  });
  await call('repair_vault', { confirm: true, planId });
  expect((await call('validate_vault')).problems).toEqual([]);
  expect(read('documents/original.md')).toBe(original.replace(/\[(.*), (.*)\]/, '[$2, $1]'));
  expect(read('p.md')).toContain(
    'relates:\n  - by-hand\n  - documents/renamed # why\n---\n\n[[renamed|it]] [x](documents/renamed.md)\n',
  );
  expect((await call('repair_vault')).wouldChange).toBe(false);
});

test('repairs only the notes that it is given, and skips one that cannot be written', async () => {
  const bare = '---\nkind: project\n---\n';
  const { call } = vaultOf({ 'a.md': bare, 'b.md': bare, 'c.md': '---\nkind: project\nbroken\n---\n' });
  expect(await call('repair_vault', { slugs: ['a', 'c'] })).toMatchObject({
    fixes: [{ slug: 'a' }],
    warnings: [expect.stringContaining('c.md:3')],
  });
});

test('adopts the plain notes of a folder', async () => {
  const { call, fail, read } = vaultOf({
    'adr/one.md': '\uFEFF# Use *one* database\r\n\r\nText.\r\n',
    'adr/old/two.md': '---\ntags: [x] # keep\n---\nText.\n',
    'adrift.md': 'Not in it.\n',
  });
  await call('repair_vault', { folder: './adr/', kind: 'document', confirm: true });
  const withoutUid = (path) => read(path).replace(/uid: [\da-f-]{36}/, 'uid');
  expect(withoutUid('adr/one.md')).toBe(
    '\uFEFF---\r\nuid\r\nkind: document\r\ntitle: Use one database\r\n---\r\n# Use *one* database\r\n\r\nText.\r\n',
  );
  expect(withoutUid('adr/old/two.md')).toBe(
    '---\nuid\ntags: [x] # keep\nkind: document\ntitle: two\n---\nText.\n',
  );
  expect((await call('list_kinds')).total).toBe(2);
  expect((await fail('repair_vault', { folder: '../x', kind: 'document' })).errorCode).toBe('not_found');
  expect((await fail('repair_vault', { folder: 'adr' })).errorCode).toBe('invalid_arguments');
});

test('an adopted note with a blank title takes its heading', async () => {
  const { call, read } = vaultOf({ 'notes/a.md': '---\ntitle: ""\n---\n# Loans\n' });
  await call('repair_vault', { folder: 'notes', kind: 'document', confirm: true });
  expect(read('notes/a.md')).toContain('title: "Loans"');
});
