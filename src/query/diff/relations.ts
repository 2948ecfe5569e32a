import type { EdgeFacts, Facts } from './facts.js';
import type { Identities } from './identity.js';

export interface RelationRow {
  readonly from: string;
  readonly to: string;
  readonly via: string;
  readonly rationale?: string;
}

interface Declared {
  /** The declaring concept and the target, by their slugs in the head. */
  readonly from: string;
  readonly to: string;
  readonly edge: EdgeFacts;
}

export interface RelationChanges {
  readonly added: RelationRow[];
  readonly removed: RelationRow[];
  /** The concepts that give another reason for a relation that they kept. */
  readonly reworded: ReadonlySet<string>;
}

function declared(concepts: readonly Facts[], follow: (slug: string) => string): Declared[] {
  return concepts.flatMap(({ slug, edges }) =>
    edges.flatMap((edge) => {
      const [from, to] = [follow(slug), edge.target ? follow(edge.target) : edge.ref];
      // A relation between two concepts that were merged goes with the merge.
      return from === to && edge.target !== slug ? [] : { from, to, edge };
    }),
  );
}

const byEnds = ({ from, to, edge }: Declared): string => JSON.stringify([from, edge.via, to]);
const byText = ({ from, edge }: Declared): string => JSON.stringify([from, edge.via, edge.ref]);

/** An entry whose target came or went is still the same entry. The rows of concepts and problems tell of that. */
function missingFrom(others: readonly Declared[], relations: readonly Declared[]): RelationRow[] {
  const ends = new Set(others.map(byEnds));
  const texts = new Map(others.map((other) => [byText(other), other]));
  const isThere = (relation: Declared): boolean => {
    const twin = texts.get(byText(relation));
    return ends.has(byEnds(relation)) || (twin !== undefined && !(twin.edge.target && relation.edge.target));
  };
  const missing = new Map(relations.filter((each) => !isThere(each)).map((each) => [byEnds(each), each]));
  return [...missing.keys()].sort().map((key) => {
    const { from, to, edge } = missing.get(key) as Declared;
    return { from, to, via: edge.via, rationale: edge.rationale };
  });
}

export function relationChanges(
  before: readonly Facts[],
  after: readonly Facts[],
  { follow }: Identities,
): RelationChanges {
  const [was, now] = [declared(before, follow), declared(after, (slug) => slug)];
  const ends = new Set(was.map(byEnds));
  const reasons = new Set(was.map((relation) => byEnds(relation) + relation.edge.rationale));
  const reworded = now.filter(
    (each) => ends.has(byEnds(each)) && !reasons.has(byEnds(each) + each.edge.rationale),
  );
  return {
    added: missingFrom(was, now),
    removed: missingFrom(now, was),
    reworded: new Set(reworded.map(({ from }) => from)),
  };
}
