// Each format is read back by a parser that had no part in writing it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { flowchart } from '@mermaid-js/diagram-flowchart';
import mermaid from '@mermaid-js/mermaid-base';
import { JSONCanvas } from '@trbn/jsoncanvas';
import ttl from '@frogcat/ttl2jsonld';
import jsonld from 'jsonld';
import { markdownToMdast } from 'satteri';
import { SaxesParser } from 'saxes';
import { describe, expect, test } from 'vitest';
import { cli } from '../../support/cli.js';
import { nodes, uid } from '../../support/notes.js';
import { readFiles, tempFolder } from '../../support/vault.js';

await mermaid.registerPlugins([flowchart]);

const TITLES = [
  'Say "hi" \\ \'there\' """',
  '<script>alert(1)</script> &amp; ]]> <br>',
  '"] --> x["y"]; click n0 href "x" %% #35;',
  '`code` **bold** _it_ [[link]] [a](b) #tag $$x$$ ==m== ~~s~~',
  '1. end direction TB fa:fa-user ﬂ°°60¶ß',
  '@id _:b <urn:x> . 회원 😀 #',
];
const odd = (i) => `elements/odd (${i}) 100%é`;
const FILES = nodes({
  'domains/shop': `uid: ${uid(7001)}\ntitle: Shop\n`,
  'capabilities/cart': `uid: ${uid(7002)}\ntitle: Cart\ndomain: shop\ndisplay_ko: 장바구니\naliases: [Basket]\ndescription: "two\\r\\nlines"\npriority: 2\nshare: 0.5\nbeta: true\nlabel: own\n"a <key>": { x: 1 }\ntags: [ui, web]\nelements: [src/cart.ts]\ndepends_on: [pay]\nrelation_notes: { pay: 'needs <money> & "more"' }\n`,
  'capabilities/pay': 'uid:\ntitle: Pay\ndomain: shop\nrelates: [gone]\n',
  ...Object.fromEntries(
    TITLES.map((title, i) => [
      odd(i),
      `uid: ${uid(7003)}\ntitle: ${JSON.stringify(title)}\nrelates: [cart]\n`,
    ]),
  ),
});
const ALL_TITLES = ['Cart', 'Pay', 'Shop', ...TITLES];
const ALL_EDGES = [
  'Cart depends_on Pay',
  'Cart domain Shop',
  'Pay domain Shop',
  ...TITLES.map((title) => `${title} relates Cart`),
];

async function exported(args, files = FILES) {
  const { code, out, err } = await cli(tempFolder(files), ['export', ...args]);
  expect(code, err).toBe(0);
  return out;
}

/** Every element of a document that must be well-formed, in reading order. */
function elementsOf(xml) {
  const [all, open, parser] = [[], [], new SaxesParser()];
  parser.on('opentag', ({ name, attributes }) => {
    const element = { name, attributes, text: '', children: [] };
    open.at(-1)?.children.push(element);
    open.push(element);
    all.push(element);
  });
  parser.on('text', (text) => open.forEach((element) => (element.text += text)));
  parser.on('closetag', () => open.pop());
  parser.write(xml).close();
  return all;
}

const LABEL = 'http://www.w3.org/2000/01/rdf-schema#label';
const RELATION = 'urn:ontovault:relation:';

async function readRdf(document) {
  const quads = await jsonld.toRDF(document, { safe: true });
  const titles = new Map(
    quads
      .filter(({ predicate }) => predicate.value === LABEL)
      .map(({ subject, object }) => [subject.value, object.value]),
  );
  const edges = quads
    .filter(({ predicate }) => predicate.value.startsWith(RELATION))
    .map(({ subject, predicate, object }) => [
      titles.get(subject.value),
      predicate.value.slice(RELATION.length),
      titles.get(object.value),
    ]);
  return { titles: [...titles.values()], edges };
}

function readGraphMl(text) {
  const all = elementsOf(text);
  const named = (name) => all.filter((element) => element.name === name);
  const keys = new Map(named('key').map(({ attributes }) => [attributes.id, attributes['attr.name']]));
  const dataOf = ({ children }) =>
    Object.fromEntries(children.map(({ attributes, text }) => [keys.get(attributes.key), text]));
  const titles = new Map(named('node').map((node) => [node.attributes.id, dataOf(node).label]));
  const edges = named('edge').map((edge) => [
    titles.get(edge.attributes.source),
    dataOf(edge).label,
    titles.get(edge.attributes.target),
  ]);
  return { titles: [...titles.values()], edges, data: [...named('node'), ...named('edge')].map(dataOf) };
}

/** What Mermaid draws. A long label is wrapped, so its spaces are not compared. */
async function readMermaid(text) {
  const drawn = elementsOf((await mermaid.render('diagram', text)).svg);
  const ofClass = (name) => drawn.filter(({ attributes }) => attributes.class?.split(' ').includes(name));
  const titles = new Map(ofClass('node').map(({ attributes, text }) => [attributes['data-id'], text]));
  const edges = ofClass('edgeLabel').map(({ attributes, text }) => {
    const [, from, to] = attributes['data-id'].split('_');
    return [titles.get(from), text, titles.get(to)];
  });
  return { titles: [...titles.values()], edges };
}

function readCanvas(text) {
  const canvas = JSONCanvas.fromString(text);
  const titleOf = ({ text: markdown }) => {
    const [heading] = markdownToMdast(markdown).children;
    expect(heading.children.map(({ type }) => type)).toEqual(['text']);
    return heading.children[0].value;
  };
  return {
    titles: canvas
      .getNodes()
      .filter(({ type }) => type === 'text')
      .map(titleOf),
    edges: canvas
      .getEdges()
      .map(({ fromNode, label, toNode }) => [
        titleOf(canvas.getNode(fromNode)),
        label,
        titleOf(canvas.getNode(toNode)),
      ]),
  };
}

describe.each([
  ['jsonld', (text) => readRdf(JSON.parse(text))],
  ['turtle', (text) => readRdf(ttl.parse(text))],
  ['graphml', readGraphMl],
  ['mermaid', readMermaid],
  ['canvas', readCanvas],
])('%s', (format, read) => {
  const comparable = (texts) =>
    texts.map((text) => (format === 'mermaid' ? text.replaceAll(' ', '') : text)).sort();
  async function expectGraph(args, titles, edges) {
    const graph = await read(await exported([format, ...args]));
    expect(comparable(graph.titles)).toEqual(comparable(titles));
    expect(comparable(graph.edges.map((edge) => edge.join(' ')))).toEqual(comparable(edges));
  }

  test('holds every node and relation, and titles stay text', async () => {
    await expectGraph([], ALL_TITLES, ALL_EDGES);
  });

  test('holds only what the filter and the relations select', async () => {
    await expectGraph(['--filter', 'kind=capability'], ['Cart', 'Pay'], ['Cart depends_on Pay']);
    await expectGraph(
      ['--filter', 'kind!=element', '--relations', 'domain'],
      ['Cart', 'Pay', 'Shop'],
      ['Cart domain Shop', 'Pay domain Shop'],
    );
    await expectGraph(['--filter', 'kind=document'], [], []);
  });
});

test('JSON-LD and Turtle say the same, with typed values, languages and reasons', async () => {
  const canonical = (document) => jsonld.canonize(document, { format: 'application/n-quads' });
  const quads = await canonical(JSON.parse(await exported(['jsonld'])));
  expect(await canonical(ttl.parse(await exported(['ttl'])))).toBe(quads);
  for (const part of [
    `<urn:uuid:${uid(7002)}> <urn:ontovault:relation:depends_on> <urn:ontovault:node:capabilities/pay>`,
    '#type> <urn:ontovault:kind:capability>',
    '#prefLabel> "장바구니"@ko',
    '#altLabel> "Basket"',
    '#comment> "two\\r\\nlines"',
    '#comment> "needs <money> & \\"more\\""',
    'field:priority> "2"^^<http://www.w3.org/2001/XMLSchema#integer>',
    'field:a%20%3Ckey%3E> "{\\"x\\":1}"',
  ])
    expect(quads).toContain(part);
  expect(await exported(['turtle', '--base', 'https://example.org/o'])).toContain(
    '<https://example.org/o/elements/odd%20(0)%20100%25%C3%A9>',
  );
});

test('GraphML has typed attributes, and stays well-formed with characters that XML lacks', async () => {
  const text = await exported(['graphml'], { ...FILES, ...nodes({ z: 'title: "a\\x01b\\ud800"\n' }) });
  const { data, titles } = readGraphMl(text);
  expect(data[0]).toMatchObject({
    slug: 'capabilities/cart',
    'field.label': 'own',
    description: 'two\r\nlines',
    tags: '["ui","web"]',
    'a <key>': '{"x":1}',
  });
  expect(data).toContainEqual({ label: 'depends_on', rationale: 'needs <money> & "more"' });
  expect(titles).toContain('a\uFFFDb\uFFFD');
  for (const [name, type] of [
    ['priority', 'long'],
    ['share', 'double'],
    ['beta', 'boolean'],
  ])
    expect(text).toContain(`attr.name="${name}" attr.type="${type}"`);
});

test("a canvas's cards link to their notes, never overlap, and lie in their domain's group", async () => {
  const { nodes: boxes, edges } = JSON.parse(await exported(['canvas']));
  const overlap = (a, b) =>
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  const cards = boxes.filter(({ type }) => type === 'text');
  const pathOf = ({ text }) => decodeURIComponent(markdownToMdast(text).children[1].children[0].url);
  expect(cards.map(pathOf).sort()).toEqual(Object.keys(FILES).sort());
  for (const card of cards) expect(cards.filter((other) => overlap(card, other))).toEqual([card]);
  const group = boxes.find(({ label }) => label === 'Shop');
  expect(cards.filter((card) => overlap(card, group)).map(pathOf)).toEqual([
    'domains/shop.md',
    'capabilities/cart.md',
    'capabilities/pay.md',
  ]);
  expect(new Set([...boxes, ...edges].map(({ id }) => id)).size).toBe(boxes.length + edges.length);
});

describe('the command', () => {
  test('takes the format from the file name, and says what it left out', async () => {
    const root = tempFolder(FILES);
    expect(await cli(root, ['export', '-o', 'out/graph.mmd'])).toEqual({
      code: 0,
      out: `Wrote ${join('out', 'graph.mmd')}: 9 nodes, 9 edges\n`,
      err: 'ontovault: Left out 2 relations to a source path or to no node.\n',
    });
    expect(readFileSync(join(root, 'out/graph.mmd'), 'utf8')).toBe(await exported(['--format', 'mermaid']));
  });

  test('warns of a diagram that is too large to be shown', async () => {
    const root = tempFolder(nodes({ a: `title: ${'x'.repeat(50_000)}\n` }));
    expect((await cli(root, ['export', 'mermaid'])).err).toContain('Most viewers refuse');
  });

  test.each([
    [[], 'Name a format'],
    [['turtel'], 'Did you mean "turtle"?'],
    [['mermaid', '-o', 'domains/shop.md'], 'never replaces a note'],
    [['-o', 'a.ttl', '--read-only'], 'read-only'],
    [['-o', 'a.ttl', '--filter', 'knid=domain'], 'Did you mean "kind"?'],
    [['-o', 'a.ttl', '--relations', 'depend'], 'Did you mean "depends_on"?'],
    [['-o', 'a.ttl', '--base', 'http://a/> <b'], 'must be an IRI'],
    [['canvas', '--base', 'urn:a:'], 'jsonld and turtle only'],
  ])('refuses %j and writes nothing', async (args, message) => {
    const root = tempFolder(FILES);
    const { code, out, err } = await cli(root, ['export', ...args]);
    expect([code > 0, out]).toEqual([true, '']);
    expect(err).toContain(message);
    expect(readFiles(root)).toEqual(FILES);
  });
});
