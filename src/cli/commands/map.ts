import { type Command, Option } from 'commander';
import { VaultError } from '../../model/errors.js';
import { plural } from '../../model/values.js';
import type { GeneratedFile } from '../../code/maps/generate.js';
import { unreadPaths } from '../../code/scan/coverage.js';
import { warningLines } from '../render.js';
import { type Line, type Session, styled } from '../session.js';

interface MapOptions {
  readonly check?: boolean;
  readonly full?: boolean;
  readonly force?: boolean;
}

type Status = GeneratedFile['freshness'] | 'written' | 'kept';

function statusLine(shown: string, status: Status, reason: string | undefined): Line {
  if (status === 'written') return `Wrote ${shown}`;
  if (status === 'current') return styled('dim', `${shown} is up to date`);
  if (status === 'kept') return styled('yellow', `Kept ${shown}: ${reason}.`);
  return styled('red', `${shown} is ${status}${reason ? `, but ${reason}` : ''}.`);
}

async function map(session: Session, { check, full, force }: MapOptions): Promise<void> {
  const { generateFiles, mendingCommand, writeFile } = await import('../../code/maps/generate.js');
  const { vault } = session;
  if (!check && vault.readOnly)
    throw new VaultError('tool_error', 'The vault is open read-only. Use --check, which writes nothing.');
  const { files, scan } = await generateFiles(vault, { full });
  const settle = (file: GeneratedFile): Status => {
    if (check || file.freshness === 'current') return file.freshness;
    if (file.objection && !force) return 'kept';
    writeFile(vault.roots, file);
    return 'written';
  };
  const rows = files.map((file) => {
    const status = settle(file);
    return { file: file.path, status, reason: status === 'written' ? undefined : file.objection };
  });
  const ok = rows.every(({ status }) => status === 'current' || status === 'written');
  const unread = unreadPaths(scan);
  const counts = { modules: scan.files.length, parsed: scan.parsed, unread: unread.length };
  const run = ok ? undefined : mendingCommand(files);
  session.show({ ok, files: rows, ...counts, run }, () => [
    ...rows.map(({ file, status, reason }) => statusLine(session.displayPath(file), status, reason)),
    styled('dim', `${plural(counts.modules, 'module')}, ${counts.parsed} parsed`),
    ...warningLines(
      unread.length > 0 ? [`${plural(unread.length, 'file')} not read whole, such as ${unread[0]}`] : [],
    ),
    ...(run ? [`${check ? 'Run' : 'If that is right, run'}: ${run}`] : []),
  ]);
  if (!ok) session.exitCode = 1;
}

export function addMapCommand(program: Command, session: Session): void {
  program
    .command('map')
    .description('write the feature index, the codebase maps and graph.json')
    .option('--check', 'write nothing, and exit with 1 if one is missing or stale')
    .option('--full', 'parse every source file again')
    .addOption(new Option('--force', 'replace a map even if it shrinks by more than half').conflicts('check'))
    .action((options: MapOptions) => map(session, options));
}
