import { describe, expect, test } from 'vitest';
import { ontologyOf, SHOP, slugs } from './support.js';

const [CART, CHARGE, CHECKOUT, REFUND] = ['cart', 'charge', 'checkout', 'refund'].map(
  (tail) => `capabilities/${tail}`,
);
const [ORDERS, PAYMENTS] = ['domains/orders', 'domains/payments'];
const LOOPED = { ...SHOP, [CART]: `${SHOP[CART]}dependencies: [${REFUND}]\n` };

describe('around one node', () => {
  test('neighbors and node_profile give the edges each way', async () => {
    const { ask } = ontologyOf(SHOP);
    const around = await ask('neighbors', { slug: 'checkout', types: ['depends_on'] });
    expect([around.center, around.total, slugs(around.nodes)]).toEqual([CHECKOUT, 3, [CART, CHARGE, REFUND]]);
    expect(around.edges[1]).toMatchObject({
      direction: 'outgoing',
      to: CHARGE,
      rationale: 'Takes the money',
    });
    expect(await ask('node_profile', { slug: 'Shopping cart' })).toMatchObject({
      aliases: [CART, 'cart'],
      degree: { in: 2, out: 3, total: 5 },
      edges: { outgoing: { byRelation: { domain: 1, elements: 2 } } },
      containment: {
        parents: { rows: [{ slug: ORDERS }] },
        children: { rows: [{ slug: 'elements/session' }] },
      },
      lineage: { ancestors: { rows: [{ slug: ORDERS }, { slug: 'shop', distance: 2 }] } },
    });
  });

  test('the pages of a subgraph hold each node and edge once', async () => {
    const { ask } = ontologyOf(SHOP);
    const whole = await ask('subgraph', { seed: 'checkout' });
    const pages = await Promise.all(
      [0, 3, 6].map((offset) => ask('subgraph', { slug: 'checkout', limit: 3, offset })),
    );
    expect([whole.totalNodes, whole.totalEdges, whole.edges.length]).toEqual([9, 14, 14]);
    expect(pages.flatMap(({ nodes }) => nodes)).toEqual(whole.nodes);
    expect(pages.flatMap(({ edges }) => edges)).toEqual(whole.edges);
  });

  test("builder_context's guards pass once", async () => {
    const { ask, call, fail } = ontologyOf(SHOP);
    const { nodes, agentHandoff } = await ask('builder_context', { slug: 'cart' });
    const { tool, args } = agentHandoff.write;
    expect(nodes[0].expected_mtime).toBe(args.expected_mtime);
    expect((await call(tool, { ...args, body: 'One.' })).changed).toBe(true);
    expect((await fail(tool, { ...args, body: 'Two.' })).errorCode).toBe('vault_conflict');
  });

  test('impact and blast_radius follow only dependencies, and say where they stop', async () => {
    const { ask } = ontologyOf(SHOP);
    const impact = await ask('impact', { slug: 'charge' });
    expect(impact.nodes).toMatchObject([
      { slug: CHECKOUT, distance: 1 },
      { slug: REFUND, distance: 2 },
    ]);
    expect(impact.edges[0]).toMatchObject({ from: CHECKOUT, traversedFrom: CHARGE, traversedTo: CHECKOUT });
    expect(impact.qualification).toMatchObject({ edgesWithoutRationale: 1, continuesPastDepth: false });
    expect(await ask('blast_radius', { slug: 'charge', depth: 1 })).toMatchObject({
      risk: 'medium',
      qualification: { continuesPastDepth: true },
      summary: { affectedNodes: 1, affectedEdges: 1, affectedDomains: 1, crossDomainEdges: 1 },
      byDomain: { [ORDERS]: 1 },
    });
    expect((await ask('blast_radius', { slug: 'cart', depth: 1 })).risk).toBe('low');
    expect((await ask('blast_radius', { slug: 'refund' })).risk).toBe('unknown');
  });

  test('reachability, pattern_walk and lineage', async () => {
    const { ask } = ontologyOf(SHOP);
    const reached = await ask('reachability', { slug: 'refund', types: ['dependencies'] });
    expect(reached.layers.map((layer) => layer.slugs)).toEqual([[CHECKOUT], [CART, CHARGE]]);
    expect(slugs(reached.terminalNodes)).toEqual([CART, CHARGE]);
    const walked = await ask('pattern_walk', {
      slug: 'shop',
      pattern: ['domains', 'capabilities', 'elements'],
    });
    expect(walked.paths.rows.map(({ hops }) => hops)).toEqual([['shop', ORDERS, CART, 'elements/session']]);
    const { ancestors, descendants } = await ask('lineage', { slug: 'charge' });
    expect([slugs(ancestors.rows), slugs(descendants.rows)]).toEqual([
      [PAYMENTS, 'shop'],
      ['elements/gateway'],
    ]);
  });

  test('similar_nodes finds the duplicate of a node to be, in Korean too, and not its mere siblings', async () => {
    const { ask, refuse } = ontologyOf({ ...SHOP, 'capabilities/x': 'title: 주문 취소\n' });
    const found = async (args) => (await ask('similar_nodes', args)).matches.map(({ node }) => node.slug);
    expect(await found({ title: 'Carts, shopping', kind: 'capability', domain: 'orders' })).toEqual([CART]);
    expect(await found({ title: '주문취소' })).toEqual(['capabilities/x']);
    expect((await ask('similar_nodes', { slug: 'cart' })).matches[0]).toMatchObject({
      sharedNeighbors: [CHECKOUT],
    });
    expect((await refuse('similar_nodes')).errorCode).toBe('invalid_arguments');
  });
});

describe('between two nodes', () => {
  test('paths honour direction, and a search says when its budget ran out', async () => {
    const { ask } = ontologyOf(SHOP);
    const ends = { from: 'cart', to: 'refund' };
    expect((await ask('path', { ...ends, direction: 'undirected' })).hops).toEqual([CART, CHECKOUT, REFUND]);
    expect((await ask('path', { ...ends, direction: 'outgoing' })).found).toBe(false);
    expect(await ask('all_paths', { ...ends, maxHops: 3 })).toMatchObject({
      byLength: { 2: 1, 3: 1 },
      totalPaths: 2,
      exhaustive: true,
    });
    expect(await ask('all_paths', { ...ends, searchBudget: 2 })).toMatchObject({
      shortestHopCount: 2,
      totalPathsExact: false,
      truncatedByBudget: true,
      evidence: { status: 'partial' },
    });
  });

  test('explain_relation', async () => {
    const { ask } = ontologyOf(SHOP);
    const explain = (from, to) => ask('explain_relation', { from, to });
    expect(await explain('charge', 'checkout')).toMatchObject({
      verdict: 'direct',
      domains: { sameDomain: false },
    });
    expect(await explain('cart', 'charge')).toMatchObject({
      verdict: 'path',
      commonNeighbors: { rows: [{ slug: CHECKOUT }] },
    });
    expect((await explain('cart', 'policy')).verdict).toBe('unrelated_within_hops');
  });

  test.each([
    ['checkout', 'depends_on', 'cart', 'skip_existing'],
    ['orders', 'capabilities', 'checkout', 'skip_existing'],
    ['cart', 'domain', 'payments', 'do_not_add'],
    ['cart', 'depends_on', 'refund', 'review_cycle'],
    ['session', 'contains', 'shop', 'review_cycle'],
    ['cart', 'relates', 'charge', 'review_new_schema'],
    ['refund', 'depends_on', 'charge', 'safe_to_add'],
  ])('relation_check of %s %s %s says %s', async (from, type, to, decision) => {
    const { recommendation, proposedAction } = await ontologyOf(SHOP).ask('relation_check', {
      from,
      type,
      to,
    });
    expect(recommendation.decision).toBe(decision);
    expect(proposedAction === null).toBe(['skip_existing', 'do_not_add'].includes(decision));
  });
});

describe('projects and domains', () => {
  test('the tree shows an element once, under its capability', async () => {
    const { ask } = ontologyOf(SHOP);
    const shape = ({ slug, children }) => (children.length > 0 ? { [slug]: children.map(shape) } : slug);
    expect((await ask('containment_tree')).roots.map(shape)).toEqual([
      {
        shop: [
          { [ORDERS]: [{ [CART]: ['elements/session'] }, CHECKOUT] },
          { [PAYMENTS]: [{ [CHARGE]: ['elements/gateway'] }, REFUND] },
        ],
      },
    ]);
    expect(await ask('containment_tree', { includeOrphans: true, limit: 3 })).toMatchObject({
      limited: true,
      roots: [{ slug: 'shop', moreChildren: 1 }, { slug: 'documents/policy' }],
    });
    expect((await ask('containment_tree', { slug: 'cart' })).emittedNodes).toBe(2);
  });

  test('a node belongs to the domain that it names, or else to that of its parent', async () => {
    const { ask } = ontologyOf({ ...SHOP, 'elements/session': '' });
    expect(await ask('domain_profile', { domain: 'orders' })).toMatchObject({
      capabilities: { total: 2 },
      elements: { rows: [{ slug: 'elements/session' }] },
      summary: { nodes: 3, internalEdges: 5, boundaryEdges: 3, externalEdges: 1 },
    });
    const map = await ask('project_map', { itemLimit: 1 });
    expect(map.domains[0]).toMatchObject({ capabilities: { total: 2, limited: true, rows: [CART] } });
    expect((await ask('project_scope')).byKind).toEqual({ project: 1, domain: 2, capability: 4, element: 2 });
    expect((await ask('domain_matrix', { project: 'shop' })).connections.rows).toMatchObject([
      { from: ORDERS, to: PAYMENTS, count: 1 },
      { from: PAYMENTS, to: ORDERS, count: 1 },
    ]);
  });

  test('a project must be named when there are several, and must be one', async () => {
    const { ask, refuse } = ontologyOf({ ...SHOP, other: '' });
    expect((await refuse('project_map')).allowedValues).toEqual(['other', 'shop']);
    expect((await refuse('project_scope', { project: 'cart' })).error).toContain('not project');
    expect(await ask('agent_brief')).toMatchObject({ projectSlug: null, projects: { total: 2 } });
    expect((await ontologyOf({}).refuse('project_map')).errorCode).toBe('not_found');
  });
});

describe('the whole graph', () => {
  test('counts and matches', async () => {
    const { ask, refuse } = ontologyOf(SHOP);
    expect((await ask('overview')).byRelation).toEqual({
      capabilities: 1,
      dependencies: 3,
      domain: 6,
      domains: 2,
      elements: 3,
    });
    expect((await ask('facets')).edges.byResolution).toEqual({ resolved: 14, external: 1, unresolved: 0 });
    expect((await ask('schema')).patterns[0]).toMatchObject({
      fromKind: 'capability',
      relation: 'domain',
      toKind: 'domain',
      count: 4,
    });
    const matching = async (args) => slugs((await ask('match_nodes', args)).nodes);
    expect(await matching({ domain: 'payments', kind: 'capability' })).toEqual([CHARGE, REFUND]);
    expect(await matching({ hasIncoming: false, sort: 'slug' })).toEqual([
      REFUND,
      'documents/policy',
      'shop',
    ]);
    expect(await matching({ slugContains: 'CH', minOutDegree: 3 })).toEqual([CHECKOUT]);
    const edges = async (args) => (await ask('match_edges', args)).edges.map(({ to }) => to);
    expect(await edges({ from: 'cart', type: 'elements' })).toEqual(['elements/session']);
    expect(await edges({ from: 'cart', type: 'elements', includeExternal: true })).toHaveLength(2);
    expect(await edges({ toKind: 'external' })).toEqual(['src/cart.ts']);
    expect((await refuse('match_edges', { toKind: 'elemnt' })).suggestion).toBe('element');
  });

  test('rankings and groups', async () => {
    const { ask } = ontologyOf(SHOP);
    const { rankings } = await ask('centrality', { types: ['depends_on'] });
    expect([slugs(rankings.bridges), rankings.hubs[0].slug]).toEqual([[CHECKOUT], CHECKOUT]);
    const { communities, summary } = await ask('communities');
    expect(communities.find(({ nodes }) => nodes.includes(CHARGE)).nodes).toContain('elements/gateway');
    expect(summary.singletonCount).toBe(1);
    expect(await ask('components')).toMatchObject({ totalComponents: 2, largestSize: 9, singletonCount: 1 });
  });

  test('order, cycles and health follow an edit that closes a cycle', async () => {
    const { ask, call } = ontologyOf(SHOP);
    expect(slugs((await ask('topological_order')).order)).toEqual([CART, CHARGE, CHECKOUT, REFUND]);
    expect((await ask('topological_order', { includeIsolated: true })).totalNodes).toBe(10);
    expect((await ask('health')).status).toBe('healthy');
    expect((await ask('agent_brief')).readiness.status).toBe('ready');

    await call('add_relation', { from: 'cart', to: 'refund', type: 'depends_on', why: 'A loop' });
    const order = await ask('topological_order');
    expect([order.acyclic, slugs(order.order), slugs(order.blocked)]).toEqual([
      false,
      [CHARGE],
      [CART, CHECKOUT, REFUND],
    ]);
    expect((await ask('cycles')).cycles).toMatchObject([{ nodes: [CART, REFUND, CHECKOUT, CART] }]);
    expect((await ask('health')).checks).toContainEqual(
      expect.objectContaining({ id: 'dependency_cycles', status: 'fail' }),
    );
    expect((await ask('health', { dependencyTypes: ['relates'] })).status).toBe('healthy');
    expect((await ask('agent_brief')).readiness.status).toBe('needs_attention');
    expect((await ask('workspace_brief')).nextActions[0].kind).toBe('break_dependency_cycle');
  });

  test('a cycle longer than maxHops is not taken for none', async () => {
    expect(await ontologyOf(LOOPED).ask('cycles', { maxHops: 2 })).toMatchObject({
      totalCycles: 0,
      acyclic: false,
      cyclicGroups: { rows: [{ size: 3 }] },
    });
  });
});
