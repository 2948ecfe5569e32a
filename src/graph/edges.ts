import { reasonsOf } from '../notes/note.js';
import type { Concept, Edge } from './vertex.js';

export const SOURCE_PATH =
  /\.|^(?:src|source|lib|app|apps|packages|scripts|tests?|docs|cmd|pkg|internal|crates)\//;

type Resolve = (name: string) => readonly Concept[];

function only(matches: readonly Concept[]): Concept | undefined {
  return matches.length === 1 ? matches[0] : undefined;
}

/** A reason belongs to whatever its key names, however the relation itself spells that. */
function reasonsByEnd(from: Concept, resolve: Resolve): Map<Concept | string, string> | undefined {
  if (from.note.fields.relation_notes === undefined) return undefined;
  const reasons = new Map<Concept | string, string>();
  for (const { name, reason } of reasonsOf(from.note)) {
    const end = only(resolve(name)) ?? name;
    const other = reasons.get(end);
    // Of two keys for one target the lesser reason wins, so that their order does not change the hash.
    if (other === undefined || reason < other) reasons.set(end, reason);
  }
  return reasons;
}

/** One edge for each relation and target, however often and by whichever names the note lists it. */
export function edgesOf(from: Concept, resolve: Resolve): Edge[] {
  const reasons = reasonsByEnd(from, resolve);
  const seen = new Set<string>();
  const edges: Edge[] = [];
  for (const { via, name } of from.note.references) {
    const matches = resolve(name);
    const target = only(matches);
    const id = `${via} ${target?.slug ?? name}`;
    if (seen.has(id)) continue;
    seen.add(id);
    const external = via === 'elements' && matches.length === 0 && SOURCE_PATH.test(name);
    edges.push({ from, via, ref: name, target, external, rationale: reasons?.get(target ?? name) });
  }
  return edges;
}
