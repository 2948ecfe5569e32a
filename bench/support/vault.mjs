// Seeded vaults for benchmarks: notes of about 1.2 KB, three edges each, and a few hubs.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export function seededRandom(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const scratchFolders = [];
process.on('exit', () =>
  scratchFolders.forEach((folder) => rmSync(folder, { recursive: true, force: true })),
);

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'ontovault-bench-')));
  scratchFolders.push(folder);
  return folder;
}

let written = 0;

export function writeNode(root, slug, fields, body = 'Text.\n') {
  const uid = `00000000-0000-4000-8000-${String(++written).padStart(12, '0')}`;
  const lines = Object.entries({ uid, slug, kind: 'capability', title: slug, ...fields }).map(
    ([key, value]) => `${key}: ${Array.isArray(value) ? `[${value.join(', ')}]` : String(value)}\n`,
  );
  mkdirSync(dirname(join(root, slug)), { recursive: true });
  writeFileSync(join(root, `${slug}.md`), `---\n${lines.join('')}---\n\n${body}`);
}

export const HUB_BACKLINKS = 500;
export const HUB = 'capabilities/hub';

const numbered = (folder) => (i) => `${folder}/${folder.charAt(0)}${String(i).padStart(6, '0')}`;
const sorted = (names) => [...new Set(names)].sort((a, b) => (a < b ? -1 : 1));

/** Writes `size` notes, and returns the way to name them. */
export function makeVault(root, size) {
  const random = seededRandom(size);
  const syllable = () => 'bdfgklmnprstvz'.charAt(random(14)) + 'aeiou'.charAt(random(5));
  const lexicon = Array.from({ length: 10_000 }, () => syllable() + syllable() + syllable());
  // A few words are in most notes, as in real prose.
  const words = (count) =>
    Array.from({ length: count }, () => lexicon[random(1 + random(1 + random(10_000)))]).join(' ');
  const counts = { domains: Math.ceil(size / 100), capabilities: Math.floor(size / 3) };
  counts.elements = size - counts.domains - counts.capabilities - 2;
  const [domain, capability, element] = Object.keys(counts).map(numbered);
  const titles = new Map();
  const write = (slug, kind, fields) => {
    const title = `${words(3)} ${titles.size}`;
    const link = `See \`${words(1)}\` and [[${capability(random(counts.capabilities))}]].`;
    const body = `# ${title}\n\n${words(65)}. ${link}\n\n## Details\n\n${words(55)}.\n`;
    titles.set(slug, title);
    writeNode(root, slug, { kind, title, description: words(12), ...fields }, body);
  };

  write('product', 'project', { domains: Array.from({ length: counts.domains }, (_, i) => domain(i)) });
  write(HUB, 'capability', { domain: domain(0) });
  for (let i = 0; i < counts.domains; i++) write(domain(i), 'domain', {});
  for (let i = 0; i < counts.capabilities; i++) {
    write(capability(i), 'capability', {
      domain: domain(i % counts.domains),
      elements: [i, i + counts.capabilities].filter((n) => n < counts.elements).map(element),
      dependencies: i === 0 ? [] : sorted([capability(random(i)), capability(random(1 + random(i)))]),
    });
  }
  for (let i = 0; i < counts.elements; i++) {
    const hub = i < HUB_BACKLINKS ? { relates: [HUB] } : {};
    write(element(i), 'element', {
      domain: domain(i % counts.domains),
      path: `src/part${i % 100}/file${i}.ts`,
      ...hub,
    });
  }
  return {
    root,
    size,
    counts,
    domain,
    element,
    titles,
    capability: (i) => capability((i * 613 + 7) % counts.capabilities),
  };
}
