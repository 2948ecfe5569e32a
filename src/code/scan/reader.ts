// Getting the facts of many files: from the cache where it holds, else by parsing.
import { setImmediate } from 'node:timers/promises';
import type { Language } from '../languages/language.js';
import type { CacheEntry, ScanCache } from './cache.js';
import { LARGEST_FILE_BYTES, readFacts, TOO_LARGE } from './facts.js';
import { blobId, type SourceTree, type TreeFile } from './source-tree.js';

export interface Candidate extends TreeFile {
  readonly language: Language;
}

export interface ReadOptions {
  readonly cache?: ScanCache;
  /** Parse every file again, whatever the cache holds. */
  readonly full?: boolean;
  readonly signal?: AbortSignal;
  readonly progress?: (done: number, total: number, message?: string) => void;
}

const BATCH_FILES = 100;
/** The TypeScript parser works on other threads while this one takes its trees apart. */
const PARSES_AT_ONCE = 3;

function isCurrent(entry: CacheEntry | undefined, { stamp }: TreeFile): entry is CacheEntry {
  return entry !== undefined && stamp !== undefined && (stamp === entry.stamp || stamp === entry.hash);
}

export class Reader {
  /** How many files were parsed. */
  parsed = 0;
  private readonly known: Map<string, CacheEntry>;
  private readonly results = new Map<string, CacheEntry>();
  private hasNews = false;

  constructor(
    private readonly tree: SourceTree,
    private readonly options: ReadOptions,
  ) {
    this.known = (options.full ? undefined : options.cache?.load()) ?? new Map<string, CacheEntry>();
  }

  async read(files: readonly Candidate[]): Promise<ReadonlyMap<string, CacheEntry>> {
    const pending = files.filter((file) => !this.settleUnread(file));
    try {
      for (let done = 0; done < pending.length; done += BATCH_FILES) {
        this.options.progress?.(done, pending.length, 'Reading source files');
        await this.readBatch(pending.slice(done, done + BATCH_FILES));
        // Lets a cancellation arrive, and other requests be answered.
        await setImmediate();
      }
      this.options.signal?.throwIfAborted();
      if (pending.length > 0) this.options.progress?.(pending.length, pending.length, 'Reading source files');
    } finally {
      // A cancelled scan keeps its work too, so that the next one goes on from there.
      this.save();
    }
    return this.results;
  }

  /** Whether the file's result is known without its bytes. */
  private settleUnread(file: Candidate): boolean {
    const entry = this.known.get(file.path);
    if (isCurrent(entry, file)) this.results.set(file.path, entry);
    else if ((file.size ?? 0) > LARGEST_FILE_BYTES)
      this.results.set(file.path, { hash: '', reading: { refusal: TOO_LARGE } });
    return this.results.has(file.path);
  }

  private async readBatch(batch: readonly Candidate[]): Promise<void> {
    const contents = await this.tree.read(batch.map(({ path }) => path));
    const queue = batch.entries();
    const work = async (): Promise<void> => {
      for (const [i, file] of queue) {
        this.options.signal?.throwIfAborted();
        this.results.set(file.path, await this.entryOf(file, contents[i] ?? new Error('It is gone.')));
      }
    };
    await Promise.all(Array.from({ length: PARSES_AT_ONCE }, work));
  }

  private async entryOf({ path, stamp, language }: Candidate, bytes: Buffer | Error): Promise<CacheEntry> {
    if (bytes instanceof Error)
      return { hash: '', reading: { refusal: { reason: 'unreadable', detail: bytes.message } } };
    const hash = blobId(bytes);
    const old = this.known.get(path);
    if (old?.hash === hash && old.stamp === stamp) return old;
    if (old?.hash !== hash) this.parsed++;
    const entry = {
      hash,
      stamp,
      reading: old?.hash === hash ? old.reading : await readFacts(language, path, bytes),
    };
    this.known.set(path, entry);
    this.hasNews = true;
    return entry;
  }

  private save(): void {
    if (!this.hasNews) return;
    const present = new Set(this.tree.files.map(({ path }) => path));
    this.options.cache?.save(new Map([...this.known].filter(([path]) => present.has(path))));
  }
}
