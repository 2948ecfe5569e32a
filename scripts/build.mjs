// Builds dist/: the filter's parser from its grammar, then the bundles, then the library's types.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import peggy from 'peggy';

const grammar = readFileSync('src/query/filter/grammar.peggy', 'utf8');
const parserOptions = { output: 'source', format: 'es', allowedStartRules: ['Filter', 'Columns'] };
writeFileSync('src/query/filter/parser.js', peggy.generate(grammar, parserOptions));

/** Names this build, so that it never trusts a cache that other code wrote. */
function sourceHash() {
  const hash = createHash('sha256').update(readFileSync('package.json'));
  for (const file of readdirSync('src', { recursive: true, encoding: 'utf8' }).sort()) {
    if (file.endsWith('.ts')) hash.update(readFileSync(join('src', file)));
  }
  return hash.digest('hex').slice(0, 16);
}

/** zod's `z` object brings its messages in every language, which is most of its size. */
const englishZod = {
  name: 'english-zod',
  setup: ({ onLoad }) =>
    onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    })),
};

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
  // Native addons and WebAssembly runtimes find their binaries relative to their own packages.
  external: ['fs-native-extensions', 'satteri', 'oxc-parser', 'web-tree-sitter'],
  // Bundled CommonJS packages expect these.
  banner: {
    js: `import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url), __filename = import.meta.filename;`,
  },
  // Less to read at each start. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  define: { 'process.env.ONTOVAULT_BUILD': JSON.stringify(sourceHash()) },
  plugins: [englishZod],
  logLevel: 'warning',
});
chmodSync('dist/cli.js', 0o755);

// Their package holds 21 MB of grammars, so it is only needed here.
for (const language of ['go', 'java', 'python', 'rust']) {
  const file = `tree-sitter-${language}.wasm`;
  cpSync(`node_modules/@vscode/tree-sitter-wasm/wasm/${file}`, `dist/grammars/${file}`);
}
cpSync('node_modules/@vscode/tree-sitter-wasm/LICENSE', 'dist/grammars/LICENSE');

if (withTypes) {
  const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc');
  const options = ['--declaration', '--emitDeclarationOnly', '--outDir', 'dist/types'];
  execFileSync(process.execPath, [tsc, ...options], { stdio: 'inherit' });
}
