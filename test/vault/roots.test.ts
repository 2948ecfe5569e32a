import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolveRoots } from '../../src/vault/roots.js';
import { nodes } from '../support/notes.js';
import { openFolder, tempFolder, vaultOf } from '../support/vault.js';

const TREE = {
  '.git/HEAD': '',
  '.ontology-atlas/config.json': '\uFEFF{"vault":"notes"}',
  'notes/a.md': '',
  'other/a.md': '',
  'src/a.ts': '',
};

test.each([
  [{}, 'notes', 'config'],
  [{ env: { OATLAS_VAULT: '../other' } }, 'other', 'environment'],
  [{ vault: '.', env: { OATLAS_VAULT: '../other' } }, 'src', 'argument'],
])('the vault for %j', (options, folder, vaultResolution) => {
  const root = tempFolder(TREE);
  const roots = resolveRoots({ cwd: join(root, 'src'), env: {}, ...options });
  expect(roots).toMatchObject({
    vault: join(root, folder),
    vaultResolution,
    repo: root,
    config: { base: folder === 'notes' ? root : join(root, folder) },
  });
});

test('without a config the vault is the working folder, and a config above the repository is not its own', () => {
  const root = tempFolder({ '.ontology-atlas/config.json': '{}', 'repo/.git': '', 'repo/notes/a.md': '' });
  const roots = resolveRoots({ cwd: join(root, 'repo/notes'), env: {} });
  expect(roots).toMatchObject({
    vault: join(root, 'repo/notes'),
    repo: join(root, 'repo'),
    config: { base: join(root, 'repo') },
  });
});

test.each([
  [{ vault: 'missing' }, /missing does not exist.*--vault/],
  [{ vault: 'notes/a.md' }, /is a file/],
  [{ repo: 'missing' }, /--repo/],
])('%j is refused with the repair', (options, message) => {
  expect(() => resolveRoots({ cwd: tempFolder(TREE), env: {}, ...options })).toThrow(message);
});

test('reading leaves no trace', async () => {
  const { root, call } = vaultOf(nodes({ a: '' }));
  await call('delete_concept', { slug: 'a' });
  expect(existsSync(join(root, '.ontology-atlas'))).toBe(false);
});

test("Atlas's ignore-everything file is replaced only where tracked files share the folder", async () => {
  const repo = tempFolder({ 'v/.ontology-atlas/.gitignore': '*\n' });
  const add = (slug) => ['add_concept', { slug, kind: 'project', title: slug }];
  const apart = openFolder(join(repo, 'v'), { repo });
  await apart.call(...add('one'));
  expect(apart.read('.ontology-atlas/.gitignore')).toBe('*\n');
  await openFolder(join(repo, 'v')).call(...add('two'));
  expect(apart.read('.ontology-atlas/.gitignore').split('\n')).toEqual(
    expect.arrayContaining(['/lock', '/history', '/activity.jsonl']),
  );
  expect(apart.read('.ontology-atlas/.gitignore')).not.toContain('*');
});
