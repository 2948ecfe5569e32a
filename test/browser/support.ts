// A real Chromium on the built server. Each page is watched for errors and for requests to other hosts.
import { createRequire } from 'node:module';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium, startServer } from '../../scripts/browser.mjs';
import { repoOf } from '../support/git.js';
import { nodes } from '../support/notes.js';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

export const SHOP = nodes({
  shop: 'title: Shop\ndomains: [domains/order, domains/payment]\n',
  'domains/order': 'title: Orders\n',
  'domains/payment': 'title: Payments\n',
  'capabilities/cart': [
    'title: Cart\ndomain: domains/order\npath: src/cart\n',
    'Holds what a shopper means to buy, until [[checkout#Steps|the till]].\n',
  ],
  'capabilities/checkout': [
    'title: Checkout\ndomain: domains/order\npath: src/checkout\ndependencies: [capabilities/cart, capabilities/charge]\nrelation_notes:\n  capabilities/cart: It prices what the cart holds\n',
    'Turns a cart into an order.\n\n## Steps\n\n- [x] Address\n- [ ] Payment\n',
  ],
  'capabilities/charge': 'title: Charge a Card\ndomain: domains/payment\nelements: [elements/gateway]\n',
  'elements/gateway': 'title: Gateway\ndomain: domains/payment\n',
});

export function inVault(files) {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [`vault/${path}`, text]));
}

/** The shop's notes in vault/, beside a little code, committed. */
export function shopRepo(more = {}) {
  const repo = repoOf({
    ...inVault(SHOP),
    'src/cart/cart.ts':
      "import express from 'express';\nexpress().get('/cart', () => []);\nexport const items = [];\n",
    'src/checkout/checkout.ts':
      "import { items } from '../cart/cart.js';\nexport const total = items.length;\n",
    ...more,
  });
  return { ...repo, roots: ['--vault', join(repo.root, 'vault'), '--repo', repo.root] };
}

export async function serve(args, port = 0) {
  const server = await startServer(args, port);
  onTestFinished(server.stop);
  return server;
}

/** `tolerated` matches the console errors that the test brings about on purpose. */
export async function open(url, { tolerated = /^$/, before, ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 720 },
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const faults = [];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('dialog', (dialog) => faults.push(`A script ran: ${dialog.message()}`));
  page.on(
    'request',
    (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()),
  );
  // These run last to first, so the page is gone before its server is.
  onTestFinished(async () => {
    await context.close();
    expect(faults.filter((fault) => !tolerated.test(fault))).toEqual([]);
  });
  if (before) await page.addInitScript(before);
  await page.goto(url);
  return page;
}

export async function expectAccessible(page) {
  await page.waitForFunction(() => !document.querySelector('.waiting'));
  await page.evaluate(AXE);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

/** Waits until a part of the page shows each of these texts. */
export async function sees(part, ...texts) {
  for (const text of texts) await expect.poll(() => part.textContent()).toContain(text);
}

export function partsOf(page) {
  const stage = page.locator('.stage');
  return {
    stage,
    panel: page.locator('.panel'),
    concept: page.getByRole('complementary', { name: 'Concept' }),
    dialog: page.getByRole('dialog'),
    search: page.getByRole('searchbox', { name: 'Search' }),
    filter: page.getByRole('searchbox', { name: 'Filter' }),
    tab: (name) => page.getByRole('navigation').getByText(name).click(),
    /** How many nodes the map has `shown` or `dimmed`. */
    count: async (what) => Number(await stage.getAttribute(`data-${what}`)),
  };
}
