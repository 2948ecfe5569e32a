import { expect, test } from 'vitest';
import { cli } from '../../support/cli.js';
import { nodes } from '../../support/notes.js';
import { tempFolder, vaultOf } from '../../support/vault.js';

const FILES = nodes({
  a: 'title: Step 10\nstatus: Active\npriority: 10\ntags: [x, y]\ndepends_on: [c]\ndue: 2026-1-5\n',
  b: 'title: step 9\nstatus: active\npriority: 9\ntags: [x]\ndepends_on: [c]\ndue: 2026-01-10\n',
  c: 'title: Alpha\nstatus: draft\ndue: 01/02/2026\n',
  d: 'title: Zeta\npriority: 9\n',
});
const filter = 'kind=project';
const slugsOf = ({ matches }) => matches.map(({ slug }) => slug).join('');

test.each([
  [['priority'], 'bdac'],
  [['-priority'], 'abdc'],
  ['priority, title DESC', 'dbac'],
  ['["title"]', 'cbad'],
  [['due'], 'abcd'],
  [['-count(incoming(depends_on))', '-slug'], 'cdba'],
])('sorts by %j', async (sort, order) => {
  expect(slugsOf(await vaultOf(FILES).call('query_concepts', { filter, sort }))).toBe(order);
});

test('pages follow the order', async () => {
  const page = await vaultOf(FILES).call('query_concepts', { filter, sort: ['title'], limit: 2, offset: 1 });
  expect(slugsOf(page)).toBe('ba');
  expect(page).toMatchObject({ total: 4, limited: true, pagination: { nextOffset: 3 } });
});

test('shows only the picked fields, and cuts a huge one unless a limit is named', async () => {
  const { call } = vaultOf({ ...FILES, ...nodes({ e: `status: ${'x'.repeat(50_000)}\n` }) });
  const args = { filter, fields: ['status', 'count(tags)', 'depends_on'] };
  const { matches } = await call('query_concepts', args);
  expect(matches[0]).toEqual({
    slug: 'a',
    hasOutbound: ['dependencies'],
    status: 'Active',
    'count(tags)': 2,
    depends_on: ['c'],
  });
  expect(matches[4].cut.status.total).toBe(50_000);
  expect((await call('query_concepts', { ...args, limit: 5 })).matches[4].status).toHaveLength(50_000);
});

test('groups by a value in any case, and by each item of a list', async () => {
  const { call } = vaultOf(FILES);
  expect(await call('query_concepts', { filter, groupBy: 'status', perGroup: 1 })).toMatchObject({
    total: 4,
    totalGroups: 3,
    groups: [
      { value: 'Active', count: 2, slugs: ['a'] },
      { value: 'draft', count: 1, slugs: ['c'] },
      { value: null, count: 1, slugs: ['d'] },
    ],
  });
  const page = await call('query_concepts', { filter, groupBy: 'tags', fields: 'priority', offset: 2 });
  expect(page.groups).toMatchObject([{ value: 'y', matches: [{ slug: 'a', priority: 10 }] }]);
});

test('says why it may have found too little', async () => {
  const { call } = vaultOf(FILES);
  const ask = (text) => call('query_concepts', { filter: text });
  expect((await ask('due>2026-01-01')).warnings[0]).toContain('"c" has "01/02/2026"');
  expect((await ask('NOT has(wavelength)')).warnings).toEqual(['No node has the key "wavelength".']);
  expect((await ask('reaches(status=drfat)')).growthHint.suggestion).toContain('Did you mean "draft"?');
  expect((await ask('title=Alpah')).growthHint.suggestion).toContain('Did you mean "c"?');
  expect((await ask('status=draft AND priority=9')).growthHint.reason).toContain('together');
});

test('an error names the argument that it is in', async () => {
  const { fail } = vaultOf(FILES);
  const failure = await fail('query_concepts', { filter, sort: ['priorty'] });
  expect(failure).toMatchObject({ errorCode: 'invalid_arguments', suggestion: 'priority' });
  expect(failure.error).toMatch(/^sort is wrong/);
  expect((await fail('query_concepts', { filter, groupBy: 'status, kind' })).error).toContain('at most 1');
});

test('the command prints tables and groups', async () => {
  const root = tempFolder(FILES);
  const run = async (...args) => (await cli(root, ['query', ...args])).out;
  expect(await run(filter, '--sort', '-priority', '--fields', 'priority,tags', '--limit', '2')).toBe(
    'slug  priority  tags\na     10        x, y\nb     9         x\n2 of 4 nodes\n',
  );
  expect(await run('has(priority)', '--group-by', 'status')).toBe(
    'Active  2\n  a\n  b\n(none)  1\n  d\n3 nodes in 2 groups\n',
  );
  expect(await run('status=drfat')).toContain('Did you mean "draft"?');
  expect(JSON.parse(await run(filter, '--json')).matches).toHaveLength(4);
  expect((await cli(root, ['query', filter, '--limit', '0'])).code).toBe(1);
});

test('a filter on a relation finds the same nodes from its target as by a look at each', async () => {
  const others = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`other-${i}`, '']));
  const { call, write } = vaultOf(
    nodes({
      ...others,
      hub: '',
      z: 'relates: [hub]\ndescribes: [hub]\n',
      a: 'relates: [Hub, ghost]\n',
      d: 'describes: [hub]\n',
    }),
  );
  const slugs = async (filter) => (await call('query_concepts', { filter })).matches.map(({ slug }) => slug);
  expect(await slugs('relates=hub')).toEqual(['a', 'z']);
  expect(await slugs('relates=ghost')).toEqual(['a']);
  write(nodes({ a: '', b: 'relates: [ghost, hub]\n' }));
  for (const filter of ['relates=ghost', 'relates=hub AND NOT has(describes)']) {
    expect(await slugs(filter)).toEqual(['b']);
    expect(await slugs(`NOT (NOT (${filter}))`)).toEqual(['b']);
  }
  expect(await slugs('relates=ghost OR describes=hub')).toEqual(['b', 'd', 'z']);
});
