// The commands that read the code. Their work loads on first use, so that other commands start without it.
import { type Command, InvalidArgumentError } from 'commander';
import { wholeNumber } from '../options.js';
import type { Session } from '../session.js';
import type { ArchitectureOptions } from './architecture.js';
import type { ImportsOptions } from './imports.js';

const MOST_FILES = 50_000;

function fileLimit(text: string): number {
  const limit = wholeNumber(text);
  if (limit < 1 || limit > MOST_FILES) throw new InvalidArgumentError(`It must be from 1 to ${MOST_FILES}.`);
  return limit;
}

function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function addCodeCommands(program: Command, session: Session): void {
  program
    .command('imports [path]')
    .description("compare the code's imports with the vault, or list those of one file or folder")
    .option('--only <folder>', 'read only this folder of the repository (repeatable)', collect)
    .option('--ignore <glob>', 'leave out these files (repeatable)', collect)
    .option('--max-files <count>', 'read at most this many files', fileLimit, MOST_FILES)
    .option('--all', 'print every row, not only the first of each list')
    .action(async (path: string | undefined, options: ImportsOptions) =>
      (await import('./imports.js')).showImports(session, path, options),
    );

  program
    .command('architecture [profile]')
    .description('check imports against the architecture profiles; exits with 1 if violated, 3 if unknown')
    .option('--allow-unknown', 'exit with 0 when nothing is violated, even if some code could not be judged')
    .option('--max-files <count>', 'read at most this many files', fileLimit, MOST_FILES)
    .action(async (profile: string | undefined, options: ArchitectureOptions) =>
      (await import('./architecture.js')).checkArchitecture(session, profile, options),
    );
}
