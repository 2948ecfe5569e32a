// node bench/diff.mjs [notes], after a build: diffs and reads of the past, as multiples of reading every note once.
import { execFileSync } from 'node:child_process';
import { appendFileSync, readdirSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { measure, measureFloor, milliseconds, printTable } from './support/measure.mjs';
import { CLI, startServer } from './support/server.mjs';
import { makeVault, scratchFolder } from './support/vault.mjs';

const ROUNDS = 9;
const size = Number(process.argv[2] ?? 10_000);
const root = scratchFolder();
const env = { ...process.env, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
const git = (...args) => execFileSync('git', args, { cwd: root, env });

function commit() {
  git('add', '--all');
  git('commit', '--quiet', '--message=Change');
}

makeVault(root, size);
git('init', '--quiet');
git('config', 'user.name', 'Bench');
git('config', 'user.email', 'bench@example.com');
git('config', 'gc.auto', '0');
commit();
const slugs = readdirSync(join(root, 'capabilities')).map((name) => `capabilities/${name.slice(0, -3)}`);
const editTen = (round) => {
  for (const slug of slugs.slice(100 + round * 10, 110 + round * 10))
    appendFileSync(join(root, `${slug}.md`), 'More.\n');
};

// Each commit renames a concept, adds a dependency and edits ten notes.
const server = await startServer(root);
for (let round = 0; round <= ROUNDS; round++) {
  await server.call('rename_concept', {
    oldSlug: slugs[round],
    newSlug: `capabilities/new-${round}`,
    confirm: true,
  });
  await server.call('add_relation', {
    from: slugs[20 + round],
    to: slugs[40 + round],
    type: 'depends_on',
    why: 'Needed',
  });
  editTen(round);
  commit();
}
git('gc', '--quiet');

async function diff(back) {
  const { counts } = await server.call('diff_ontology', { base: `HEAD~${back + 1}`, head: `HEAD~${back}` });
  if (counts.renamed !== 1 || counts.changed !== 10) throw new Error(`Wrong diff: ${JSON.stringify(counts)}`);
}

const floor = (await measureFloor(root)).median;
const timings = {
  'first diff': await measure(1, () => diff(0)),
  'second diff, of another pair': await measure(1, () => diff(1)),
  'later diffs, each of a new pair': await measure(ROUNDS - 2, (round) => diff(round + 2)),
  'get_concept at a nearby commit': await measure(ROUNDS, (round) =>
    server.call('get_concept', { slug: slugs[50], at: `HEAD~${round}` }),
  ),
  'diff with the working tree': await measure(ROUNDS, () => server.call('diff_ontology'), {
    before: editTen,
  }),
  'checkpoint preview': await measure(3, () => server.call('git_snapshot')),
  'ontovault diff, a new process': await measure(3, () =>
    execFileSync(process.execPath, [CLI, 'diff', 'HEAD~1', 'HEAD'], { cwd: root }),
  ),
};
await server.stop();
printTable([
  [`${size} notes, floor ${milliseconds(floor)} ms`, 'ms', 'x floor'],
  ...Object.entries(timings).map(([name, { median }]) => [
    name,
    milliseconds(median),
    (median / floor).toFixed(2),
  ]),
]);
