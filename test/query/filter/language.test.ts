import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compileFilter } from '../../../src/query/filter/evaluate.js';
import { parseFilter } from '../../../src/query/filter/parse.js';
import { formatFilter } from '../../../src/query/filter/syntax.js';
import { graphOf, nodes, uid } from '../../support/notes.js';

const graph = graphOf(
  nodes({
    'domains/shop': 'title: The Shop\ncapabilities: [a]\n',
    'capabilities/a': [
      `uid: ${uid(9001)}\ntitle: Cart, A/B\ndomain: "[[shop]]"\ndepends_on: [b]\nStatus: Active\npriority: 10\ndue: 2026-01-31\npath: ./src/cart/\ntags: [ui/web, "#Money"]\nowner: { team: pay, lead: "[[Ann]]" }\nelements: [src/x.ts, e]\n`,
      'Text #inline and `a #code` and #123.\n\n```\n#fenced\n```\n',
    ],
    'capabilities/b':
      'domain: domains/shop\ndependencies: [c]\nstatus: draft\npriority: "9"\ndue: 2026-01-31T23:30:00-05:00\npath: src/(app)/[id]/page.tsx\ntags: ui, later\nreviews: [{ by: bo }, { by: cy }]\nbeta: true\n',
    'capabilities/c':
      'status: deprecated\npriority: 2.5\ndue: 2025/3/1\ndue date: 2020-01-01\na.b: flat\n상태: 완료\nelements: []\nnotes: " "\nrelates: [gone]\n',
    'elements/e': 'domain: shop\nrelates: [e]\ndue: 01/02/2026\n',
  }),
);

function found(filter, computed) {
  const matches = graph.concepts.filter(compileFilter(graph, parseFilter(filter), computed));
  return matches.map(({ slug }) => slug.split('/')[1]).join(' ');
}

test.each([
  ['kind=domain OR kind=capability AND NOT has(domain)', 'c shop'],
  ['(kind=domain or kind = CAPABILITY) and not has(domain) and not not slug!=c', 'shop'],
  ['domain="The Shop"', 'a b e'],
  ['title="cart, a/b"', 'a'],
  ['title=“The Shop” OR title=‘Cart, A/B’', 'a shop'],
  [`uid=${uid(9001)}`, 'a'],
  ['status=active', 'a'],
  ['status!=active', 'b c shop e'],
  ['status IN (draft, "Active")', 'a b'],
  ['kind=capability AND status not in(draft,active)', 'c'],
  ['beta=TRUE', 'b'],
  ['상태=완료', 'c'],
  ['"due date"<2021', 'c'],
  ['owner.team=pay AND OWNER.Lead=ann', 'a'],
  ['reviews.by=cy', 'b'],
  ['a.b=flat', 'c'],
  ['priority>9', 'a'],
  ['priority>=9', 'a b'],
  ['priority<9', 'c'],
  ['priority=2.50', 'c'],
  ['due<=2026-01-31', 'a c'],
  ['due>2026-01-31', 'b'],
  ['due=2026-02', 'b'],
  ['due>=2026', 'a b'],
  ['due<2026-02-01T04:30:01Z AND due>"2026-02-01 04:29"', 'b'],
  ['mtime<1971-01-01 AND kind=domain', 'shop'],
  ['path=src/cart', 'a'],
  ['path~src/*', 'a'],
  ['path~src/cart/**', 'a'],
  ['path~"src/(app)/[id]/*.{ts,tsx}"', 'b'],
  ['title~*a/b AND title~cart*', 'a'],
  ['slug!~capabilities/?', 'shop e'],
  ['#ui', 'a b'],
  ['#ui/web AND tag=money AND #inline', 'a'],
  ['#u OR #code OR #123 OR #fenced', ''],
  ['count(tags)=3', 'a'],
  ['has(elements)', 'a'],
  ['has(notes) OR has(constructor) OR has(__proto__)', ''],
  ['has(owner)', 'a'],
  ['count(elements)=2 OR count(reviews)>1', 'a b'],
  ['count(depends_on) IN (0)', 'c shop e'],
  ['depends_on=capabilities/b', 'a'],
  ['relates=gone', 'c'],
  ['elements~*.ts', 'a'],
  ['outgoing(depends_on, status=deprecated)', 'b'],
  ['reaches(depends_on, status=deprecated)', 'a b'],
  ['reached_from(depends_on, slug=a)', 'b c'],
  ['incoming(depends_on|elements)', 'b c e'],
  ['incoming(kind=domain)', 'a'],
  ['NOT outgoing()', 'c'],
  ['outgoing(*, outgoing(depends_on, NOT has(domain)))', 'a'],
  ['reaches(relates, slug=e)', 'e'],
  ['count(incoming(domain, kind=capability))=2', 'shop'],
])('%s finds "%s", and reads back from how it was understood', (filter, slugs) => {
  expect(found(filter)).toBe(slugs);
  expect(found(formatFilter(parseFilter(filter)))).toBe(slugs);
});

test('a bare value keeps its commas and signs', () => {
  expect(parseFilter('title=a,b<c~d').value.text).toBe('a,b<c~d');
});

test('computed keys work like frontmatter, and hide it', () => {
  const computed = {
    status: () => 'x',
    signals: ({ slug }) => (slug === 'elements/e' ? { flags: ['hot'], churn: 4 } : undefined),
  };
  expect(found('signals.flags=hot AND signals.churn>3 AND has(Signals)', computed)).toBe('e');
  expect(found('status=active', computed)).toBe('');
  expect(() => found('has(signal)', computed)).toThrow('Did you mean "signals"?');
});

describe('a faulty filter', () => {
  test.each([
    ['stauts=draft', 1, 'Did you mean "Status"?'],
    ['has(elemnts)', 5, 'Did you mean "elements"?'],
    ['reaches(owner.tem=pay)', 9, 'Did you mean "owner.team"?'],
    ['kind IN (domain, capabilty)', 18, 'Did you mean "capability"?'],
    ['outgoing(depend_on)', 10, 'Did you mean "depends_on"?'],
    ['reach(depends_on)', 6, 'Did you mean "reaches"?'],
    ['due>01/02/2026', 5, 'neither a number nor a date'],
    ['due>2026-02-30', 5, 'neither a number nor a date'],
    ['count(tags)=many', 13, 'A count is a number'],
    ['title="open', 7, 'never closed'],
    ['title=The Shop', 11, 'in quotes'],
    ['kind==domain', 6, 'The operators are'],
    ['has(due) && has(path)', 10, 'as words'],
    ['kind=domain AND', 16, 'Expected'],
    ['', 1, 'Expected'],
    ['('.repeat(4000), 65, 'deeper than 64'],
    [`title=${'x'.repeat(4091)}`, 1, 'over 4 KB'],
  ])('is refused with its column (case %#)', (filter, column, message) => {
    expect(() => found(filter)).toThrow(message);
    expect(() => found(filter)).toThrow(`column ${column}.`);
  });

  test('is not one whose key is quoted, or like no other', () => {
    expect(found('"stauts"=draft OR wavelength=3')).toBe('');
  });
});

test('64 levels of graph predicates take no more than 64 passes', () => {
  const names = ['a', 'b', 'c', 'd'];
  const dense = graphOf(
    nodes(Object.fromEntries(names.map((name) => [name, `relates: [${names.join()}]\n`]))),
  );
  let reads = 0;
  const filter = parseFilter(`${'outgoing('.repeat(64)}seen=-1${')'.repeat(64)}`);
  expect(dense.concepts.filter(compileFilter(dense, filter, { seen: () => ++reads }))).toEqual([]);
  expect(reads).toBe(4);
});

test('reaches and reached_from agree with a transitive closure', () => {
  const ids = [0, 1, 2, 3, 4, 5];
  const row = fc.record({ to: fc.subarray(ids, { maxLength: 2 }), marked: fc.boolean() });
  fc.assert(
    fc.property(fc.array(row, { minLength: 6, maxLength: 6 }), (rows) => {
      const specs = rows.map(({ to, marked }, i) => [
        `n${i}`,
        `marked: ${marked}\nrelates: [n0]\ndepends_on: [${to.map((j) => `n${j}`).join()}]\n`,
      ]);
      const random = graphOf(nodes(Object.fromEntries(specs)));
      const closure = rows.map(({ to }) => ids.map((j) => to.includes(j)));
      for (const k of ids)
        for (const i of ids) for (const j of ids) closure[i][j] ||= closure[i][k] && closure[k][j];
      const results = (name) =>
        random.concepts.map(compileFilter(random, parseFilter(`${name}(depends_on, marked=true)`)));
      expect(results('reaches')).toEqual(ids.map((i) => ids.some((j) => closure[i][j] && rows[j].marked)));
      expect(results('reached_from')).toEqual(
        ids.map((i) => ids.some((j) => closure[j][i] && rows[j].marked)),
      );
    }),
  );
});
