import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openVault, VaultError } from '../../src/index.js';
import { cli } from '../support/cli.js';
import { nodes } from '../support/notes.js';
import { fixture, readFiles, tempFolder, writeFiles } from '../support/vault.js';
import { readFileSync } from 'node:fs';

const LIBRARY = fixture('library');

test('compile writes the same bytes anywhere, and --check fails when they are stale', async () => {
  const crlf = Object.entries(LIBRARY).map(([path, text]) => [path, text.replaceAll('\n', '\r\n')]);
  const [root, elsewhere] = [tempFolder(LIBRARY), tempFolder(Object.fromEntries(crlf.reverse()))];
  expect(await cli(root, ['compile', '--check'])).toMatchObject({
    code: 1,
    out: expect.stringContaining('missing'),
  });
  const [one, other] = await Promise.all(
    [root, elsewhere].map(
      async (folder) => (
        await cli(folder, ['compile']),
        readFileSync(join(folder, '.ontology-atlas/graph.json'), 'utf8')
      ),
    ),
  );
  expect([one, JSON.parse(one).nodes.length]).toEqual([other, 9]);
  writeFiles(root, { 'library.md': `${LIBRARY['library.md']}More prose.\n` });
  expect((await cli(root, ['compile', '--check'])).code).toBe(0);
  writeFiles(root, nodes({ 'documents/new': '' }));
  expect(await cli(root, ['compile', '--check'])).toMatchObject({
    code: 1,
    out: expect.stringContaining('Run: ontovault compile'),
  });
  expect((await cli(root, ['compile'], { env: { OATLAS_READ_ONLY: '1' } })).code).toBe(1);
});

test('validate prints file:line, and fails on errors only, unless strict', async () => {
  const root = tempFolder({ 'v/p.md': nodes({ p: 'relates: [ghost]\n' })['p.md'] });
  const validate = (...more) => cli(root, ['validate', '--vault', 'v', ...more]);
  expect(await validate()).toMatchObject({
    code: 0,
    out: expect.stringMatching(/^v\/p\.md:6: warning: .*ghost/),
  });
  expect((await validate('--strict')).code).toBe(1);
  writeFiles(root, { 'v/q.md': '---\nkind: project\n' });
  const { code, out } = await validate('--json');
  expect([code, JSON.parse(out).summary.errorFiles]).toEqual([1, 1]);
});

test.each([
  [
    ['list', '--kind', 'domain'],
    0,
    /^domains\/catalogue +domain +Catalogue\ndomains\/lending .*\n2 nodes\n$/,
  ],
  [['list', '--limit', '1'], 0, /1 of 9 nodes/],
  [
    ['show', 'Borrow a Book'],
    0,
    /Relations\n[^]*found before[^]*Named by\n +capabilities\/renew +dependencies[^]*Ten loans/,
  ],
  [['query', 'kind=element', 'AND', 'domain=lending'], 0, /^elements\/loan /],
  [
    ['path', 'late-fees', 'borrow'],
    0,
    /^documents\/late-fees\n {2}↓ describes\nelements\/loan\n {2}↑ elements\ncapabilities\/borrow\n$/,
  ],
  [['path', 'late-fees', 'search', '--max-hops', '1'], 1, /path of 3 hops/],
  [['call'], 0, /^connection_info /],
  [['call', 'get_concept', '{"slug":"none"}'], 1, /"errorCode": "not_found"/],
  [['show', 'borow'], 1, /Did you mean "capabilities\/borrow"/],
  [['query', 'kind=element AND'], 1, /column 17/],
  [['call', 'list_kinds', '{oops'], 1, /not JSON/],
  [['list', '--vault', 'none'], 1, /does not exist/],
  [['lsit'], 2, /Did you mean list/],
  [['list', '--limit', 'x'], 2, /whole number/],
  [['--help'], 0, /Examples:/],
])('%j', async (args, code, printed) => {
  const result = await cli(tempFolder(LIBRARY), args);
  expect(result.out + result.err).toMatch(printed);
  expect(result.code).toBe(code);
});

test('--json gives all pages, and failures too', async () => {
  const root = tempFolder(nodes(Object.fromEntries(Array.from({ length: 501 }, (_, i) => [`n${i}`, '']))));
  expect(JSON.parse((await cli(root, ['list', '--json'])).out).nodes).toHaveLength(501);
  expect(JSON.parse((await cli(root, ['--json', 'show', 'none'])).out).errorCode).toBe('not_found');
  expect(
    JSON.parse((await cli(root, ['call', 'get_concept', '-'], { input: '{"slug":"n7"}' })).out).slug,
  ).toBe('n7');
});

test("colour is only for a terminal, and a note's own escape codes never reach it", async () => {
  const root = tempFolder(nodes({ p: 'title: "\\e[2JWiped"\n' }));
  expect((await cli(root, ['list'])).out).not.toContain('\u001B');
  expect((await cli(root, ['list'], { reply: '', env: { NO_COLOR: '1' } })).out).not.toContain('\u001B');
  const { out } = await cli(root, ['list'], { reply: '' });
  expect([out.includes('\u001B[36m'), out.includes('\u001B[2J')]).toEqual([true, false]);
});

describe('a destructive command', () => {
  test.each([
    ['only previews without a terminal', [], undefined, false],
    ['stops at a no', [], 'n', false],
    ['applies at a yes', [], 'y', true],
    ['applies with --yes', ['--yes'], undefined, true],
  ])('%s', async (_, flags, reply, isApplied) => {
    const root = tempFolder(LIBRARY);
    const { code, out } = await cli(root, ['delete', 'documents/late-fees', ...flags], { reply });
    expect([code, out.includes('-title: Late Fees'), 'documents/late-fees.md' in readFiles(root)]).toEqual([
      0,
      true,
      !isApplied,
    ]);
  });

  test('fails when it is blocked', async () => {
    expect(await cli(tempFolder(LIBRARY), ['delete', 'elements/loan', '-y'])).toMatchObject({
      code: 1,
      out: expect.stringContaining('blocked'),
    });
  });
});

test('each change is logged, and undo takes them all back', async () => {
  const files = {
    ...LIBRARY,
    'AGENTS.md': '## Rules\n\nNever lose a Loan.\n',
    'bare.md': '---\nkind: project\n---\n',
  };
  const root = tempFolder(files);
  const steps = [
    [['add', 'capability', 'Reserve a Book', '--domain', 'lending'], 'Added capabilities/reserve-a-book'],
    [
      ['relate', 'reserve-a-book', 'depends_on', 'search', '--why', 'To find it'],
      'depends_on capabilities/search',
    ],
    [['rename', 'capabilities/reserve-a-book', 'capabilities/hold', '-y'], 'Renamed'],
    [
      ['merge', 'capabilities/hold', 'capabilities/renew', '--carry', 'body', '-y'],
      'left behind: dependencies capabilities/search',
    ],
    [['absorb', 'AGENTS.md', '-y'], 'describes elements/loan'],
    [['repair', '-y'], 'mint-uid'],
  ];
  for (const [args, printed] of steps)
    expect(await cli(root, args)).toMatchObject({ code: 0, out: expect.stringContaining(printed) });
  expect((await cli(root, ['add', 'domain', 'Events', '--dry-run'])).out).toContain('+title: Events');
  expect((await cli(root, ['log'])).out.trimEnd().split('\n')).toHaveLength(steps.length);
  expect(JSON.parse((await cli(root, ['log', '--json'])).out).entries.at(-2)).toMatchObject({
    agent: 'cli',
    why: 'To find it',
  });
  for (const _ of steps)
    expect(JSON.parse((await cli(root, ['undo', '-y', '--json'])).out).changed).toBe(true);
  expect(readFiles(root)).toEqual(files);
});

test('the library opens a vault and calls its tools', async () => {
  const vault = openVault({ vault: tempFolder(LIBRARY), agent: 'script' });
  await vault.call('add_concept', { slug: 'x', kind: 'document', title: 'X' });
  expect((await vault.call('get_concept', { slug: 'x' })).frontmatter.created_by).toBe('agent:script');
  await expect(vault.call('get_concept', { slug: 'none' })).rejects.toBeInstanceOf(VaultError);
  await vault.close();
});
