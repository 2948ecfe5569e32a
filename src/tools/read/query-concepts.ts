import { z } from 'zod';
import { didYouMean } from '../../model/nearest.js';
import type { Graph } from '../../graph/graph.js';
import { type GrowthHint, similarSlugs } from '../../graph/lookup.js';
import { compileFilter } from '../../query/filter/evaluate.js';
import { parseFilter } from '../../query/filter/parse.js';
import { type Filter, formatFilter, leavesOf } from '../../query/filter/syntax.js';
import { limit, offset } from '../arguments.js';
import { ANSWER_BYTES, bytesOf, pageFields, pageOf } from '../budget.js';
import { refWithLists } from '../rows.js';
import { defineTool, READS } from '../tool.js';

/** Names the terms that match nothing even by themselves. */
function emptyResultHint(graph: Graph, filter: Filter): GrowthHint {
  const barren = leavesOf(filter)
    .filter((leaf) => !graph.concepts.some(compileFilter(graph, leaf)))
    .slice(0, 5);
  const named = barren.find(
    (leaf) => leaf.type === 'compare' && /^(domain|slug|title)$/i.test(leaf.key.text),
  );
  const typed = named?.type === 'compare' ? named.value.text : undefined;
  const similar =
    typed === undefined || graph.resolve(typed, 'nodes').length > 0
      ? undefined
      : similarSlugs(graph, typed)[0];
  return {
    reason:
      barren.length > 0
        ? `No node has ${barren.map(formatFilter).join(', or ')}.`
        : 'No node meets all the terms together.',
    suggestion: `Loosen the filter, or add what is missing.${didYouMean(similar)}`,
    exampleCall: { tool: 'list_kinds', args: {} },
  };
}

export const queryConcepts = defineTool({
  name: 'query_concepts',
  description:
    'Lists the nodes that match a filter. Terms: key=value and key!=value on kind, domain, slug, title or created_by, and has(relation). Join them with NOT, AND, OR and parentheses, and quote values that have spaces.',
  input: z.object({
    filter: z.string().describe('For example: kind=capability AND NOT has(elements)'),
    limit,
    offset,
  }),
  annotations: READS,
  async run(args, { vault }) {
    const filter = parseFilter(args.filter);
    const graph = await vault.read();
    const matches = graph.concepts.filter(compileFilter(graph, filter));
    const echo = { filter: args.filter, parsedAs: formatFilter(filter) };
    const page = pageOf(matches, { ...args, bytes: ANSWER_BYTES - bytesOf(echo) }, refWithLists);
    return {
      ...echo,
      ...pageFields(page),
      matches: page.rows,
      growthHint: matches.length === 0 ? emptyResultHint(graph, filter) : undefined,
    };
  },
});
