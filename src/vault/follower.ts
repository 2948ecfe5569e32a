// Keeps a graph in step with a folder. Whoever calls `catchUp` holds the vault's lock.
import { resolve } from 'node:path';
import { type Slug, slugOfPath } from '../model/slug.js';
import { digestsOf, restoreDigests } from '../graph/digest.js';
import { type Changes, Graph } from '../graph/graph.js';
import { type Note, parseNote } from '../notes/note.js';
import type { Plan } from '../plans/plan.js';
import { realDisk } from './disk.js';
import { Mirror, type Skipped } from './mirror.js';
import { type CachedNote, loadNoteCache, saveNoteCache } from './note-cache.js';
import { holds } from './preflight.js';
import { isNotePath } from './record.js';
import type { Roots } from './roots.js';
import { eventsAreReliable, Watcher } from './watcher.js';

export interface VaultEvent {
  readonly graph: Graph;
  /** The notes whose files changed. */
  readonly changed: readonly Slug[];
  /** Those, and the notes whose edges or names they affect. */
  readonly affected: ReadonlySet<Slug>;
  /** Whether a node came, went or was retitled. */
  readonly listChanged: boolean;
  /** Whether config.json has new kinds, relations, fields or rules. `graph` is then a new object. */
  readonly vocabularyChanged: boolean;
}

export interface FollowOptions {
  /** Called when there is something to catch up with. Without it nothing is watched, and every look is a sweep. */
  readonly onNews?: () => void;
  readonly writesCache: boolean;
}

/** The cache is written once this many notes, and this share of all, would have to be read again without it. */
export const CACHE_AFTER = { notes: 500, share: 0.05 };
const CACHE_DELAY_MS = 200;

export class Follower {
  graph: Graph;
  private mirror: Mirror;
  private readonly watcher: Watcher | undefined;
  private readonly listeners = new Set<(event: VaultEvent) => void>();
  /** Paths to read again, whatever the watcher says. */
  private readonly doubted = new Set<string>();
  private isLoaded = false;
  private changesSinceCache = 0;
  private cacheTimer: NodeJS.Timeout | undefined;
  private saving: Promise<void> = Promise.resolve();

  constructor(
    private roots: Roots,
    private readonly options: FollowOptions,
  ) {
    this.graph = new Graph(roots.config.vocabulary);
    this.mirror = new Mirror(roots.vault, this.graph);
    this.watcher = options.onNews && new Watcher(roots.vault, eventsAreReliable(roots.vault), options.onNews);
  }

  get skipped(): readonly Skipped[] {
    return this.mirror.skipped;
  }

  /** Whether events alone tell of every change. */
  get isExact(): boolean {
    return this.watcher?.isExact ?? false;
  }

  get hasNews(): boolean {
    return this.hasNewVocabulary || this.doubted.size > 0 || (this.watcher?.hasNews ?? true);
  }

  private get hasNewVocabulary(): boolean {
    return this.graph.vocabulary !== this.roots.config.vocabulary;
  }

  /** Has the next catch-up read notes by this config. */
  adopt(roots: Roots): void {
    this.roots = roots;
  }

  subscribe(listener: (event: VaultEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Has the next catch-up read the files of a Plan again. */
  doubt(plan: Plan): void {
    for (const { path } of plan) if (isNotePath(path)) this.doubted.add(path);
  }

  catchUp(): void {
    if (this.hasNewVocabulary) this.reload();
    if (!this.isLoaded) this.restore(loadNoteCache(this.roots));
    const news = this.watcher?.take();
    const paths = new Set([...this.doubted, ...(news?.paths ?? [])]);
    this.mirror.distrust(paths);
    const refreshed = news && !news.needsSweep ? this.mirror.refresh(paths) : 'sweep';
    this.publish(refreshed === 'sweep' ? this.mirror.sweep() : refreshed);
    this.doubted.clear();
    if (refreshed === 'sweep') this.watcher?.follow(this.mirror.folders);
  }

  /** For a reader that cannot roll a dead writer's Plan back: the graph shows the files as they will be once someone does. */
  showOldBytes(abandoned: Plan): void {
    const shown = abandoned.flatMap(({ path, before, after }) => {
      const slug = slugOfPath(path);
      if (!slug || !holds(realDisk.read(resolve(this.roots.vault, path)), after)) return [];
      const origin = {
        slug,
        mtime: this.graph.get(slug)?.note.mtime ?? 0,
        vocabulary: this.graph.vocabulary,
      };
      return [[slug, before === null ? undefined : parseNote(before, origin)] as const];
    });
    this.graph.update(new Map(shown));
    this.doubt(abandoned);
  }

  async close(): Promise<void> {
    await this.watcher?.close();
    if (this.cacheTimer) this.saveCache();
    await this.saving;
  }

  /** Which keys are relations depends on the vocabulary, so every note is read again, into a new graph. */
  private reload(): void {
    const graph = new Graph(this.roots.config.vocabulary);
    const mirror = new Mirror(this.roots.vault, graph);
    const former = this.graph.notes.map(({ slug }) => [slug, undefined] as const);
    const changes = new Map([...former, ...mirror.sweep()]);
    [this.graph, this.mirror] = [graph, mirror];
    this.publish(changes, true);
  }

  /** The cached notes are only a starting point: the sweep that follows corrects them like any others. */
  private restore(cached: readonly CachedNote[]): void {
    if (cached.length === 0 || this.graph.notes.length > 0) return;
    this.graph.update(new Map(cached.map(({ note }) => [note.slug, note])));
    restoreDigests(
      this.graph,
      cached.map(({ digest }) => digest),
    );
    for (const { note, stamp } of cached) this.mirror.stamps.set(note.slug, stamp);
  }

  private publish(changes: Changes, vocabularyChanged = false): void {
    const isNews = vocabularyChanged || (this.isLoaded && changes.size > 0);
    const listed = (note: Note | undefined): string | undefined => note?.kind && note.title;
    const listChanged =
      isNews && [...changes].some(([slug, note]) => listed(note) !== listed(this.graph.get(slug)?.note));
    const affected = this.graph.update(changes);
    this.isLoaded = true;
    this.cacheSoon(changes.size);
    if (isNews)
      for (const listener of this.listeners)
        listener({
          graph: this.graph,
          changed: [...changes.keys()],
          affected,
          listChanged,
          vocabularyChanged,
        });
  }

  /** A single command ends before a timer would fire, so for it the timer keeps the process alive. */
  private cacheSoon(changed: number): void {
    this.changesSinceCache += changed;
    const threshold = Math.max(CACHE_AFTER.notes, CACHE_AFTER.share * this.graph.notes.length);
    if (!this.options.writesCache || this.cacheTimer || this.changesSinceCache < threshold) return;
    this.cacheTimer = this.watcher
      ? setTimeout(() => this.saveCache(), CACHE_DELAY_MS).unref()
      : setTimeout(() => this.saveCache());
  }

  private saveCache(): void {
    clearTimeout(this.cacheTimer);
    this.cacheTimer = undefined;
    // The graph may be showing bytes that are not on the disk, or be of another config than the one that keys the cache.
    if (this.doubted.size > 0 || this.hasNewVocabulary) return;
    const { roots } = this;
    this.changesSinceCache = 0;
    const digests = digestsOf(this.graph);
    const notes = this.graph.notes.flatMap(({ slug, note }, i) => {
      const digest = digests[i];
      return digest ? { note, digest, stamp: this.mirror.stamps.get(slug) } : [];
    });
    // A vault that cannot be written to still works, only without a cache.
    this.saving = this.saving.then(() => saveNoteCache(roots, notes)).catch(() => undefined);
  }
}
