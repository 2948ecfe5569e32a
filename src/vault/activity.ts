// activity.jsonl: one line for each write, in the format of Ontology Atlas.
import { appendFileSync, readFileSync, statSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { once } from '../model/values.js';
import { NO_SUCH_FILE, tolerating } from './disk.js';
import { sidecarPath } from './sidecar.js';

const LONGEST_LOG_BYTES = 4 * 1024 * 1024;

const entrySchema = once(() =>
  z.object({
    v: z.literal(1),
    at: z.string(),
    tool: z.string(),
    target: z.string().nullish(),
    summary: z.string().nullish(),
    agent: z.string().nullish(),
    why: z.string().nullish(),
    changeId: z.string().optional(),
  }),
);

export type Activity = z.infer<ReturnType<typeof entrySchema>>;

/** The caller holds the lock. Once the log is too long, its older half is dropped. */
export function logActivity(root: string, entry: Omit<Activity, 'v'>): void {
  const file = sidecarPath(root, 'activity');
  appendFileSync(file, `${JSON.stringify({ v: 1, ...entry, why: entry.why ?? null })}\n`);
  if (statSync(file).size <= LONGEST_LOG_BYTES) return;
  const text = readFileSync(file, 'utf8');
  writeFileAtomic.sync(file, text.slice(text.indexOf('\n', text.length / 2) + 1));
}

/** Newest first. A line that a crash cut short is passed over. */
export function readActivity(root: string): Activity[] {
  const text = tolerating(NO_SUCH_FILE, () => readFileSync(sidecarPath(root, 'activity'), 'utf8')) ?? '';
  return text
    .split('\n')
    .reverse()
    .flatMap((line) => {
      try {
        return entrySchema().parse(JSON.parse(line));
      } catch {
        return [];
      }
    });
}
