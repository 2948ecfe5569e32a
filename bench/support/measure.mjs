import { execFileSync } from 'node:child_process';

/** Times `work` some number of rounds. `before` and `after` are not timed. */
export async function measure(rounds, work, { before = () => {}, after = () => {} } = {}) {
  const samples = [];
  for (let round = 0; round < rounds; round++) {
    await Promise.resolve(before(round));
    const began = performance.now();
    const result = await work(round);
    samples.push(performance.now() - began);
    await Promise.resolve(after(result, round));
  }
  samples.sort((a, b) => a - b);
  return { median: samples[rounds >> 1], p95: samples[Math.ceil(rounds * 0.95) - 1] };
}

const READ_EVERY_NOTE = `
  const paths = fs.readdirSync('.', { recursive: true }).filter((path) => path.endsWith('.md'));
  for (const path of paths) fs.readFileSync(path, 'utf8');`;

/** A new process that only reads every note. */
export function measureFloor(root) {
  return measure(3, () => execFileSync(process.execPath, ['-e', READ_EVERY_NOTE], { cwd: root }));
}

export function milliseconds(value) {
  return value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 });
}

/** Prints rows as a Markdown table. The first is its head. */
export function printTable([head, ...rows]) {
  for (const row of [head, head.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
  console.log();
}
