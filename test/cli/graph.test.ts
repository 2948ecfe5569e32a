import { expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { ontologyOf, SHOP } from '../tools/ontology/support.js';

test('tree draws containment', async () => {
  const { root } = ontologyOf(SHOP);
  expect((await cli(root, ['tree'])).out).toBe(`shop  Shop
├─ domains/orders  Orders
│  ├─ capabilities/cart  Shopping cart
│  │  └─ elements/session  Session
│  └─ capabilities/checkout  Checkout
└─ domains/payments  Payments
   ├─ capabilities/charge  Charge
   │  └─ elements/gateway  Gateway
   └─ capabilities/refund  Refund
9 of 10 nodes. --depth and --orphans show more.
`);
  expect((await cli(root, ['tree', 'orders', '--depth', '1'])).out).toContain('Shopping cart (+1)');
  const { nodes } = JSON.parse((await cli(root, ['tree', '--orphans', '--json'])).out);
  expect([nodes.length, nodes[1]]).toMatchObject([
    10,
    { slug: 'domains/orders', parent: 'shop', distance: 1 },
  ]);
  expect(await cli(root, ['tree', 'order'])).toMatchObject({
    code: 1,
    err: expect.stringContaining('domains/orders'),
  });
});

test('tree shows nodes that contain each other once, with a warning', async () => {
  const { root } = ontologyOf({ a: 'title: A\ncontains: [b]\n', b: 'title: B\ncontains: [a]\n' });
  expect((await cli(root, ['tree'])).out).toBe(
    'a  A\n└─ b  B\nwarning: These contain each other: "a", "b"\n2 nodes\n',
  );
});

test('health exits with 1 on a failed check, and on a warning only when strict', async () => {
  const warned = ontologyOf({ ...SHOP, 'documents/policy': 'describes: [gone]\n' }).root;
  expect(await cli(warned, ['health'])).toMatchObject({
    code: 0,
    out: expect.stringMatching(/warn {2}1 unresolved reference +ontovault validate/),
  });
  expect((await cli(warned, ['health', '--strict'])).code).toBe(1);
  const looped = ontologyOf({ a: 'dependencies: [b]\n', b: 'dependencies: [a]\n' }).root;
  expect(await cli(looped, ['health'])).toMatchObject({
    code: 1,
    out: expect.stringContaining('cycle: a → b → a'),
  });
});
