// Takes the README's picture of the project's own vault: node scripts/screenshot.mjs [SLUG]
import { join } from 'node:path';
import { launchChromium, startServer } from './browser.mjs';

const [slug = 'capabilities/plan-changes'] = process.argv.slice(2);
const root = join(import.meta.dirname, '..');
const browser = await launchChromium();
const server = await startServer(['--vault', join(root, 'vault'), '--repo', root]);
try {
  const page = await browser.newPage({
    viewport: { width: 1600, height: 940 },
    deviceScaleFactor: 1.25,
    reducedMotion: 'reduce',
  });
  await page.goto(`${server.viewer}#note=${slug}`);
  await page.locator('.prose p').first().waitFor();
  await page.waitForFunction(() => !document.querySelector('.waiting'));
  await page.screenshot({ path: join(root, 'docs/viewer.png') });
  console.log('Wrote docs/viewer.png');
} finally {
  await browser.close();
  await server.stop();
}
