// Builds dist/: the filter's parser from its grammar, then the bundles, then the library's types.
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import peggy from 'peggy';

const grammar = readFileSync('src/query/filter/grammar.peggy', 'utf8');
writeFileSync('src/query/filter/parser.js', peggy.generate(grammar, { output: 'source', format: 'es' }));

const withTypes = !process.argv.includes('--no-types');
rmSync(withTypes ? 'dist' : 'dist/chunks', { recursive: true, force: true });

await build({
  entryPoints: ['src/cli.ts', 'src/index.ts'],
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  // Native addons find their binaries relative to their own packages.
  external: ['fs-native-extensions', 'satteri'],
  // Bundled CommonJS packages expect these.
  banner: {
    js: `import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url), __filename = import.meta.filename;`,
  },
  logLevel: 'warning',
});
chmodSync('dist/cli.js', 0o755);

if (withTypes) {
  const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc');
  const options = ['--declaration', '--emitDeclarationOnly', '--outDir', 'dist/types'];
  execFileSync(process.execPath, [tsc, ...options], { stdio: 'inherit' });
}
