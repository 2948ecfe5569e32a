import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { configJsonSchema, loadConfig } from '../../src/vault/config.js';
import { tempFolder } from '../support/vault.js';

test('config.schema.json is current (npm run docs writes it)', async () => {
  await expect(`${JSON.stringify(configJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    '../../config.schema.json',
  );
});

test("an editor's validator takes the manual's examples, as the program does, and refuses slips", () => {
  const isValid = new Ajv({ strict: false }).compile(configJsonSchema());
  const manual = readFileSync(new URL('../../docs/config.md', import.meta.url), 'utf8');
  const examples = [...manual.matchAll(/```json\n([^`]+)```/g)].map(([, text]) => text);
  expect(examples.length).toBeGreaterThan(0);
  for (const text of examples) {
    expect(isValid(JSON.parse(text)), text).toBe(true);
    expect(loadConfig(tempFolder({ '.ontology-atlas/config.json': text })).settings).toMatchObject(
      JSON.parse(text),
    );
  }
  for (const slip of [
    { kind: {} },
    { kinds: { 'a b': {} } },
    { rules: { a: {} } },
    { fields: { a: { values: [] } } },
  ])
    expect(isValid(slip)).toBe(false);
});
