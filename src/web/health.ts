// The tool calls behind the Health panel. The viewer makes them live; an exported site carries their answers.
import { isList, isRecord } from '../model/values.js';
import { type Action, KIND_ORDER } from '../query/upkeep/actions.js';
import type { Issue } from './shapes.js';

export type Caller = <Answer>(tool: string, args?: object) => Promise<Answer>;

export interface MissingPath {
  readonly slug: string;
  readonly missingPath: string;
  readonly suggestedPath?: string;
}

export interface StaleConcept {
  readonly slug: string;
  readonly needsReview: boolean;
  readonly changedExports: number;
  readonly lineShare: number;
  readonly commitCount: number;
  readonly commits: readonly { shortHash: string; subject: string }[];
}

export interface Validation {
  readonly total: number;
  readonly problems: readonly { slug: string; file: string; issues: readonly Issue[] }[];
  readonly summary: { readonly errorFiles: number };
  readonly pathDrift: { readonly total: number; readonly drifts: readonly MissingPath[] };
  readonly codeDrift?: {
    readonly history: { readonly head?: string };
    readonly warning?: string;
    readonly stale: readonly StaleConcept[];
    readonly staleTotal: number;
  };
}

export interface Upkeep {
  readonly actions: readonly Action[];
  readonly summary: { readonly filteredActions: number };
}

export interface Inspection {
  readonly profile: { readonly title?: string };
  readonly conformance: {
    readonly status: 'conforms' | 'violated' | 'unknown';
    readonly violationCount: number;
    readonly violations: readonly {
      from: string;
      to: string;
      line: number;
      fromRole: string;
      toRole: string;
    }[];
  };
}

const MOST_ROWS = 500;
/** The validation report has these already. */
const REPORTED = [
  'inspect_compile_issue',
  'canonicalize_graph_arrays',
  'repair_source_path',
  'review_stale_concept',
];

export function readValidation(call: Caller): Promise<Validation> {
  return call('validate_vault', { limit: MOST_ROWS });
}

/** The actions that mend a problem of the validation report. */
export function readFixes(call: Caller): Promise<Upkeep> {
  const kinds = KIND_ORDER.filter((kind) => REPORTED.includes(kind) || kind === 'resolve_dangling_reference');
  return call('query_ontology', {
    operation: 'maintenance_plan',
    kinds,
    executableOnly: true,
    limit: MOST_ROWS,
  });
}

export function readUpkeep(call: Caller): Promise<Upkeep> {
  const kinds = KIND_ORDER.filter((kind) => !REPORTED.includes(kind));
  return call('query_ontology', { operation: 'maintenance_plan', kinds, limit: MOST_ROWS });
}

/** One for each profile. Where there is not exactly one, the tool refuses and names those that there are. */
export async function readArchitecture(call: Caller): Promise<Inspection[]> {
  try {
    return [await call<Inspection>('inspect_architecture', {})];
  } catch (error) {
    const profiles = isRecord(error) && isRecord(error.details) ? error.details.profiles : undefined;
    if (!isList(profiles)) throw error;
    return Promise.all(
      profiles.map((profileSlug) => call<Inspection>('inspect_architecture', { profileSlug })),
    );
  }
}
