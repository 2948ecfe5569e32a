// node bench/soak.mjs [CALLS=20000]
// Four clients read and write one vault, each through its own server, while a fifth process edits files.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { printTable } from './support/measure.mjs';
import { startServer } from './support/server.mjs';
import { makeVault, scratchFolder, seededRandom, writeNode } from './support/vault.mjs';

const [CLIENTS, PHASES, NOTES] = [4, 10, 1000];

/** Edits elements, which the clients only read: an editor takes no lock, so a note that both write could lose a save. */
async function editUntilTold(root, seed) {
  const random = seededRandom(seed);
  const told = { toStop: false };
  process.once('message', () => (told.toStop = true));
  while (!told.toStop) {
    const file = join(root, `elements/e${String(random(600)).padStart(6, '0')}.md`);
    const text = readFileSync(file, 'utf8').replace(/^title: .*/m, `title: edited ${random(50)}`);
    const inPlace = random(2) === 0;
    writeFileSync(inPlace ? file : `${file}.tmp`, text);
    if (!inPlace) renameSync(`${file}.tmp`, file);
    const visitor = `visitors/v${random(20)}`;
    if (random(2)) writeNode(root, visitor, { relates: [`c${String(random(300)).padStart(6, '0')}`] });
    else rmSync(join(root, `${visitor}.md`), { force: true });
    await setTimeout(20);
  }
  process.disconnect();
}

function readCall({ capability, domain }, random) {
  const [slug, other] = [capability(random(300)), capability(random(300))];
  return [
    ['get_concept', { slug }],
    ['find_backlinks', { slug }],
    ['find_neighbors', { slug }],
    ['find_path', { from: slug, to: other }],
    ['query_concepts', { filter: `domain=${domain(random(10))} AND has(relates)` }],
    ['search_concepts', { query: `edited ${random(50)}` }],
    ['compile_ontology', { summary: true }],
  ][random(7)];
}

/** One call in five writes. All clients share the same forty notes, and each reads its write back at once. */
async function work(server, id, vault, calls, random, expected) {
  for (let call = 0; call < calls; call++) {
    if (random(4) > 0) {
      await server.call(...readCall(vault, random));
      continue;
    }
    const [slug, key, value] = [vault.capability(random(40)), `client${id}_${random(5)}`, random(1e9)];
    await server.call('patch_concept', { slug, frontmatter: { [key]: value } });
    expected.set(`${slug} ${key}`, value);
    assert.equal((await server.call('get_concept', { slug })).frontmatter[key], value);
    call++;
  }
}

/** With everything at rest, each server must answer as one does that has just compiled a copy. */
async function compareWithFresh(servers, vault, expected) {
  const copy = scratchFolder();
  cpSync(vault.root, copy, { recursive: true, filter: (path) => !path.includes('.ontology-atlas') });
  const fresh = await startServer(copy);
  const random = seededRandom(expected.size);
  const withoutTimes = (answer) =>
    JSON.stringify(answer, (key, value) => (/mtime/i.test(key) ? undefined : value));
  for (const [tool, args] of [
    ['compile_ontology', { summary: true }],
    ...Array.from({ length: 50 }, () => readCall(vault, random)),
  ]) {
    // Pages that are cut by size depend on how many digits an mtime has.
    const whole = ['find_backlinks', 'find_neighbors', 'query_concepts'].includes(tool)
      ? { ...args, limit: 500 }
      : args;
    const right = withoutTimes(await fresh.call(tool, whole));
    for (const server of servers)
      assert.equal(withoutTimes(await server.call(tool, whole)), right, JSON.stringify([tool, args]));
  }
  for (const [place, value] of expected) {
    const [slug, key] = place.split(' ');
    assert.match(
      readFileSync(join(vault.root, `${slug}.md`), 'utf8'),
      new RegExp(`^${key}: ${value}$`, 'm'),
      `lost: ${place}`,
    );
  }
  await fresh.stop();
}

async function soak(calls) {
  const vault = makeVault(scratchFolder(), NOTES);
  const servers = await Promise.all(Array.from({ length: CLIENTS }, () => startServer(vault.root)));
  const expected = new Map();
  const rows = [['Calls', ...servers.map((_, id) => `Server ${id + 1}, MB`)]];
  for (let phase = 1; phase <= PHASES; phase++) {
    const editor = fork(import.meta.filename, ['edit', vault.root, String(phase)]);
    const exited = once(editor, 'exit');
    await Promise.all(
      servers.map((server, id) =>
        work(server, id, vault, calls / CLIENTS / PHASES, seededRandom(phase * 100 + id), expected),
      ),
    );
    editor.send('stop');
    assert.equal((await exited)[0], 0);
    await compareWithFresh(servers, vault, expected);
    rows.push([(calls / PHASES) * phase, ...servers.map((server) => server.memory('VmRSS').toFixed(0))]);
  }
  await Promise.all(servers.map((server) => server.stop()));
  printTable(rows);
  console.log('No write was lost, and every compared answer equalled that of a fresh compile.');
}

const [first = '20000', root, seed] = process.argv.slice(2);
await (first === 'edit' ? editUntilTold(root, Number(seed)) : soak(Number(first)));
