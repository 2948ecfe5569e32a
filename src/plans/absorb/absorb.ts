// Turns the rules in an agent-instruction file into document nodes, and leaves a pointer in their place.
import { posix } from 'node:path';
import { parseNewSlug, pathOfSlug, type Slug, tailOf } from '../../model/slug.js';
import { slugify } from '../../graph/lookup.js';
import { checkedEdit, requireWritable } from '../../notes/edit/checked.js';
import { encodeDestination, linksOf, spellTarget } from '../../notes/links.js';
import { type Label, structureOf } from '../../notes/markdown.js';
import type { Note } from '../../notes/note.js';
import { bodyOf, type Section, sectionsOf } from '../../notes/prose.js';
import { lineEndOf, type Span, spanFinder, type Splice, splice, withLineEnds } from '../../notes/text.js';
import { putNote } from '../change-notes.js';
import { addConcept, escapeMarkdown } from '../concepts.js';
import type { Draft } from '../draft.js';
import { rebase } from '../mentions.js';
import { notesAt } from '../new-slug.js';
import { classify, injectionMatches, type Verdict } from './classify.js';
import { subjectsOf } from './subjects.js';

export const BACKUP_SUFFIX = '.pre-absorb.bak';
const POINTER_HEADING = 'Kept in the ontology vault';

export interface Source {
  /** Relative to the vault, which it may be outside of. */
  readonly path: string;
  /** The way back: the vault, from the file's folder. */
  readonly toVault: string;
  readonly note: Note;
}

export interface SectionPlan extends Verdict {
  readonly heading: string;
  readonly action: 'absorb' | 'suggest' | 'skip';
  readonly kind?: string;
  readonly role?: string;
  readonly targetSlug?: string;
  readonly describes?: readonly string[];
  /** An earlier run already made this document. */
  readonly alreadyAbsorbed?: true;
  readonly injectionSuspect: boolean;
  readonly injectionMatches: readonly string[];
}

/** A span of the note, with those of the splices applied that fall inside it. */
function excerpt({ text }: Note, { start, end }: Span, splices: readonly Splice[]): string {
  const inside = splices.filter((each) => each.start >= start && each.end <= end);
  return splice(
    text.slice(start, end),
    inside.map((each) => ({ ...each, start: each.start - start, end: each.end - start })),
  );
}

/** The footnotes and link definitions that one part of a note uses, and that stand outside that part. */
function borrowedBy(note: Note, isInPart: (offset: number) => boolean): Label[] {
  const { definitions, uses } = structureOf(note);
  const used = new Set(uses.filter(({ start }) => isInPart(start)).map(({ label }) => label));
  // Of two definitions of a label, the first holds.
  return definitions.filter(({ label }) => used.delete(label)).filter(({ start }) => !isInPart(start));
}

/** The section as a note at the vault's root would have it: its relative links still lead where they did. */
function documentBody({ path, note }: Source, { heading, content }: Section): string {
  const rebased = linksOf(note).flatMap((link) => {
    const target = rebase(path, 'root', link);
    return target === link.target ? [] : { ...link, text: spellTarget(note.text, link, target) };
  });
  const text = excerpt(note, content, rebased)
    .replace(/^\s*[\r\n]/, '')
    .trimEnd();
  const borrowed = borrowedBy(note, (offset) => offset >= content.start && offset < content.end);
  const parts = [text, ...borrowed.map((span) => excerpt(note, span, rebased).trimEnd())];
  return withLineEnds(`# ${escapeMarkdown(heading.text)}\n\n${parts.join('\n\n')}\n`, '\n');
}

function absorbSection(draft: Draft, source: Source, section: Section, agent: string): Partial<SectionPlan> {
  const { graph } = draft;
  const body = documentBody(source, section);
  const stem = posix.parse(source.path).name;
  const base = `${slugify(stem) || 'document'}-${slugify(section.heading.text) || 'section'}`;
  let slug = parseNewSlug(base);
  for (let n = 2, taken = notesAt(graph, slug)[0]; taken; taken = notesAt(graph, slug)[0]) {
    const isSame =
      taken.note.fields.source === source.path && withLineEnds(bodyOf(taken.note), '\n') === body;
    if (isSame) return { targetSlug: taken.slug, alreadyAbsorbed: true };
    slug = parseNewSlug(`${base}-${n++}`);
  }
  const describes = subjectsOf(graph, body);
  const fields = {
    role: 'policy',
    source: source.path,
    describes: describes.length > 0 ? describes : undefined,
  };
  addConcept(draft, { slug, kind: 'document', title: section.heading.text || stem, fields, body, agent });
  return { targetSlug: slug, describes };
}

function planSection(draft: Draft, source: Source, section: Section, agent: string): SectionPlan {
  const { note } = source;
  const heading = section.heading.text;
  const content = excerpt(note, section.content, []);
  const prose = excerpt(
    note,
    section.content,
    structureOf(note).codeBlocks.map((span) => ({ ...span, text: '' })),
  );
  const verdict = classify(heading, prose, heading === POINTER_HEADING ? '' : content);
  const matches = injectionMatches(`${heading}\n${content}`);
  const found = { heading, ...verdict, injectionSuspect: matches.length > 0, injectionMatches: matches };
  if (found.injectionSuspect || verdict.category === 'unclassified') return { ...found, action: 'skip' };
  if (verdict.category === 'policy') {
    return {
      ...found,
      action: 'absorb',
      kind: 'document',
      role: 'policy',
      ...absorbSection(draft, source, section, agent),
    };
  }
  const kind = /\b(?:features?|flows?|workflows?|services?)\b/i.test(heading) ? 'capability' : 'element';
  const folder = draft.graph.vocabulary.kind(kind)?.folder ?? kind;
  return { ...found, action: 'suggest', kind, targetSlug: `${folder}/${slugify(heading) || 'section'}` };
}

/** The source with a list of links where the first absorbed section stood. All other text stays as it is. */
function pointerText(
  { toVault, note }: Source,
  absorbed: readonly { section: Section; plan: SectionPlan }[],
): string {
  const links = absorbed.map(({ plan }) => {
    const target = posix.join(toVault, pathOfSlug(plan.targetSlug as Slug));
    return `- [${escapeMarkdown(plan.heading)}](${encodeDestination(target)})`;
  });
  const absorbedAt = spanFinder(absorbed.map(({ section }) => section.content));
  const stillUsed = borrowedBy(note, (offset) => !absorbedAt(offset))
    .map((span) => `\n${excerpt(note, span, []).trimEnd()}\n`)
    .join('');
  const pointer = `## ${POINTER_HEADING}\n\nThese rules still apply. Read them there:\n\n${links.join('\n')}\n${stillUsed}`;
  const splices = absorbed.map(({ section: { heading, content } }, i) => {
    const gap = content.end < note.text.length ? '\n' : '';
    return {
      start: heading.start,
      end: content.end,
      text: i > 0 ? '' : withLineEnds(pointer + gap, lineEndOf(note.text)),
    };
  });
  return splice(note.text, splices);
}

export function titleOfSource({ path, note }: Source): string {
  return structureOf(note).headings.find(({ level }) => level === 1)?.text ?? tailOf(path);
}

export function absorb(
  draft: Draft,
  source: Source,
  options: { keepSource: boolean; agent: string },
): SectionPlan[] {
  const { path, note } = source;
  requireWritable(note);
  const planned = sectionsOf(note)
    .filter(({ heading }) => heading.level === 2)
    .map((section) => ({ section, plan: planSection(draft, source, section, options.agent) }));
  const absorbed = planned.filter(({ plan }) => plan.action === 'absorb');
  if (absorbed.length > 0 && !options.keepSource) {
    const text = pointerText(source, absorbed);
    draft.otherFiles.push({ path: path + BACKUP_SUFFIX, before: null, after: note.text, copyOf: path });
    if (draft.graph.get(note.slug)) putNote(draft, checkedEdit(note, text));
    else draft.otherFiles.push({ path, before: note.text, after: text });
  }
  return planned.map(({ plan }) => plan);
}
