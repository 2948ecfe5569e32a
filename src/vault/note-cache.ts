// The notes as they were last read, in one file, so that a restart only has to look at each file's stamp.
import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import writeFileAtomic from 'write-file-atomic';
import type { Slug } from '../model/slug.js';
import { BUILD_ID } from '../model/version.js';
import type { Digest } from '../graph/digest.js';
import { assembleNote, type Note, parseNote } from '../notes/note.js';
import type { Roots } from './roots.js';
import { prepareSidecar, sidecarPath } from './sidecar.js';

export interface CachedNote {
  readonly note: Note;
  readonly stamp: string | undefined;
  readonly digest: Digest;
}

const CACHE_VERSION = 1;
/** Notes are encoded this many at a time, so that calls are answered in between. */
const NOTES_PER_BLOCK = 500;

type Parsed = Pick<Note, 'yaml' | 'bodyStart' | 'typed' | 'linkTargets' | 'readProblem'> &
  Partial<Pick<Note, 'fields'>>;
type Row = [
  slug: Slug,
  mtime: number,
  stamp: string | null,
  textLength: number,
  parsed: Parsed,
  digest: Digest,
];

function cachePath({ vault }: Roots): string {
  return join(sidecarPath(vault, 'cache'), 'notes.bin');
}

/** A cache serves only the code, the config and the very folder that it was made for. */
function keyOf({ vault, config }: Roots): string {
  return JSON.stringify([CACHE_VERSION, BUILD_ID, vault, statSync(vault).ino, config.settings]);
}

/** JSON has no `.inf`, `.nan` or negative zero, and YAML has. */
function survivesJson(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  return typeof value !== 'object' || value === null || Object.values(value).every(survivesJson);
}

function rowOf({ note, stamp, digest }: CachedNote): Row {
  const { slug, mtime, text, fields, yaml, bodyStart, typed, linkTargets, readProblem } = note;
  const parsed = {
    fields: survivesJson(fields) ? fields : undefined,
    yaml,
    bodyStart,
    typed,
    linkTargets,
    readProblem,
  };
  return [slug, mtime, stamp ?? null, text.length, parsed, digest];
}

/** The file is a series of texts, each after its length and its checksum. */
function frame(text: string): Buffer[] {
  const [head, body] = [Buffer.alloc(8), Buffer.from(text)];
  head.writeUInt32LE(body.length, 0);
  head.writeUInt32LE(crc32(body), 4);
  return [head, body];
}

function frameReader(bytes: Buffer): () => string {
  let at = 0;
  return () => {
    const [length, checksum] = [bytes.readUInt32LE(at), bytes.readUInt32LE(at + 4)];
    const body = bytes.subarray(at + 8, (at += 8 + length));
    if (crc32(body) !== checksum) throw new Error('The cache is damaged.');
    return body.toString();
  };
}

export async function saveNoteCache(roots: Roots, notes: readonly CachedNote[]): Promise<void> {
  const parts = [...frame(keyOf(roots)), ...frame(String(notes.length))];
  for (let start = 0; start < notes.length; start += NOTES_PER_BLOCK) {
    const block = notes.slice(start, start + NOTES_PER_BLOCK);
    parts.push(
      ...frame(JSON.stringify(block.map(rowOf))),
      ...frame(block.map(({ note }) => note.text).join('')),
    );
    await setImmediate();
  }
  if (!existsSync(roots.vault)) return;
  prepareSidecar(roots.vault, roots.config.base === roots.vault);
  mkdirSync(dirname(cachePath(roots)), { recursive: true });
  // It holds every note, so it is no more readable than the most private of them could be.
  await writeFileAtomic(cachePath(roots), Buffer.concat(parts), { fsync: false, mode: 0o600 });
}

function readBlock(rows: readonly Row[], texts: string, { config: { vocabulary } }: Roots): CachedNote[] {
  let at = 0;
  return rows.map(([slug, mtime, stamp, length, parsed, digest]) => {
    const [text, origin] = [texts.slice(at, (at += length)), { slug, mtime, vocabulary }];
    const {
      fields = parseNote(text, origin).fields,
      yaml,
      bodyStart,
      typed,
      linkTargets,
      readProblem,
    } = parsed;
    const note = assembleNote({ text, fields, yaml, bodyStart, typed, linkTargets, readProblem }, origin);
    return { note, stamp: stamp ?? undefined, digest };
  });
}

/** The cached notes in slug order, or none if the cache is missing, damaged or made for something else. */
export function loadNoteCache(roots: Roots): CachedNote[] {
  try {
    const next = frameReader(readFileSync(cachePath(roots)));
    if (next() !== keyOf(roots)) return [];
    const notes: CachedNote[] = [];
    for (const count = Number(next()); notes.length < count;)
      notes.push(...readBlock(JSON.parse(next()) as Row[], next(), roots));
    return notes;
  } catch {
    return [];
  }
}
