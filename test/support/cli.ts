import { PassThrough } from 'node:stream';
import { main } from '../../src/cli/main.js';

/** Runs a command line in this process. With `reply`, it runs on a terminal where someone types that. */
export async function cli(cwd, args, { reply, input, env = {} } = {}) {
  const isTTY = reply !== undefined;
  const [stdin, stdout, stderr] = [0, 1, 2].map(() => Object.assign(new PassThrough(), { isTTY }));
  const printed = { out: '', err: '' };
  stdout.on('data', (data) => {
    printed.out += data;
    if (String(data).includes('[y/N]')) setImmediate(() => stdin.write(`${reply}\n`));
  });
  stderr.on('data', (data) => (printed.err += data));
  if (!isTTY) stdin.end(input);
  const code = await main(args, { stdin, stdout, stderr, env, cwd });
  return { code, ...printed };
}
