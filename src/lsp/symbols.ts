import { type DocumentSymbol, type SymbolInformation, SymbolKind } from 'vscode-languageserver/node';
import type { Note } from '../notes/note.js';
import { type Section, sectionsOf } from '../notes/prose.js';
import { candidatesFor } from './candidates.js';
import { locationOf } from './navigation.js';
import { rangeOf } from './positions.js';
import { pairsOf } from './sites.js';
import type { Workspace } from './workspace.js';

const MOST_SYMBOLS = 200;

const SYMBOL_KINDS = new Map<string | undefined, SymbolKind>([
  ['project', SymbolKind.Package],
  ['domain', SymbolKind.Namespace],
  ['capability', SymbolKind.Function],
  ['element', SymbolKind.Class],
  ['document', SymbolKind.File],
  [undefined, SymbolKind.File],
]);

function symbolKindOf({ kind }: Note): SymbolKind {
  return SYMBOL_KINDS.get(kind) ?? SymbolKind.Object;
}

function frontmatterSymbols(note: Note): DocumentSymbol[] {
  if (!note.yaml) return [];
  const range = rangeOf(note, note.yaml);
  const children = [...pairsOf(note)].flatMap(([name, pair]) =>
    name.trim() && pair.key
      ? {
          name,
          kind: SymbolKind.Property,
          range: rangeOf(note, pair),
          selectionRange: rangeOf(note, pair.key),
        }
      : [],
  );
  const selectionRange = { start: range.start, end: range.start };
  return [{ name: note.title, detail: note.kind, kind: symbolKindOf(note), range, selectionRange, children }];
}

/** The frontmatter with its keys, and then the tree of headings. */
export function documentSymbols(note: Note): DocumentSymbol[] {
  const top = frontmatterSymbols(note);
  const childrenOf = new Map<Section | undefined, DocumentSymbol[]>([[undefined, top]]);
  for (const section of sectionsOf(note)) {
    const { heading, content, parent } = section;
    const children: DocumentSymbol[] = [];
    childrenOf.set(section, children);
    childrenOf.get(parent)?.push({
      // The protocol forbids an empty name.
      name: heading.text || '#',
      kind: SymbolKind.String,
      range: rangeOf(note, { start: heading.start, end: Math.max(heading.end, content.end) }),
      selectionRange: rangeOf(note, heading),
      children,
    });
  }
  return top;
}

export function workspaceSymbols(workspace: Workspace, query: string): SymbolInformation[] {
  return candidatesFor(workspace.graph.notes, query, MOST_SYMBOLS).map((vertex) => ({
    // Editors narrow the list again by this name alone.
    name: `${vertex.note.title} (${vertex.slug})`,
    kind: symbolKindOf(vertex.note),
    containerName: vertex.note.kind,
    location: locationOf(workspace, vertex),
  }));
}
