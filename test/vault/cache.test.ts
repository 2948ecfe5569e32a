import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { graphCounts, renderArtifact } from '../../src/graph/artifact.js';
import { CACHE_AFTER } from '../../src/vault/follower.js';
import { loadNoteCache } from '../../src/vault/note-cache.js';
import { node, nodes } from '../support/notes.js';
import { fixture, openFolder, tempFolder, vaultOf } from '../support/vault.js';

const CACHE = '.ontology-atlas/cache/notes.bin';
const FILES = {
  ...fixture('library'),
  ...Object.fromEntries(
    Array.from({ length: CACHE_AFTER.notes }, (_, i) => [`plain/${i}.md`, `\uFEFF한글 😀 ${i}`]),
  ),
  ...nodes({ odd: 'title: A: b\nlimit: .inf\n__proto__: x\nrelates: [ghost, loan]\n' }),
  'latin1.md': Buffer.from(node('latin1', '', 'Café'), 'latin1'),
};

async function contentOf(root) {
  const graph = await openFolder(root, { readOnly: true }).vault.read();
  return {
    notes: graph.notes.map(({ note }) => [note, note.fields]),
    artifact: renderArtifact(graph),
    counts: graphCounts(graph),
  };
}

test('a start from the cache equals a fresh one, also after edits, and a damaged or foreign cache is dropped', async () => {
  const { root, vault, write } = vaultOf(FILES);
  const fresh = await contentOf(root);
  expect(existsSync(join(root, '.ontology-atlas'))).toBe(false);
  await vault.read();
  await vault.close();
  expect((await loadNoteCache(vault.roots)).notes).toHaveLength(Object.keys(FILES).length);
  expect(await contentOf(root)).toEqual(fresh);

  const copy = tempFolder();
  cpSync(join(root, '.ontology-atlas'), join(copy, '.ontology-atlas'), { recursive: true });
  expect(await loadNoteCache(openFolder(copy).vault.roots)).toBeUndefined();
  const { config } = vault.roots;
  expect(
    await loadNoteCache({
      ...vault.roots,
      config: { ...config, settings: { ...config.settings, vault: '.' } },
    }),
  ).toBeUndefined();

  write({
    ...nodes({ ghost: '', 'documents/loan': '' }),
    'library.md': FILES['library.md'].replace('Town', 'City'),
  });
  rmSync(join(root, 'elements/book-record.md'));
  const corrected = await contentOf(root);
  const bytes = readFileSync(join(root, CACHE));
  for (const damaged of [
    bytes.subarray(0, -1),
    Buffer.from(bytes.toString('latin1').replace('Lends', 'Bends'), 'latin1'),
    '',
  ]) {
    writeFileSync(join(root, CACHE), damaged);
    expect(await loadNoteCache(vault.roots)).toBeUndefined();
  }
  expect(corrected).toEqual(await contentOf(root));
  expect(corrected.artifact).not.toBe(fresh.artifact);
});
