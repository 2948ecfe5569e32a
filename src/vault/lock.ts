// An operating-system lock on the vault. All processes share it, and it is freed when its holder dies.
import { closeSync, fstatSync, openSync, statSync } from 'node:fs';
import { NO_SUCH_FILE, tolerating } from './disk.js';
import { sidecarPath } from './sidecar.js';

export type Release = () => void;

async function hold(fd: number, path: string, shared: boolean): Promise<boolean> {
  const { tryLock, waitForLock } = await import('fs-native-extensions');
  if (!tryLock(fd, { shared })) await waitForLock(fd, { shared });
  // If the file was deleted while we waited, as `git clean` may do, others now lock a different one.
  return fstatSync(fd).ino === statSync(path, { throwIfNoEntry: false })?.ino;
}

async function acquire(
  path: string,
  shared: boolean,
  open: () => number | undefined,
): Promise<Release | undefined> {
  for (let fd = open(); fd !== undefined; fd = open()) {
    const held = fd;
    let isHeld = false;
    try {
      isHeld = await hold(held, path, shared);
    } finally {
      if (!isHeld) closeSync(held);
    }
    if (isHeld) return () => closeSync(held);
  }
  return undefined;
}

/** Waits until no other process reads or writes. `prepare` makes the folder that the lock file is in. */
export async function lockForWriting(root: string, prepare: () => void): Promise<Release> {
  const path = sidecarPath(root, 'lock');
  const open = (): number => {
    prepare();
    return openSync(path, 'a');
  };
  return (await acquire(path, false, open)) as Release;
}

/** Waits until no process writes. Reading creates no file, so there is no lock to take before the first write. */
export function lockForReading(root: string): Promise<Release | undefined> {
  const path = sidecarPath(root, 'lock');
  return acquire(path, true, () => tolerating([...NO_SUCH_FILE, 'EACCES'], () => openSync(path, 'r')));
}

/** Whether no process is writing just now. It takes no turn in the queue, and creates no file. */
export async function isLockFree(root: string): Promise<boolean> {
  const fd = tolerating(NO_SUCH_FILE, () => openSync(sidecarPath(root, 'lock'), 'r'));
  if (fd === undefined) return true;
  try {
    return (await import('fs-native-extensions')).tryLock(fd, { shared: true });
  } finally {
    closeSync(fd);
  }
}
