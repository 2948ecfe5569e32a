import { expect, test } from 'vitest';
import { node, nodes } from '../../support/notes.js';
import { vaultOf } from '../../support/vault.js';

const OTHERS = nodes({ 'capabilities/b': '', 'capabilities/c': '', 'domains/d': '', 'domains/e': '' });
const A = 'capabilities/a.md';
const TEMPLATE = node('capabilities/a', 'FIELDS');
const vaultWith = (fields) => vaultOf({ ...OTHERS, [A]: TEMPLATE.replace('FIELDS', fields) });
const add = (to, type, why) => ['add_relation', { from: 'a', to, type, why }];
const remove = (to, type) => ['remove_relation', { from: 'a', to, type, confirm: true }];
const replace = (oldTo, oldType, newTo, newType, why) => [
  'replace_relation',
  { from: 'a', oldTo, oldType, newTo, newType, why, confirm: true },
];

test.each([
  [
    '',
    add('b', 'depends_on', 'Needs "it"'),
    'dependencies: [capabilities/b]\nrelation_notes: { capabilities/b: "Needs \\"it\\"" }\n',
  ],
  [
    'Depends_on: [c]\n',
    add('b', 'dependencies', 'x'),
    'Depends_on: [c, capabilities/b]\nrelation_notes: { capabilities/b: "x" }\n',
  ],
  ['depends_on: [b]\n', add('capabilities/b', 'depends_on'), 'depends_on: [b]\n'],
  [
    'relates: [b]\nrelation_notes: { b: one }\n',
    add('b', 'broader', 'two'),
    'relates: [b]\nrelation_notes: { b: one; two }\nbroader: [capabilities/b]\n',
  ],
  ['domain:\n', add('d', 'domain'), 'domain: domains/d\n'],
  ['relates: [b, c, capabilities/b]\nrelation_notes: { b: x }\n', remove('b', 'relates'), 'relates: [c]\n'],
  [
    'relates: [b]\ncontains: [b]\nrelation_notes: { b: x }\n',
    remove('b', 'relates'),
    'relates: []\ncontains: [b]\nrelation_notes: { b: x }\n',
  ],
  ['relates:\n  - "[[ghost]]"\n  - b\n', remove('ghost', 'relates'), 'relates:\n  - b\n'],
  ['domain: d\n', remove('d', 'domain'), ''],
  ['relates: [b]\n', remove('c', 'relates'), 'relates: [b]\n'],
  ['domain: "[[d]]" # why\n', replace('d', 'domain', 'e', 'domain'), 'domain: "[[domains/e]]" # why\n'],
  [
    'relates:\n  - ghost\nrelation_notes: { ghost: x }\n',
    replace('ghost', 'relates', 'c', 'relates'),
    'relates:\n  - capabilities/c\nrelation_notes: { capabilities/c: x }\n',
  ],
  [
    'relates: [b]\nrelation_notes: { b: x }\n',
    replace('b', 'relates', 'b', 'depends_on'),
    'relates: []\nrelation_notes: { b: x }\ndependencies: [capabilities/b]\n',
  ],
  [
    'relation_notes:\n  b: x\nrelates: [b]\n',
    replace('b', 'relates', 'b', 'relates', 'y'),
    'relation_notes:\n  b: y\nrelates: [b]\n',
  ],
])('%j with %j', async (before, call, after) => {
  const vault = vaultWith(before);
  expect((await vault.call(...call)).changed).toBe(before !== after);
  expect(vault.read(A)).toBe(TEMPLATE.replace('FIELDS', after));
});

test.each([
  [add('b', 'depends_on', ' '), { errorCode: 'invalid_arguments', error: expect.stringContaining('why') }],
  [add('ghost', 'relate'), { valueName: 'type', suggestion: 'relates' }],
  [add('ghost', 'relates'), { errorCode: 'not_found', missingSubject: 'to' }],
  [add('d', 'broader'), { errorCode: 'invalid_arguments' }],
  [add('e', 'domain'), { error: expect.stringContaining('replace_relation') }],
  [remove('ghost', 'relates'), { errorCode: 'not_found' }],
  [replace('b', 'relates', 'c', 'relates'), { errorCode: 'not_found' }],
  [replace('d', 'domain', 'c', 'depends_on'), { errorCode: 'invalid_arguments' }],
])('refuses %j', async (call, failure) => {
  expect(await vaultWith('domain: d\n').fail(...call)).toMatchObject(failure);
});

test('rows of add_relations see each other, and are guarded against the note as it was read', async () => {
  const { call } = vaultWith('');
  const { revision } = await call('get_concept', { slug: 'a' });
  const row = (to) => ({ from: 'a', to, type: 'relates', expected_revision: revision });
  expect(
    (await call('add_relations', { relations: [row('b'), row('ghost'), row('c'), row('b')] })).relations,
  ).toMatchObject([
    { ok: true, changed: true, to: 'capabilities/b', key: 'relates' },
    { ok: false, errorCode: 'not_found', rowName: 'relations[1]', to: 'ghost' },
    { ok: true, changed: true },
    { ok: true, changed: false, alreadyExists: true },
  ]);
});

test.each([
  ['relates:\n\t- b\n', 'relates:\n\t- b\n\t- documents/d\n'],
  ['relates:\n\u00A0 - b\n', 'relates:\n\u00A0 - b\n\u00A0 - documents/d\n'],
  ['relates: [\nb,\nc\n]\n', 'relates: [\nb,\nc,\ndocuments/d\n]\n'],
  ['tags: [x,\ny]\nrelates: [b]\n', 'tags: [x,\ny]\nrelates: [b, documents/d]\n'],
  ['relates: "[[b]]", "[[c]]"\n', 'relates: ["[[b]]", "[[c]]", "[[documents/d]]"]\n'],
])('add_relation extends %j', async (before, after) => {
  const files = nodes({ 'documents/a': before, 'documents/d': '' });
  const { call, read } = vaultOf(files);
  await call('add_relation', { from: 'a', to: 'd', type: 'relates' });
  expect(read('documents/a.md')).toBe(files['documents/a.md'].replace(before, after));
});
