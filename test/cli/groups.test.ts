import { Command } from 'commander';
import { expect, test } from 'vitest';
import { COMMAND_GROUPS } from '../../src/cli/groups.js';

test('each group of commands is listed under the names that it adds', async () => {
  for (const [names, load] of COMMAND_GROUPS) {
    const program = new Command();
    (await load())(program, undefined);
    expect(program.commands.map((command) => command.name())).toEqual(names);
  }
});
