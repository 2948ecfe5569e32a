import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../src/vault/config.js';
import { resolveRoots } from '../../src/vault/roots.js';
import { Vault } from '../../src/vault/vault.js';
import { cli } from '../support/cli.js';
import { repoOf } from '../support/git.js';
import { connect } from '../support/mcp.js';
import { nodes } from '../support/notes.js';
import { openFolder, tempFolder, vaultOf, writeFiles } from '../support/vault.js';

const PATH = '.ontology-atlas/config.json';
const config = (settings) => ({ [PATH]: JSON.stringify(settings) });

const SETTINGS = {
  kinds: {
    Service: { folder: 'services', fields: { status: { required: true }, 'sla.tier': { values: [1, 2] } } },
    team: {},
  },
  relations: {
    calls: { from: ['service'], to: ['service'] },
    owned_by: { to: ['team'], single: true },
    depends_on: { needsWhy: false },
  },
  fields: { status: { values: ['draft', 'active', 'deprecated'] } },
  rules: {
    'no-dead-calls': { filter: 'reaches(calls, status=deprecated)', message: 'Call its successor.' },
  },
};
const NOTES = nodes({
  'services/a': 'kind: service\nStatus: Active\ncalls: [b]\nowned_by: core\n',
  'services/b': 'kind: service\nstatus: draft\ncalls: [c]\n',
  'services/c': 'kind: service\nstatus: active\nsla: { tier: 1.0 }\n',
  core: 'kind: team\n',
});
const FILES = { ...config(SETTINGS), ...NOTES };

async function issuesOf({ call }) {
  const { problems } = await call('validate_vault');
  return problems.flatMap(({ slug, issues }) => issues.map(({ code, line }) => `${slug}:${line} ${code}`));
}

describe('reading config.json', () => {
  test.each([
    [{ kinds: { a: { foldr: 'x' } } }, '"kinds.a.foldr" is not a setting. Did you mean "folder"?'],
    [{ rules: { a: { filter: 'has(x)', colour: 1 } } }, 'Allowed: filter, message, severity'],
    [{ kinds: { 'two words': {} } }, 'a name starts with a letter'],
    [{ kinds: { a: { folder: '../a' } } }, 'one folder at the top'],
    [{ kinds: { api: {}, API: {} } }, '"api" and "API" are the same'],
    [{ relations: { depends_on: {}, dependencies: {} } }, 'are the same'],
    [{ relations: { title: {} } }, 'relations.title: Ontovault uses this key'],
    [{ relations: { domain: { single: false } } }, 'single cannot be set on a built-in'],
    [{ relations: { calls: { to: ['elemnt'] } } }, 'Did you mean "element"?'],
    [{ fields: { domain: { values: ['a'] } } }, 'is a relation'],
    [{ rules: { a: { filter: 'kind=' } } }, 'rules.a: The filter is wrong at column 6'],
    [{ rules: { a: { filter: 'reaches(cals)' } } }, 'relation cannot be "cals"'],
    [{ ...SETTINGS, rules: { a: { filter: 'status=depreciated' } } }, 'Did you mean "deprecated"?'],
    [{ version: 2 }, 'upgrade Ontovault'],
  ])('refuses %j', (settings, message) => {
    expect(() => loadConfig(tempFolder(config(settings)))).toThrow(message);
  });

  test('takes a file as people save it', () => {
    const kindsIn = (text) => loadConfig(tempFolder({ [PATH]: text })).vocabulary.kindNames;
    expect(kindsIn('\uFEFF{\r\n// ours\r\n"kinds": { "팀": {}, },\r\n}')).toContain('팀');
    const { vocabulary } = loadConfig(tempFolder(config({ kinds: { a: { folder: ' ./10 Teams/' } } })));
    expect(vocabulary.kind('a').folder).toBe('10 Teams');
    expect(kindsIn('\n')).toContain('domain');
    expect(() => kindsIn('{\n"kinds" {}}')).toThrow('at 2:9');
    expect(() => kindsIn(Buffer.from('\uFEFF{}', 'utf16le'))).toThrow('UTF-8');
    expect(() => kindsIn(' '.repeat(300_000))).toThrow('over 256 KB');
  });
});

describe('validation', () => {
  test('finds nothing in a vault that conforms, and each breach with its line', async () => {
    const vault = vaultOf(FILES);
    expect(await issuesOf(vault)).toEqual([]);
    vault.write(
      nodes({
        core: 'kind: team\ncalls: [c]\n',
        'services/d': 'kind: service\nowned_by: a\nsla: { tier: 3 }\n',
        'services/e': 'kind: service\nstatus: [active, actve]\n',
      }),
    );
    expect(await issuesOf(vault)).toEqual([
      'core:6 disallowed-relation-end',
      'services/d:5 missing-required-field',
      'services/d:7 disallowed-field-value',
      'services/d:6 disallowed-relation-end',
      'services/e:6 disallowed-field-value',
    ]);
  });

  test('follows an edit to a far note, for rules and for ends', async () => {
    const vault = vaultOf(FILES);
    await issuesOf(vault);
    vault.write(nodes({ 'services/c': 'kind: service\nstatus: deprecated\n', core: 'kind: project\n' }));
    expect(await issuesOf(vault)).toEqual([
      'services/a:8 disallowed-relation-end',
      'services/a:5 rule-violation',
      'services/b:5 rule-violation',
    ]);
    expect((await vault.call('get_concept', { slug: 'b' })).warnings[0].message).toContain(
      'Call its successor.',
    );
    vault.write(NOTES);
    expect(await issuesOf(vault)).toEqual([]);
  });

  test("the command's exit code follows a rule's severity, and it doubts a rule's unknown key", async () => {
    const run = (severity, filter) =>
      cli(tempFolder({ ...NOTES, ...config({ ...SETTINGS, rules: { r: { filter, severity } } }) }), [
        'validate',
      ]);
    expect(await run('error', 'status=draft')).toMatchObject({
      code: 1,
      out: expect.stringContaining('rule r'),
    });
    expect((await run('warning', 'status=draft')).code).toBe(0);
    expect((await run('error', 'stauts=draft')).out).toContain(
      'Rule r: No node has the key "stauts". Did you mean',
    );
  });
});

describe('writing', () => {
  const service = { slug: 'services/n', kind: 'service', title: 'New' };

  test.each([
    ['add_concept', { ...service, frontmatter: { status: 'actve' } }, 'Did you mean "active"?'],
    ['add_concept', { ...service, frontmatter: { calls: ['core'] } }, 'may lead only to kind service'],
    ['patch_concept', { slug: 'services/b', frontmatter: { STATUS: 'x' } }, 'status cannot be "x"'],
    ['patch_concept', { slug: 'services/b', frontmatter: { sla: { tier: 9 } } }, 'sla.tier cannot be'],
    ['patch_concept', { slug: 'core', frontmatter: { calls: ['later'] } }, 'may start only at kind service'],
    ['add_relation', { from: 'a', to: 'core', type: 'calls' }, 'may lead only'],
    [
      'replace_relation',
      { from: 'a', oldTo: 'b', oldType: 'calls', newTo: 'b', newType: 'owned_by', confirm: true },
      'kind team',
    ],
  ])('%s refuses %j', async (tool, args, message) => {
    const vault = vaultOf(FILES);
    expect(await vault.fail(tool, args)).toMatchObject({
      errorCode: 'invalid_arguments',
      error: expect.stringContaining(message),
    });
    expect(vault.files()).toEqual(NOTES);
  });

  test('own kinds and relations are written, renamed and queried like the built-in ones', async () => {
    const { call, read } = vaultOf(FILES);
    expect((await call('add_concept', service)).warnings).toEqual([
      expect.stringContaining('needs "status"'),
    ]);
    await call('add_relation', { from: 'n', to: 'core', type: 'owned_by' });
    await call('add_relation', { from: 'n', to: 'a', type: 'depends_on' });
    const renamed = await call('rename_concept', { oldSlug: 'core', newSlug: 'platform', confirm: true });
    expect(renamed.warnings).toBeUndefined();
    expect(read('services/n.md')).toContain('owned_by: platform\n');
    expect((await call('query_concepts', { filter: 'owned_by=platform' })).total).toBe(2);
    const { matches } = await call('query_concepts', { filter: 'kind=service', sort: 'status' });
    expect(matches.map(({ slug }) => slug.at(-1)).join('')).toBe('bacn');
    expect((await call('list_kinds')).vocabulary.relations.calls).toEqual(SETTINGS.relations.calls);
  });

  test('a write warns of the breaches that it causes, and of no others', async () => {
    const { call } = vaultOf(FILES);
    const patch = async (slug, frontmatter, dryRun) =>
      (await call('patch_concept', { slug, frontmatter, dryRun })).warnings;
    const broken = ['a', 'b'].map((name) =>
      expect.stringContaining(`"services/${name}": The node breaks the rule no-dead-calls`),
    );
    expect(await patch('services/c', { status: 'deprecated' }, true)).toEqual(broken);
    expect(await patch('services/c', { status: 'deprecated' })).toEqual(broken);
    expect(await patch('services/c', { note: 'x' })).toBeUndefined();
    expect(await patch('services/b', { status: null })).toEqual([expect.stringContaining('needs "status"')]);
    const { warnings } = await call('reclassify_concept', { slug: 'core', newKind: 'project' });
    expect(warnings).toContainEqual(
      expect.stringContaining('"services/a": owned_by may lead only to kind team'),
    );
  });

  test('a value that a note already has does not stop a patch', async () => {
    const { call } = vaultOf({ ...FILES, ...nodes({ core: 'kind: team\nstatus: odd\ncalls: [a]\n' }) });
    const frontmatter = { status: 'odd', calls: ['a'], size: 3 };
    expect((await call('patch_concept', { slug: 'core', frontmatter })).changed).toBe(true);
    expect((await call('query_concepts', { filter: 'status=odd' })).total).toBe(1);
  });
});

describe('an edit of config.json', () => {
  test.each([true, false])(
    'is followed, and fails calls while it is faulty (watching: %s)',
    async (watch) => {
      const root = tempFolder(nodes({ 'v/a': 'slug: a\ncalls: [b]\n', 'v/b': 'slug: b\n' }));
      const { call, fail, vault } = openFolder(join(root, 'v'), { repo: root, watch });
      const edges = async () => (await call('compile_ontology', { summary: true })).edgeCount;
      expect(await edges()).toBe(0);
      writeFiles(root, config({ relations: { calls: {} } }));
      expect(await edges()).toBe(1);

      const graph = await vault.read();
      writeFiles(root, config({ relations: { calls: {} }, version: 1 }));
      expect(await vault.read()).toBe(graph);

      writeFiles(root, { [PATH]: '{' });
      expect((await fail('list_kinds')).error).toContain('config.json cannot be read');
      expect((await fail('add_relation', { from: 'b', to: 'a', type: 'relates' })).error).toContain(
        'config.json',
      );
      rmSync(join(root, PATH));
      expect(await edges()).toBe(0);
    },
  );

  test('changes how a past revision is read too', async () => {
    const { root, call, write } = openFolder(repoOf(NOTES).root);
    const linked = async () => (await call('query_concepts', { filter: 'outgoing()', at: 'HEAD' })).total;
    expect(await linked()).toBe(0);
    write(config(SETTINGS));
    expect(await linked()).toBe(2);
    expect((await cli(root, ['query', 'outgoing(calls)', '--at', 'HEAD'])).out).toContain('2 nodes');
  });

  test('asks for a restart if it names another vault', async () => {
    const root = tempFolder({ ...config({ vault: 'one' }), 'one/a.md': '', 'two/a.md': '' });
    const vault = new Vault(resolveRoots({ cwd: root, env: {} }));
    onTestFinished(() => vault.close());
    await vault.read();
    writeFiles(root, config({ vault: 'two' }));
    await expect(vault.read()).rejects.toThrow('Restart the server');
  });

  test("changes a running server's tool list, and the client is told", async () => {
    const root = tempFolder(NOTES);
    const { client, call } = await connect(root);
    const notices = [];
    client.setNotificationHandler('notifications/tools/list_changed', (notice) => notices.push(notice));
    await call('list_kinds');
    writeFiles(root, config(SETTINGS));
    const { tools } = await client.listTools();
    expect(tools.find(({ name }) => name === 'add_relation').inputSchema.properties.type.enum).toContain(
      'calls',
    );
    expect((await call('query_concepts', { filter: 'has(calls)' })).total).toBe(2);
    await vi.waitFor(() => expect(notices).toHaveLength(1));
    const { contents } = await client.readResource({ uri: 'ontovault://schema' });
    expect(JSON.parse(contents[0].text).rules[0].name).toBe('no-dead-calls');
  });
});
