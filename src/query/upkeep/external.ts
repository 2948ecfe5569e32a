// Source paths that stand in `elements` where a node could, and the patterns that mute them.
import { posix } from 'node:path';
import ignore from 'ignore';
import { sha256 } from '../../model/hash.js';
import { quote } from '../../model/values.js';
import type { Graph } from '../../graph/graph.js';
import { slugify } from '../../graph/lookup.js';
import { normalizeSourcePath, ownersOf } from '../../graph/ownership.js';
import type { Edge, Vertex } from '../../graph/vertex.js';
import { faultOf } from '../../notes/note.js';
import { declaredDomain } from '../traversal/containment.js';
import type { Call, Finding } from './actions.js';

export type IsMuted = (ref: string) => boolean;

/** Reads the text of `.ontology-atlasignore`: a pattern to a line, as in `.gitignore` but without negation. */
export function parseMutes(text: string): IsMuted {
  const lines = text.split(/[\r\n]+/).map((line) => line.trim().normalize());
  const patterns = lines.filter((line) => /^[^#!]/.test(line)).map((line) => line.replace(/^\.\//, '/'));
  const matcher = ignore({ allowRelativePaths: true, ignorecase: false }).add(patterns);
  // A path such as app/[id]/page.tsx, pasted as it is, is meant literally.
  const literals = new Set(patterns.map(normalizeSourcePath));
  return (ref) => {
    const path = normalizeSourcePath(ref);
    return path !== '' && (literals.has(path) || matcher.ignores(path) || matcher.ignores(`${path}/`));
  };
}

/** One file or folder inside the repository: not a URL, a glob or a phrase that happens to hold a dot. */
function isPlainPath(ref: string): boolean {
  return (
    ref.length <= 300 && /^[\p{L}\p{N}\p{M}_@.+/()[\]-]+$/u.test(ref) && !/^\/|\.\.\/|\.\.$|^[./]*$/.test(ref)
  );
}

/** The last two parts of the path, since a file's own name is often no more than `index`. */
function roleOf(path: string): string {
  const { dir, name } = posix.parse(path.replace(/^(?:src|source|lib)\//, ''));
  return slugify(`${posix.basename(dir)} ${name}`.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '));
}

function materialize(graph: Graph, { from, via, ref }: Edge): Call {
  const kind = graph.vocabulary.requireKind(graph.vocabulary.relation(via)?.usualTarget ?? 'element');
  const path = normalizeSourcePath(ref);
  const existing = ownersOf(graph, path).find(
    (owner) =>
      owner !== from && owner.note.kind === kind.name && normalizeSourcePath(owner.note.path ?? '') === path,
  );
  if (existing) {
    const args = {
      from: from.slug,
      oldTo: ref,
      oldType: via,
      newTo: existing.slug,
      newType: via,
      confirm: true,
    };
    return { tool: 'replace_relation', args };
  }
  const role = roleOf(path) || kind.name;
  const tail = graph.holdersOf(role).length === 0 ? role : `${role}-${sha256(ref).slice(0, 6)}`;
  const title = role.charAt(0).toUpperCase() + role.slice(1).replaceAll('-', ' ');
  const slug = posix.join(kind.folder ?? '', tail);
  // The alias makes every entry that names the path resolve to the new node, so that one call settles them all.
  const fields = { domain: declaredDomain(from)?.slug, path, frontmatter: { aliases: [ref] } };
  return { tool: 'add_concept', args: { slug, kind: kind.name, title, ...fields } };
}

export function externalFindings(graph: Graph, { slug, note, out }: Vertex, isMuted: IsMuted): Finding[] {
  if (faultOf(note)) return [];
  return out
    .filter(({ external, ref }) => external && !isMuted(ref))
    .map((edge) => ({
      kind: 'materialize_external_element',
      slug,
      detail: edge.ref,
      isShared: true,
      to: edge.ref,
      reason: `${quote(edge.ref)} in ${edge.via} is no node. Make it one, or mute it in .ontology-atlasignore.`,
      propose: isPlainPath(edge.ref) ? () => materialize(graph, edge) : undefined,
    }));
}
