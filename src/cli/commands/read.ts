import type { Command } from 'commander';
import { plural } from '../../model/values.js';
import type { GrowthHint } from '../../graph/lookup.js';
import { wholeNumber } from '../options.js';
import { allPages } from '../paging.js';
import { hintLines, type NodeRow, nodeTable, table, warningLines } from '../render.js';
import { type Line, type Session, styled } from '../session.js';

interface EdgeRow {
  readonly from: string;
  readonly to: string;
  readonly via: string;
  readonly rationale?: string;
}

interface ShownNote {
  readonly slug: string;
  readonly frontmatter: Record<string, unknown>;
  readonly body: string;
  readonly outgoingEdges: readonly EdgeRow[];
  readonly warnings?: readonly { line: number; message: string }[];
  readonly backlinks: readonly (NodeRow & { matchedKeys?: string[]; matchedInBody?: boolean })[];
}

function listing(nodes: readonly NodeRow[], total: number): Line[] {
  const count = plural(total, 'node');
  return [...nodeTable(nodes), styled('dim', nodes.length < total ? `${nodes.length} of ${count}` : count)];
}

function block(heading: string, lines: readonly Line[]): Line[] {
  return lines.length > 0
    ? ['', styled('bold', heading), ...lines.map((line) => ['  ', ...[line].flat()])]
    : [];
}

function noteLines(
  session: Session,
  { slug, frontmatter, body, outgoingEdges, backlinks, warnings = [] }: ShownNote,
): Line[] {
  const { vocabulary } = session.vault.roots.config;
  const fields = Object.entries(frontmatter)
    .filter(([key]) => !vocabulary.relation(key) && key !== 'slug' && key !== 'relation_notes')
    .map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)]);
  const how = ({ matchedKeys = [], matchedInBody }: ShownNote['backlinks'][number]): string =>
    [...matchedKeys, ...(matchedInBody ? ['link'] : [])].join(', ');
  return [
    styled('bold', slug),
    ...table(fields, ['dim']).map((line) => ['  ', ...[line].flat()]),
    ...block(
      'Relations',
      table(
        outgoingEdges.map(({ via, to, rationale }) => [via, rationale ? `${to}  (${rationale})` : to]),
        ['dim'],
      ),
    ),
    ...block(
      'Named by',
      table(
        backlinks.map((row) => [row.slug, how(row)]),
        ['cyan', 'dim'],
      ),
    ),
    ...(body.trim() ? ['', body.trimEnd()] : []),
    ...warningLines(warnings.map(({ line, message }) => `line ${line}: ${message}`)),
  ];
}

function pathLines({ hops, edges }: { hops: readonly string[]; edges: readonly EdgeRow[] }): Line[] {
  return hops.flatMap((slug, i): Line[] => {
    const edge = edges[i];
    if (!edge) return [styled('cyan', slug)];
    const step = `  ${edge.from === slug ? '↓' : '↑'} ${edge.via}${edge.rationale ? `: ${edge.rationale}` : ''}`;
    return [styled('cyan', slug), styled('dim', step)];
  });
}

export function addReadCommands(program: Command, session: Session): void {
  program
    .command('list')
    .description('list the nodes')
    .option('--kind <kind>', 'only this kind')
    .option('--domain <name>', 'only this domain')
    .option('--limit <count>', 'at most this many', wholeNumber)
    .action(async (options: { kind?: string; domain?: string; limit?: number }) => {
      const answer = await allPages<{ nodes: NodeRow[] }>(session, 'list_concepts', 'nodes', options);
      session.show(answer, ({ nodes, total }) => listing(nodes, total));
    });

  program
    .command('show')
    .description('show a note with its relations and backlinks')
    .argument('<name>', 'a slug, title, alias or uid')
    .option('--section <heading>', 'only this part of its body')
    .action(async (slug: string, options: { section?: string }) => {
      const note = await session.call<ShownNote>('get_concept', { slug, body: 'full', ...options });
      const { matches } = await allPages<{ matches: ShownNote['backlinks'] }>(
        session,
        'find_backlinks',
        'matches',
        { slug: note.slug },
      );
      session.show({ ...note, backlinks: matches }, (shown) => noteLines(session, shown));
    });

  program
    .command('path')
    .description('show a shortest chain of relations between two nodes; exits with 1 if there is none')
    .argument('<from>')
    .argument('<to>')
    .option('--max-hops <count>', 'up to 20', wholeNumber, 5)
    .action(async (from: string, to: string, options: { maxHops: number }) => {
      type Found = { found: boolean; hops: string[]; edges: EdgeRow[]; growthHint?: GrowthHint };
      const answer = await session.call<Found>('find_path', { from, to, ...options });
      session.show(answer, () => (answer.found ? pathLines(answer) : hintLines(answer.growthHint)));
      if (!answer.found) session.exitCode = 1;
    });
}
