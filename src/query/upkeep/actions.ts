// What upkeep a note needs. Each rule looks only at the note and its own edges, so its result can be kept per note.
import { sha256 } from '../../model/hash.js';
import type { ProblemCode } from '../../model/problems.js';
import { quote } from '../../model/values.js';
import { type RelationSpec, typeOf } from '../../model/vocabulary.js';
import type { Graph } from '../../graph/graph.js';
import { graphProblems } from '../../graph/validate.js';
import { type Concept, type Edge, isConcept, isDangling, type Vertex } from '../../graph/vertex.js';
import { unsortedKeysOf } from '../../notes/check-fields.js';
import { faultOf } from '../../notes/note.js';

/** In the order in which they should be done. */
export const ACTION_KINDS = {
  inspect_compile_issue: { phase: 'validate', severity: 'warn', score: 1 },
  canonicalize_graph_arrays: { phase: 'repair', severity: 'warn', score: 0.95 },
  resolve_dangling_reference: { phase: 'repair', severity: 'warn', score: 0.85 },
  unassigned_node: { phase: 'review', severity: 'info', score: 0.5 },
  capability_without_evidence: { phase: 'review', severity: 'info', score: 0.5 },
  empty_domain: { phase: 'review', severity: 'info', score: 0.4 },
} as const;

export type ActionKind = keyof typeof ACTION_KINDS;

export interface Finding {
  readonly kind: ActionKind;
  /** Tells apart findings of one kind on one note. */
  readonly detail?: string;
  readonly reason: string;
  readonly to?: string;
  /** A call that settles the finding, and needs no judgement. */
  readonly proposedAction?: { readonly tool: string; readonly args: Record<string, unknown> };
}

export interface Action extends Pick<Finding, 'kind' | 'reason' | 'proposedAction'> {
  readonly id: string;
  readonly phase: string;
  readonly severity: string;
  readonly score: number;
  readonly executable: boolean;
  readonly nodes: { readonly from: string; readonly to?: string };
}

/** The id comes from what the action is about, so it is the same in every plan that has it. */
export function toAction(slug: string, { kind, detail = '', reason, to, proposedAction }: Finding): Action {
  const id = `maint_${sha256(JSON.stringify([kind, slug, detail])).slice(0, 8)}`;
  return {
    id,
    kind,
    ...ACTION_KINDS[kind],
    executable: !!proposedAction,
    reason,
    proposedAction,
    nodes: { from: slug, to },
  };
}

/** Problems that have an action kind of their own. */
const COVERED_ELSEWHERE = new Set<ProblemCode>([
  'dangling-graph-reference',
  'ambiguous-reference',
  'non-canonical-graph-array',
  'missing-expected-field',
]);
const REPAIRABLE = new Set<ProblemCode>(['missing-uid', 'non-canonical-merged-uids']);

function repairCall({ slug }: Vertex): Finding['proposedAction'] {
  return { tool: 'repair_vault', args: { slugs: [slug], confirm: true } };
}

function compileIssues(graph: Graph, vertex: Vertex): Finding[] {
  return graphProblems(graph, vertex)
    .filter(({ code }) => !COVERED_ELSEWHERE.has(code))
    .map(({ code, message }) => ({
      kind: 'inspect_compile_issue',
      detail: message,
      reason: `${code}: ${message}`,
      proposedAction: REPAIRABLE.has(code) ? repairCall(vertex) : undefined,
    }));
}

function unsortedLists(concept: Concept): Finding[] {
  const keys = faultOf(concept.note) ? [] : unsortedKeysOf(concept.note);
  if (keys.length === 0) return [];
  const reason = `Not sorted, or with a duplicate: ${keys.join(', ')}.`;
  return [{ kind: 'canonicalize_graph_arrays', reason, proposedAction: repairCall(concept) }];
}

function danglingReferences(concept: Concept, graph: Graph): Finding[] {
  return concept.out.filter(isDangling).map(({ via, ref }) => {
    const relation = graph.vocabulary.relation(via);
    const cause = graph.resolve(ref, 'nodes').length > 1 ? 'is ambiguous' : 'is no node';
    const reason = `Its ${relation ? typeOf(relation) : via} target ${quote(ref)} ${cause}. Correct it, add it, or use remove_relation.`;
    return { kind: 'resolve_dangling_reference', detail: `${via} ${ref}`, reason, to: ref };
  });
}

/** Whether some other node stands above, or below, this one. Either note may declare it. */
export function hasRelative(graph: Graph, concept: Concept, relative: 'parent' | 'child'): boolean {
  const outward: RelationSpec['points'] = relative === 'parent' ? 'to-parent' : 'to-child';
  const inward: RelationSpec['points'] = relative === 'parent' ? 'to-child' : 'to-parent';
  const points = (edge: Edge): RelationSpec['points'] =>
    edge.from === edge.target ? undefined : graph.vocabulary.relation(edge.via)?.points;
  if (concept.out.some((edge) => !isDangling(edge) && points(edge) === outward)) return true;
  for (const edge of concept.incoming) if (points(edge) === inward) return true;
  return false;
}

function structureGaps(concept: Concept, graph: Graph): Finding[] {
  const { kind, path } = concept.note;
  const found: Finding[] = [];
  if (
    graph.vocabulary.kind(kind)?.expectedFields?.includes('domain') &&
    !hasRelative(graph, concept, 'parent')
  ) {
    found.push({ kind: 'unassigned_node', reason: `This ${kind} has no domain, and nothing contains it.` });
  }
  if (kind === 'capability' && path === undefined && !hasRelative(graph, concept, 'child')) {
    found.push({
      kind: 'capability_without_evidence',
      reason: 'This capability has no elements and no path.',
    });
  }
  if (kind === 'domain' && !hasRelative(graph, concept, 'child')) {
    found.push({ kind: 'empty_domain', reason: 'Nothing belongs to this domain.' });
  }
  return found;
}

const CONCEPT_RULES = [unsortedLists, danglingReferences, structureGaps];

export function findingsOf(graph: Graph, vertex: Vertex): Finding[] {
  const issues = compileIssues(graph, vertex);
  return isConcept(vertex) ? [...issues, ...CONCEPT_RULES.flatMap((rule) => rule(vertex, graph))] : issues;
}
