// Small vaults in which names collide as often as they can.
import fc from 'fast-check';
import { uid } from './notes.js';

export const SLUGS = ['a', 'x/a', 'y/a', 'x/b', 'y/B', 'x/c', 'caf\u00e9', 'cafe\u0301'];
const NAMES = [...SLUGS, 'b', 'B', 'c', 'A', 'Cart', 'cart', 'old', 'x/old', 'b.md', 'src/a.ts', 'none'];

const name = fc.constantFrom(...NAMES);
const names = fc.array(name, { maxLength: 3 }).map((list) => `[${list.join(', ')}]`);
const link = fc.oneof(
  name.map((each) => `[[${each}]]`),
  fc.constantFrom('[l](a.md)', '[l](../x/b.md)', '[l](x/c.md#top)', '`[[a]]`'),
);

const fields = fc.record(
  {
    uid: fc.integer({ min: 1, max: 12 }).map(uid),
    slug: name,
    title: name,
    aliases: names,
    former_slugs: names,
    merged_uids: fc.integer({ min: 1, max: 12 }).map((n) => `[${uid(n)}]`),
    path: fc.constantFrom('src', 'src/a.ts'),
    domain: name,
    relates: names,
    elements: names,
    broader: names,
    depends_on: names,
    relation_notes: fc.tuple(name, fc.constantFrom('one', 'two')).map(([key, why]) => `{ ${key}: ${why} }`),
  },
  { requiredKeys: [] },
);

export const anyNote = fc
  .tuple(
    fc.constantFrom('capability', 'capability', 'domain', 'element', undefined),
    fields,
    fc.array(link, { maxLength: 3 }),
  )
  .map(([kind, rest, links]) => {
    const lines = Object.entries({ ...(kind && { kind }), ...rest }).map(
      ([key, value]) => `${key}: ${String(value)}\n`,
    );
    return `---\n${lines.join('')}---\n\n${links.join(' ')}\n`;
  });

export const anyName = name;
