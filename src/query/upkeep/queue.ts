import { Counter, SortedSet } from '../../model/collections.js';
import type { Slug } from '../../model/slug.js';
import { sortedRecord } from '../../model/values.js';
import type { Graph, View } from '../../graph/graph.js';
import type { Vertex } from '../../graph/vertex.js';
import { type Action, ACTION_KINDS, type ActionKind, type Finding, findingsOf, toAction } from './actions.js';

const KINDS = Object.keys(ACTION_KINDS) as ActionKind[];

/** All upkeep that the vault needs, with its counts. A write updates only the notes around it. */
export class UpkeepQueue implements View {
  private readonly findings = new Map<Slug, readonly Finding[]>();
  private readonly slugsByKind = new Map(KINDS.map((kind) => [kind, new SortedSet<Slug>((slug) => slug)]));
  private readonly counts = { byPhase: new Counter(), bySeverity: new Counter(), byKind: new Counter() };
  private total = 0;
  private executable = 0;

  constructor(private readonly graph: Graph) {}

  update(slug: Slug, vertex: Vertex | undefined): void {
    for (const finding of this.findings.get(slug) ?? []) this.count(slug, finding, -1);
    const found = vertex ? findingsOf(this.graph, vertex) : [];
    for (const finding of found) this.count(slug, finding, 1);
    if (found.length > 0) this.findings.set(slug, found);
    else this.findings.delete(slug);
  }

  private count(slug: Slug, { kind, proposedAction }: Finding, sign: 1 | -1): void {
    this.slugsByKind.get(kind)?.set(slug, sign > 0);
    this.counts.byKind.add(kind, sign);
    this.counts.byPhase.add(ACTION_KINDS[kind].phase, sign);
    this.counts.bySeverity.add(ACTION_KINDS[kind].severity, sign);
    this.total += sign;
    if (proposedAction) this.executable += sign;
  }

  get summary(): { totalActions: number; executableActions: number; reviewActions: number } {
    return {
      totalActions: this.total,
      executableActions: this.executable,
      reviewActions: this.total - this.executable,
    };
  }

  get buckets(): Record<string, Record<string, number>> {
    return Object.fromEntries(
      Object.entries(this.counts).map(([name, { entries }]) => [name, sortedRecord(entries)]),
    );
  }

  /** Every action, most pressing first, with those on the notes in `first` before all others. */
  *actions(first: ReadonlySet<Slug> = new Set()): Generator<Action> {
    for (const kind of KINDS) for (const slug of first) yield* this.actionsOn(slug, kind);
    for (const [kind, slugs] of this.slugsByKind) {
      for (const slug of slugs.items) if (!first.has(slug)) yield* this.actionsOn(slug, kind);
    }
  }

  private *actionsOn(slug: Slug, kind: ActionKind): Generator<Action> {
    for (const finding of this.findings.get(slug) ?? [])
      if (finding.kind === kind) yield toAction(slug, finding);
  }
}
