import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const standIns = here('data/node-stand-ins.ts');

/** `Buffer` is a global in Node, so its one use in the shared layers needs an import here. */
const byteLength = {
  name: 'byte-length',
  transform: (code, id) =>
    !id.includes('node_modules') && code.includes('Buffer.byteLength(')
      ? `import { byteLength as __byteLength } from ${JSON.stringify(standIns)};${code.replaceAll('Buffer.byteLength(', '__byteLength(')}`
      : undefined,
};

export default defineConfig({
  root: import.meta.dirname,
  // Relative, so that a site works under any path.
  base: './',
  logLevel: 'warn',
  plugins: [byteLength],
  resolve: {
    alias: [
      { find: /^node:(?:module|path|querystring)$/, replacement: standIns },
      { find: /^node:.*/, replacement: here('data/node-only.ts') },
    ],
  },
  build: {
    outDir: '../../../dist/viewer',
    emptyOutDir: true,
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.txt' },
    // A new import from Node in the shared layers is a warning here. The browser test shows whether a site needs it.
    rolldownOptions: { shimMissingExports: true },
  },
});
