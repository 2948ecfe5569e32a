import { VaultError } from '../../model/errors.js';
import { unknownValue } from '../../model/nearest.js';
import { fold } from '../../model/slug.js';
import type { Graph } from '../../graph/graph.js';
import { type Concept, endOf } from '../../graph/vertex.js';
import { filterError } from './parse.js';
import type { Filter, Word } from './syntax.js';

export type Predicate = (concept: Concept) => boolean;

function sameText(value: string): (text: unknown) => boolean {
  const wanted = fold(value);
  return (text) => typeof text === 'string' && fold(text) === wanted;
}

/** Members of the domain that `name` stands for, however each of them spells it. */
export function inDomain(graph: Graph, name: string): Predicate {
  const matches = graph.resolve(name, 'nodes');
  const domains = matches.filter(({ note }) => note.kind === 'domain');
  const targets = new Set(domains.length > 0 ? domains : matches);
  const isName = sameText(name);
  return ({ out }) =>
    out.some(
      (edge) => edge.via === 'domain' && (edge.target ? targets.has(edge.target) : isName(endOf(edge))),
    );
}

export function ofKind(graph: Graph, name: string, valueName = 'kind'): Predicate {
  const kind = name.toLowerCase();
  // A kind that no table lists can still be asked for while notes use it, so that they can be found and mended.
  if (!graph.vocabulary.kind(kind) && !graph.concepts.some(({ note }) => note.kind === kind)) {
    graph.vocabulary.requireKind(name, valueName);
  }
  return ({ note }) => note.kind === kind;
}

const EQUALS: Record<string, (graph: Graph, value: string) => Predicate> = {
  kind: ofKind,
  domain: inDomain,
  slug: (graph, value) => {
    const matches = new Set(graph.resolve(value, 'nodes'));
    return (concept) => matches.has(concept);
  },
  title: (_, value) => {
    const matches = sameText(value);
    return ({ note }) => matches(note.title);
  },
  created_by: (_, value) => {
    const matches = sameText(value);
    return ({ note }) => matches(note.fields.created_by);
  },
};

/** Gives an error about a word the word's column. */
function at<T>(word: Word, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof VaultError ? filterError(word.offset, error.message, error.details) : error;
  }
}

function equals(graph: Graph, key: Word, value: Word): Predicate {
  const name = key.text.toLowerCase();
  const build = at(key, () => {
    const found = Object.hasOwn(EQUALS, name) && EQUALS[name];
    if (!found) throw unknownValue('key', key.text, Object.keys(EQUALS));
    return found;
  });
  return at(value, () => build(graph, value.text));
}

/** Checks the filter's keys and values, and returns the test. It holds until the graph next changes. */
export function compileFilter(graph: Graph, filter: Filter): Predicate {
  switch (filter.type) {
    case 'and':
    case 'or': {
      const tests = filter.operands.map((operand) => compileFilter(graph, operand));
      const quantifier = filter.type === 'and' ? 'every' : 'some';
      return (concept) => tests[quantifier]((test) => test(concept));
    }
    case 'not': {
      const test = compileFilter(graph, filter.operand);
      return (concept) => !test(concept);
    }
    case 'has': {
      const { key } = at(filter.key, () => graph.vocabulary.requireRelation(filter.key.text, 'has key'));
      return ({ out }) => out.some(({ via }) => via === key);
    }
    case 'compare': {
      const test = equals(graph, filter.key, filter.value);
      return filter.operator === '=' ? test : (concept) => !test(concept);
    }
  }
}
