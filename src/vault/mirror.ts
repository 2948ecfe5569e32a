// Reads the vault's files, and says how they differ from the notes that the graph holds.
import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  type Stats,
} from 'node:fs';
import { LIMITS } from '../model/limits.js';
import { messageOf, systemCode } from '../model/errors.js';
import { problem, START_OF_FILE } from '../model/problems.js';
import { isHiddenName, pathOfSlug, type Slug, slugOfPath } from '../model/slug.js';
import type { Graph } from '../graph/graph.js';
import { decodeNote, faultOf, type Note, TOO_LARGE, unreadNote } from '../notes/note.js';
import { NO_SUCH_FILE } from './disk.js';
import { statsOf } from './preflight.js';
import { requireVault } from './roots.js';

export interface Skipped {
  readonly path: string;
  readonly reason: string;
}

type Changes = Map<Slug, Note | undefined>;

/** Undefined for a file so new that another save could still leave the same stamp. */
function stampOf({ ctimeMs, mtimeMs, size, ino }: Stats): string | undefined {
  const clockTick = ctimeMs % 1000 === 0 ? 2000 : 50;
  return Math.abs(Date.now() - ctimeMs) < clockTick ? undefined : `${ctimeMs} ${mtimeMs} ${size} ${ino}`;
}

/** Opening a link gives ELOOP, and Windows cannot open a folder. */
function isGone(error: unknown): boolean {
  return [...NO_SUCH_FILE, 'ELOOP', 'EISDIR'].includes(systemCode(error) ?? '');
}

/**
 * The stats are taken before the bytes, so a save in between shows as a change next time.
 * One system call fewer than a stat and `readFileSync`, which counts when every note is read.
 */
function readNoteFile(file: string): { stats: Stats; bytes?: Buffer } {
  const fd = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile() || stats.size > LIMITS.noteBytes) return { stats };
    const bytes = Buffer.allocUnsafe(stats.size);
    const length = readSync(fd, bytes, 0, stats.size, 0);
    return { stats, bytes: length === stats.size ? bytes : readFileSync(fd) };
  } finally {
    closeSync(fd);
  }
}

export class Mirror {
  /** Vault-relative, with '' for the root, as of the last sweep. */
  folders: ReadonlySet<string> = new Set();
  /** What looks like part of the vault and is not, as of the last sweep. */
  skipped: readonly Skipped[] = [];
  /** What each file looked like when its note was read. */
  readonly stamps = new Map<Slug, string | undefined>();

  constructor(
    private readonly root: string,
    private readonly graph: Graph,
  ) {}

  /** Looks at every file, and reads those whose stamp has changed. */
  sweep(): Changes {
    requireVault(this.root);
    const changes: Changes = new Map();
    const present = new Set<Slug>();
    const folders = new Set(['']);
    const skipped: Skipped[] = [];
    for (const folder of folders) {
      for (const entry of this.list(folder, skipped)) {
        const path = folder === '' ? entry.name : `${folder}/${entry.name}`;
        const slug = entry.isFile() ? slugOfPath(path) : undefined;
        if (slug) present.add(slug);
        else if (entry.isDirectory()) folders.add(path);
        else if (entry.isSymbolicLink()) skipped.push({ path, reason: 'Symbolic links are not followed.' });
        else if (/\.(md|markdown)$/i.test(path))
          skipped.push({ path, reason: 'A note is a file whose name ends in ".md".' });
      }
    }
    for (const slug of present) this.load(slug, changes);
    for (const { slug } of this.graph.notes) if (!present.has(slug)) this.forget(slug, changes);
    [this.folders, this.skipped] = [folders, skipped];
    return changes;
  }

  /** Reads these paths again whatever their stamps. If one is a new folder or a link, it takes a sweep to tell what changed. */
  refresh(paths: Iterable<string>): Changes | 'sweep' {
    const slugs: Slug[] = [];
    for (const path of paths) {
      const stats = statsOf(`${this.root}/${path}`);
      const isNewShape = stats?.isDirectory() ? !this.folders.has(path) : stats?.isSymbolicLink();
      if (isNewShape || this.skipped.some((each) => each.path === path)) return 'sweep';
      const slug = slugOfPath(path);
      if (slug) slugs.push(slug);
    }
    const changes: Changes = new Map();
    for (const slug of slugs) this.load(slug, changes);
    return changes;
  }

  /** Has the next look at these paths read them, whatever their stamps. */
  distrust(paths: Iterable<string>): void {
    for (const path of paths) this.stamps.delete(slugOfPath(path) as Slug);
  }

  private list(folder: string, skipped: Skipped[]): Dirent[] {
    try {
      return readdirSync(`${this.root}/${folder}`, { withFileTypes: true }).filter(
        ({ name }) => !isHiddenName(name),
      );
    } catch (error) {
      if (folder === '') throw error;
      if (!isGone(error))
        skipped.push({ path: folder, reason: `The folder cannot be read: ${systemCode(error)}.` });
      return [];
    }
  }

  private known(slug: Slug): Note | undefined {
    const vertex = this.graph.notes.length > 0 ? this.graph.get(slug) : undefined;
    return vertex?.slug === slug ? vertex.note : undefined;
  }

  private forget(slug: Slug, changes: Changes): void {
    this.stamps.delete(slug);
    if (this.known(slug)) changes.set(slug, undefined);
  }

  private load(slug: Slug, changes: Changes): void {
    const file = `${this.root}/${pathOfSlug(slug)}`;
    const origin = { slug, mtime: 0, vocabulary: this.graph.vocabulary };
    try {
      const known = this.stamps.get(slug);
      if (known !== undefined && known === stampOf(lstatSync(file))) return;
      const { stats, bytes } = readNoteFile(file);
      if (!stats.isFile()) return this.forget(slug, changes);
      origin.mtime = stats.mtimeMs;
      this.stamps.set(slug, stampOf(stats));
      const old = this.known(slug);
      if (!bytes) changes.set(slug, unreadNote(origin, TOO_LARGE));
      else if (!old || faultOf(old) || !bytes.equals(Buffer.from(old.text)))
        changes.set(slug, decodeNote(bytes, origin));
      else if (old.mtime !== origin.mtime) changes.set(slug, { ...old, mtime: origin.mtime });
    } catch (error) {
      if (isGone(error)) return this.forget(slug, changes);
      const message = `The file cannot be read: ${systemCode(error) ?? messageOf(error)}. Check its permissions.`;
      this.stamps.delete(slug);
      changes.set(slug, unreadNote(origin, problem('unreadable-note', START_OF_FILE, message)));
    }
  }
}
