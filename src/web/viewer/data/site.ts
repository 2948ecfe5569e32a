// An exported site's data: plain files, each fetched when it is first needed.
import { toFailure } from '../../../model/errors.js';
import type { MapData, NoteView, SiteSources } from '../../shapes.js';
import { answerKey, SITE_FILES } from '../../site-files.js';
import type { Engine } from './engine.js';
import { Failure, fetchText, type Source, throwIfFailure } from './source.js';

const fetched = new Map<string, unknown>();

async function file<T>(path: string): Promise<T> {
  // Checked with the host each time, so that the files of two exports are not mixed.
  if (!fetched.has(path)) fetched.set(path, JSON.parse(await fetchText(path, { cache: 'no-cache' })));
  return fetched.get(path) as T;
}

let engine: Engine | undefined;

async function computed(tool: string, args: object): Promise<unknown> {
  const [{ Engine }, sources] = await Promise.all([
    import('./engine.js'),
    file<SiteSources>(SITE_FILES.sources),
  ]);
  engine ??= new Engine(sources);
  try {
    return engine.answer(tool, args);
  } catch (error) {
    return toFailure(error);
  }
}

export const site: Source = {
  host: () => Promise.resolve({ readOnly: true }),
  map: async () => JSON.stringify(await file(SITE_FILES.map)),
  async note(slug) {
    const place = (await file<MapData>(SITE_FILES.map)).notes.findIndex((row) => row.slug === slug);
    const views = place < 0 ? [] : await file<NoteView[]>(SITE_FILES.notes(place));
    const view = views.find((each) => each.slug === slug);
    if (!view) throw new Failure(`This site has no note “${slug}”. Search for its title.`, 'not_found');
    return view;
  },
  async call<Answer>(tool: string, args = {}) {
    const recorded = await file<Record<string, unknown>>(SITE_FILES.answers);
    const answer = recorded[answerKey(tool, args)] ?? (await computed(tool, args));
    throwIfFailure(answer);
    return answer as Answer;
  },
};
