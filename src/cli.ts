#!/usr/bin/env node
// Starts the bundled program with the bytecode that the build saved for it. Compiling the source is a third of
// a start, and Node 20 keeps no such cache by itself. Another version of Node rejects the bytecode, and compiles.
import { commandNameIn } from './cli/command-name.js';

// An `import` of these would also load every part of them that Node defers.
const { existsSync, readFileSync, writeFileSync } = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { Script } = process.getBuiltinModule('node:vm');

type Program = (require: NodeJS.Require, url: string, filename: string) => void;

const url = new URL('chunks/program.js', import.meta.url);
const filename = process.getBuiltinModule('node:url').fileURLToPath(url);
// Bytecode takes time to load too, and the commands that read code use little of what the others do.
const readsCode = ['imports', 'architecture', 'map', 'hooks'].includes(commandNameIn(process.argv.slice(2)));
const bytecode = `${filename}.${readsCode ? 'code' : 'tools'}.v8`;
const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
// The build leaves nothing but ASCII in it, which is read as a plain copy.
const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });

// At the exit, so that the functions which were compiled on first use are in it.
if (process.env.ONTOVAULT_SAVE_BYTECODE)
  process.on('exit', () => writeFileSync(bytecode, script.createCachedData()));

(script.runInThisContext() as Program)(createRequire(url), url.href, filename);
