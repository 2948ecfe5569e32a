// Tells which paths may have changed since the last look, or that only a sweep can tell.
import { statfsSync } from 'node:fs';
import { basename } from 'node:path';
import type { FSWatcher } from 'chokidar';
import { isHiddenName } from '../model/slug.js';
import { isRecord } from '../model/values.js';
import { portableRelative } from './roots.js';

/** NFS, SMB, CIFS, SMB2, FUSE, 9p, Ceph, AFS and VirtualBox: a save on another machine raises no event here. */
const REMOTE_FILE_SYSTEMS = new Set([
  0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x65735546, 0x01021997, 0x00c36400, 0x5346414f, 0x786f4256,
]);

/** The kernel's queue holds 16,384 events and drops the rest without a word, so a burst well below that is suspect. */
const SUSPECT_BURST = 4096;
const RESTART_DELAY_MS = 50;

/** Only Linux on a local disk queues an event before the save returns. Elsewhere events lag, and serve as hints. */
export function eventsAreReliable(root: string): boolean {
  if (process.platform !== 'linux' || process.env.CHOKIDAR_USEPOLLING) return false;
  return !REMOTE_FILE_SYSTEMS.has(statfsSync(root).type >>> 0);
}

function sameSet(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  return a.size === b.size && [...a].every((each) => b.has(each));
}

/**
 * Watches exactly the folders that the last sweep found, and no files: a watch on a folder reports its files,
 * and chokidar would otherwise rescan the folder at each save. When the folders change, it starts again.
 */
export class Watcher {
  private state: 'outdated' | 'starting' | 'watching' | 'failed' | 'closed' = 'outdated';
  private folders: ReadonlySet<string> = new Set();
  private chokidar: FSWatcher | undefined;
  private timer: NodeJS.Timeout | undefined;
  private generation = 0;
  private paths = new Set<string>();
  private events = 0;
  private missedEvents = true;

  constructor(
    private readonly root: string,
    private readonly reliable: boolean,
    private readonly onNews: () => void,
  ) {}

  /** Whether events alone tell of every change. */
  get isExact(): boolean {
    return this.reliable && this.state === 'watching' && !this.missedEvents && this.events < SUSPECT_BURST;
  }

  get hasNews(): boolean {
    return !this.isExact || this.paths.size > 0;
  }

  take(): { paths: ReadonlySet<string>; needsSweep: boolean } {
    const news = { paths: this.paths, needsSweep: !this.isExact };
    this.paths = new Set();
    this.events = 0;
    this.missedEvents = false;
    return news;
  }

  follow(folders: ReadonlySet<string>): void {
    if (this.state === 'closed' || (this.state !== 'outdated' && sameSet(folders, this.folders))) return;
    this.state = 'starting';
    this.folders = folders;
    const generation = ++this.generation;
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => this.start(generation).catch(() => this.fail(generation)),
      RESTART_DELAY_MS,
    ).unref();
  }

  async close(): Promise<void> {
    this.state = 'closed';
    this.generation++;
    clearTimeout(this.timer);
    await this.chokidar?.close();
  }

  private async start(generation: number): Promise<void> {
    const [{ watch }] = await Promise.all([import('chokidar'), this.chokidar?.close()]);
    if (generation !== this.generation) return;
    const { root, folders } = this;
    const ignored = (path: string): boolean => !folders.has(portableRelative(root, path));
    this.chokidar = watch(root, {
      ignored,
      ignoreInitial: true,
      followSymlinks: false,
      persistent: false,
      atomic: false,
    })
      .on('raw', (event, name, details) => this.hear(event, name, details))
      .on('error', () => this.fail(generation))
      .on('ready', () => {
        if (generation !== this.generation || this.state !== 'starting') return;
        // Whatever was saved before now raised no event.
        this.state = 'watching';
        this.missedEvents = true;
        this.onNews();
      });
  }

  /** As when the system is out of watches. Sweeps still find everything. */
  private fail(generation: number): void {
    if (generation === this.generation) this.state = 'failed';
  }

  private hear(event: string, name: string | null, details: unknown): void {
    this.events++;
    const folder =
      isRecord(details) && typeof details.watchedPath === 'string' ? details.watchedPath : undefined;
    if (!name || folder === undefined) {
      this.missedEvents = true;
    } else {
      const path = portableRelative(this.root, `${folder}/${name}`);
      // A folder that is moved, removed or made anew loses its watch. Its own events come under its own name.
      const isAboutFolder = this.folders.has(path) || name === basename(folder);
      if (isAboutFolder && event === 'rename' && this.state !== 'closed') this.state = 'outdated';
      else if (isAboutFolder) this.missedEvents = true;
      else if (path.split('/').some(isHiddenName)) return;
      this.paths.add(path);
    }
    this.onNews();
  }
}
