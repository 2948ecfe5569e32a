import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { messageOf, VaultError } from '../model/errors.js';
import { type Slug, slugOfPath } from '../model/slug.js';
import { type Changes, Graph } from '../graph/graph.js';
import { type Note, parseNote } from '../notes/note.js';
import type { Plan, Seed } from '../plans/plan.js';
import { logActivity } from './activity.js';
import { applyPlan, readJournal, recover } from './apply.js';
import { type Disk, realDisk } from './disk.js';
import { nextChangeId, pruneHistory } from './history.js';
import { lockForReading, lockForWriting, type Release } from './lock.js';
import { Mirror, type Skipped } from './mirror.js';
import { MtimeLedger } from './mtimes.js';
import { cannotWrite, holds, preflight, StaleFile } from './preflight.js';
import { isNotePath } from './record.js';
import { requireVault, type Roots } from './roots.js';
import { prepareSidecar, SIDECAR, sidecarPath } from './sidecar.js';
import { eventsAreReliable, Watcher } from './watcher.js';

export interface VaultOptions {
  readonly readOnly?: boolean;
  /** Follow outside edits by events. Without it every call looks at every file, which suits a single command. */
  readonly watch?: boolean;
  readonly disk?: Disk;
  readonly now?: () => number;
  /** Told of trouble that no caller is waiting to hear of. */
  readonly warn?: (message: string) => void;
}

/** A Plan, and what the log and the undo history say of it. */
export interface Proposal {
  readonly plan: Plan;
  readonly tool: string;
  readonly agent: string;
  readonly target: string;
  readonly summary: string;
  readonly why?: string;
  readonly undoes?: string;
}

export interface VaultEvent {
  /** The notes whose files changed. */
  readonly changed: readonly Slug[];
  /** Those, and the notes whose edges or names they affect. */
  readonly affected: ReadonlySet<Slug>;
  /** Whether a node came, went or was retitled. */
  readonly listChanged: boolean;
}

const BACKGROUND_DELAY_MS = 40;
const PLANNING_ATTEMPTS = 3;

/** An event raised before a request was sent arrives within two turns of the event loop. */
async function letEventsArrive(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

/** A folder of notes, and its graph in memory. The graph changes only while a call to `read` or `write` is pending. */
export class Vault {
  readonly readOnly: boolean;
  readonly mtimes = new MtimeLedger();
  private readonly graph: Graph;
  private readonly disk: Disk;
  private readonly mirror: Mirror;
  private readonly watcher: Watcher | undefined;
  private readonly listeners = new Set<(event: VaultEvent) => void>();
  private queue: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private isLoaded = false;
  /** Paths to read again, whatever the watcher says. */
  private readonly doubted = new Set<string>();

  constructor(
    readonly roots: Roots,
    private readonly options: VaultOptions = {},
  ) {
    this.readOnly = options.readOnly ?? false;
    this.disk = options.disk ?? realDisk;
    this.graph = new Graph(roots.config.vocabulary);
    this.mirror = new Mirror(roots.vault, this.graph);
    this.watcher = options.watch
      ? new Watcher(roots.vault, eventsAreReliable(roots.vault), () => this.readSoon())
      : undefined;
  }

  get skipped(): readonly Skipped[] {
    return this.mirror.skipped;
  }

  /** How a read learns of outside edits just now. */
  get freshness(): 'events' | 'sweep' {
    return this.watcher?.isExact ? 'events' : 'sweep';
  }

  /** Notes that a caller was told this mtime, and may come back with it as a guard. */
  handOut(slug: string, mtime: number): void {
    const note = this.graph.get(slug)?.note;
    if (note?.mtime === mtime) this.mtimes.record(note);
  }

  newSeed(): Seed {
    return { random: randomBytes(8).toString('hex'), time: (this.options.now ?? Date.now)() };
  }

  /** The graph, with every save that finished before this call. Use it before the next `await`, or ask again. */
  read(): Promise<Graph> {
    return this.inTurn(async () => {
      await letEventsArrive();
      if (this.doubted.size > 0 || (this.watcher?.hasNews ?? true)) await this.catchUpAsReader();
      return this.graph;
    });
  }

  /** Throws what applying this Plan now would throw before it wrote anything. */
  check(plan: Plan): void {
    preflight(this.disk, this.roots.vault, plan);
  }

  /** Plans against the current files and applies the Plan, all under the lock. An error means that nothing was written. */
  write<P extends Proposal>(
    propose: (graph: Graph) => P,
    signal?: AbortSignal,
  ): Promise<{ proposal: P; changeId?: string; graph: Graph }> {
    return this.exclusively(() => {
      for (let attempt = 1; ; attempt++) {
        signal?.throwIfAborted();
        const proposal = propose(this.graph);
        try {
          return {
            proposal,
            changeId: proposal.plan.length > 0 ? this.commit(proposal) : undefined,
            graph: this.graph,
          };
        } catch (error) {
          // An editor takes no lock. If it saved just now, plan again; the caller's guards then see its save.
          if (!(error instanceof StaleFile) || attempt === PLANNING_ATTEMPTS || this.hasJournal())
            throw error;
          this.catchUp();
        }
      }
    });
  }

  /** Runs `work` while no other process reads or writes, on a graph that is up to date. */
  exclusively<T>(work: (graph: Graph) => T | Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      if (this.readOnly)
        throw new VaultError(
          'tool_error',
          'The vault is open read-only. Restart without --read-only or OATLAS_READ_ONLY.',
        );
      const release = await this.lock();
      try {
        this.recover();
        await letEventsArrive();
        this.catchUp();
        return await work(this.graph);
      } finally {
        release();
      }
    });
  }

  /** Calls `listener` after each change to the graph, whoever made it. Returns the way to stop. */
  subscribe(listener: (event: VaultEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async close(): Promise<void> {
    await this.watcher?.close();
    clearTimeout(this.timer);
    await this.queue;
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private warn(message: string): void {
    this.options.warn?.(message);
  }

  private readSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.read().catch((error: unknown) => this.warn(messageOf(error)));
    }, BACKGROUND_DELAY_MS).unref();
  }

  private async lock(): Promise<Release> {
    const { vault, config } = this.roots;
    requireVault(vault);
    try {
      return await lockForWriting(vault, () => prepareSidecar(vault, config.base === vault));
    } catch (error) {
      throw cannotWrite(`${SIDECAR}/lock`, error);
    }
  }

  private hasJournal(): boolean {
    return existsSync(sidecarPath(this.roots.vault, 'journal'));
  }

  /** Files are read only under the lock, so a reader never sees half of another process's Plan. */
  private async catchUpAsReader(mayRecover = !this.readOnly): Promise<void> {
    const hadLockFile = existsSync(sidecarPath(this.roots.vault, 'lock'));
    const release = await lockForReading(this.roots.vault);
    let isAbandoned: boolean;
    try {
      if (release) await letEventsArrive();
      isAbandoned = this.hasJournal();
      if (!isAbandoned || !mayRecover) this.catchUp();
      if (isAbandoned && !mayRecover) this.showOldBytes();
    } finally {
      release?.();
    }
    if (isAbandoned && mayRecover) {
      await this.recoverUnderLock().catch((error: unknown) => this.warn(messageOf(error)));
      return this.catchUpAsReader(false);
    }
    // The vault's first writer may have started while we read.
    if (!hadLockFile && existsSync(sidecarPath(this.roots.vault, 'lock')))
      return this.catchUpAsReader(mayRecover);
  }

  private async recoverUnderLock(): Promise<void> {
    const release = await this.lock();
    try {
      this.recover();
    } finally {
      release();
    }
  }

  private recover(): void {
    const rollback = recover(this.disk, this.roots.vault);
    if (!rollback) return;
    const { record, kept } = rollback;
    this.doubt(record.files);
    const exception = kept.length > 0 ? `, except in ${kept.join(', ')}, which changed since` : '';
    const summary = `Rolled back an interrupted ${record.tool}${exception}`;
    this.warn(`${summary}.`);
    this.afterwards(() =>
      logActivity(this.roots.vault, {
        at: new Date(this.newSeed().time).toISOString(),
        tool: 'recovery',
        summary,
      }),
    );
  }

  /** For a reader that cannot roll a dead writer's Plan back: the graph shows the files as they will be once someone does. */
  private showOldBytes(): void {
    let files: Plan;
    try {
      files = readJournal(this.disk, this.roots.vault)?.files ?? [];
    } catch (error) {
      return this.warn(messageOf(error));
    }
    const shown = files.flatMap(({ path, before, after }) => {
      const slug = slugOfPath(path);
      if (!slug || !holds(this.disk.read(resolve(this.roots.vault, path)), after)) return [];
      const origin = {
        slug,
        mtime: this.graph.get(slug)?.note.mtime ?? 0,
        vocabulary: this.graph.vocabulary,
      };
      return [[slug, before === null ? undefined : parseNote(before, origin)] as const];
    });
    this.graph.update(new Map(shown));
    this.doubt(files);
  }

  private doubt(plan: Plan): void {
    for (const { path } of plan) if (isNotePath(path)) this.doubted.add(path);
  }

  private catchUp(): void {
    const news = this.watcher?.take();
    const paths = new Set([...this.doubted, ...(news?.paths ?? [])]);
    this.mirror.distrust(paths);
    const refreshed = news && !news.needsSweep ? this.mirror.refresh(paths) : 'sweep';
    this.publish(refreshed === 'sweep' ? this.mirror.sweep() : refreshed);
    this.doubted.clear();
    if (refreshed === 'sweep') this.watcher?.follow(this.mirror.folders);
  }

  private publish(changes: Changes): void {
    const isNews = this.isLoaded && changes.size > 0;
    const listed = (note: Note | undefined): string | undefined => note?.kind && note.title;
    const listChanged =
      isNews && [...changes].some(([slug, note]) => listed(note) !== listed(this.graph.get(slug)?.note));
    const affected = this.graph.update(changes);
    this.isLoaded = true;
    if (isNews)
      for (const listener of this.listeners)
        listener({ changed: [...changes.keys()], affected, listChanged });
  }

  private commit({ plan, tool, agent, target, summary, why, undoes }: Proposal): string {
    const root = this.roots.vault;
    const seed = this.newSeed();
    const [changeId, at] = [nextChangeId(root, seed), new Date(seed.time).toISOString()];
    this.doubt(plan);
    applyPlan(this.disk, root, plan, { changeId, at, tool, summary, undoes });
    this.afterwards(() => this.catchUp());
    this.afterwards(() => logActivity(root, { at, tool, target, summary, agent, why, changeId }));
    this.afterwards(() => pruneHistory(root));
    return changeId;
  }

  /** For work that follows a commit. Its failure must not look like a failure of the write. */
  private afterwards(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.warn(messageOf(error));
    }
  }
}
