// Takes the pictures of the project's own vault, for the README and the docs: node scripts/screenshot.mjs [SLUG]
import { join } from 'node:path';
import { launchChromium, startServer } from './browser.mjs';

const [slug = 'capabilities/compile-graph'] = process.argv.slice(2);
const root = join(import.meta.dirname, '..');
const browser = await launchChromium();
const server = await startServer(['--vault', join(root, 'vault'), '--repo', root]);
try {
  const page = await browser.newPage({
    viewport: { width: 1600, height: 940 },
    deviceScaleFactor: 1.25,
    reducedMotion: 'reduce',
  });
  const take = async (file, part) => {
    await page.locator(part).first().waitFor();
    await page.waitForFunction(() => !document.querySelector('.waiting'));
    await page.screenshot({ path: join(root, file) });
    console.log(`Wrote ${file}`);
  };
  await page.goto(server.viewer);
  await take('docs/viewer.png', '.stage[data-shown]');
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.evaluate((note) => (location.hash = `note=${note}`), slug);
  await take('docs/viewer-concept.png', '.prose p');
} finally {
  await browser.close();
  await server.stop();
}
