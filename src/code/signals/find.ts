// Holding one parsed file against the table.
import { shorten, unlessEmpty } from '../../model/values.js';
import type { Import, ParsedFile } from '../languages/language.js';
import { scriptCalls } from './script-calls.js';
import type { CallSite, Sighting } from './signal.js';
import { type Rule, RULES } from './table.js';
import { treeSitterCalls } from './tree-sitter-calls.js';

/** A few lines prove a signal. Every route is kept. */
const MOST_SIGHTINGS_PER_SIGNAL = 3;

function isBelow(name: string, library: string, separator: RegExp): boolean {
  return name === library || (name.startsWith(library) && separator.test(name.charAt(library.length)));
}

/** `from a import b` and `import a.*` may each stand for the library `a.b`. */
function importOf({ facts, language }: ParsedFile, libraries: readonly string[]): Import | undefined {
  const separator = language.endsWith('script') || language === 'go' ? /\// : /[.:]/;
  return facts.imports.find(({ spec, names = [], usage, form, inTest }) => {
    if (usage === 'type_only' || inTest || (form && form !== 'mention')) return false;
    const spellings = [spec, spec.replace(/^node:/, ''), ...names.map((name) => `${spec}.${name}`)];
    const folder = spec.endsWith('.*') ? spec.slice(0, -1) : undefined;
    return libraries.some(
      (library) =>
        spellings.some((name) => isBelow(name, library, separator)) ||
        (folder !== undefined && library.startsWith(folder) && /^[A-Z]/.test(library.slice(folder.length))),
    );
  });
}

/** Go's own router takes the method in the path: `GET /orders`. */
const PATH = /^(?:([A-Z]+) +)?(\/.*)$/s;
const METHOD = /(?:^|[.@_])(get|post|put|patch|delete|del|head|options)(?:Mapping)?$/i;

function matches({ callee, takesHandler }: Rule, site: CallSite): boolean {
  if (!callee?.test(site.callee)) return false;
  return !takesHandler || (site.argumentCount > 1 && PATH.test(site.text ?? ''));
}

function routeOf({ callee, text, argumentCount }: CallSite, prefix: string): string | undefined {
  const isBareDecorator = callee.startsWith('@') && argumentCount === 0;
  if (text === undefined && !isBareDecorator) return undefined;
  const [, stated, path = text ?? ''] = PATH.exec(text ?? '') ?? [];
  const method = stated ?? METHOD.exec(callee)?.[1]?.toUpperCase().replace(/^DEL$/, 'DELETE');
  const whole = `/${[prefix, path].filter(Boolean).join('/')}`.replace(/\/+/g, '/');
  return shorten(method ? `${method} ${whole}` : whole, 200);
}

function callSightings({ syntax, lineAt }: ParsedFile, rules: readonly Rule[]): Sighting[] {
  if (rules.length === 0) return [];
  const sites =
    'estree' in syntax ? scriptCalls(syntax.estree, lineAt) : treeSitterCalls(syntax.treeSitter, lineAt);
  let prefix = '';
  return sites
    .sort((a, b) => a.line - b.line)
    .flatMap((site) => {
      const signal = rules.find((rule) => matches(rule, site))?.signal;
      if (signal === 'HTTP_ROUTE' && site.isOnClass) prefix = site.text ?? '';
      const route = signal === 'HTTP_ROUTE' && !site.isOnClass ? routeOf(site, prefix) : undefined;
      return signal ? [{ signal, line: site.line, evidence: shorten(site.callee, 80), route }] : [];
    });
}

/** In line order. The syntax tree is walked only if the file's imports or words make some rule possible. */
export function findSightings(parsed: ParsedFile): readonly Sighting[] | undefined {
  const byImport: Sighting[] = [];
  const callRules: Rule[] = [];
  for (const rule of RULES[parsed.language]) {
    const { signal, needs, callee } = rule;
    const imported = needs instanceof RegExp ? undefined : importOf(parsed, needs);
    if (imported && !callee) byImport.push({ signal, line: imported.line, evidence: imported.spec });
    else if (imported || (needs instanceof RegExp && needs.test(parsed.text))) callRules.push(rule);
  }
  const counts = new Map<string, number>();
  const all = [...byImport, ...callSightings(parsed, callRules)].sort((a, b) => a.line - b.line);
  return unlessEmpty(
    all.filter(({ signal, route }) => {
      const count = (counts.get(signal) ?? 0) + 1;
      counts.set(signal, count);
      return route !== undefined || count <= MOST_SIGHTINGS_PER_SIGNAL;
    }),
  );
}
