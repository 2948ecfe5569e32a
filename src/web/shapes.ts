// What the server and the viewer say to each other, beyond the tools' own answers. Types only: both sides import it.
import type { Slug } from '../model/slug.js';
import type { Vocabulary } from '../model/vocabulary.js';

/** `domain` and `parent` are places in `MapData.notes`. A note without a kind is no node. */
export interface NoteRow {
  readonly slug: string;
  readonly title: string;
  readonly kind?: string;
  readonly domain?: number;
  readonly parent?: number;
}

export interface RelationRow {
  readonly key: string;
  readonly contains: boolean;
}

export interface MapData {
  readonly name: string;
  readonly kinds: readonly string[];
  readonly relations: readonly RelationRow[];
  readonly notes: readonly NoteRow[];
  /** Two places in `notes`, and one in `relations`. */
  readonly edges: readonly (readonly [from: number, to: number, via: number])[];
}

export interface Host {
  readonly readOnly: boolean;
  /** Absolute, for links that open an editor. An exported site has none. */
  readonly roots?: { readonly vault: string; readonly repo: string };
}

/** The far end of a relation. */
export interface End {
  readonly via: string;
  readonly name: string;
  readonly state?: 'source-path' | 'missing';
  readonly reason?: string;
}

export interface Issue {
  readonly code: string;
  readonly severity: 'error' | 'warning';
  readonly message: string;
  readonly line: number;
}

export interface Some<T> {
  readonly total: number;
  readonly rows: readonly T[];
}

export interface NoteView {
  readonly slug: string;
  readonly title: string;
  readonly kind?: string;
  readonly description?: string;
  readonly properties: readonly (readonly [key: string, value: string])[];
  /** Plain Markdown. A link to a note leads to `#note=SLUG`, perhaps with `#HEADING` after it, or to `#missing`. */
  readonly markdown: string;
  readonly outgoing: readonly End[];
  readonly incoming: Some<End>;
  /** The notes whose text links here. */
  readonly backlinks: Some<string>;
  readonly paths: readonly string[];
  readonly signals: readonly string[];
  readonly problems: readonly Issue[];
}

export interface ChangeRow {
  readonly id: string;
  readonly at: string;
  readonly agent: string;
  readonly summary: string;
  readonly why?: string;
  /** `saved` is a save in an editor. `expired` has left the undo history. */
  readonly state: 'applied' | 'undone' | 'saved' | 'expired';
}

export interface ChangeDiff {
  readonly diff: string;
  readonly slugs: readonly string[];
}

/** What an exported site needs to build the graph itself, for search, filters and paths. */
export interface SiteSources {
  readonly vocabulary: Pick<Vocabulary, 'kinds' | 'relations'>;
  readonly notes: readonly { slug: Slug; text: string; mtime: number; signals?: readonly string[] }[];
}
