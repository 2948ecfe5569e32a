// Where the viewer's data comes from: a running server, or the files of an exported site.
import { isRecord } from '../../../model/values.js';
import type { Caller } from '../../health.js';
import type { Host, NoteView } from '../../shapes.js';

export const isSite =
  document.querySelector('meta[name="ontovault-source"]')?.getAttribute('content') === 'site';

export interface Source {
  host(): Promise<Host>;
  /** As text, so that a map that has not changed is not laid out again. */
  map(): Promise<string>;
  note(slug: string): Promise<NoteView>;
  readonly call: Caller;
}

/** A tool's refusal, or `unreachable` or `unauthorized`. `details` are the other fields of its answer. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly code: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

const UNREACHABLE = isSite
  ? 'The site cannot be reached. Check your connection, and reload.'
  : 'The connection to the server is lost. Start “ontovault serve --http” again, and this page will catch up.';
const UNAUTHORIZED = 'The server has another token now. Open the link that it printed when it started.';

export async function fetchText(path: string, init?: RequestInit): Promise<string> {
  const lost = (): never => {
    throw new Failure(UNREACHABLE, 'unreachable');
  };
  const response = await fetch(path, init).catch(lost);
  if (response.status === 401) throw new Failure(UNAUTHORIZED, 'unauthorized');
  const text = await response.text().catch(lost);
  if (text.startsWith('{"ok":false')) throwIfFailure(JSON.parse(text));
  if (!response.ok) throw new Failure(`${path} answered ${response.status}. Reload the page.`, 'unreachable');
  return text;
}

export function throwIfFailure(answer: unknown): void {
  if (isRecord(answer) && answer.ok === false && 'error' in answer)
    throw new Failure(String(answer.error), String(answer.errorCode), answer);
}

export async function fetchJson<T>(path: string, init?: RequestInit): Promise<T> {
  return JSON.parse(await fetchText(path, init)) as T;
}

export const server: Source = {
  host: () => fetchJson('api/host'),
  map: () => fetchText('api/map'),
  note: (slug) => fetchJson(`api/note?${new URLSearchParams({ slug })}`),
  async call<Answer>(tool: string, args = {}) {
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(args),
    };
    return (await fetchJson<{ answer: Answer }>(`api/tools/${tool}`, init)).answer;
  },
};
