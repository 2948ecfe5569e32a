// node bench/team.mjs [clones] [changes each] [seed], after a build.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { openVault } from '../dist/index.js';
import { simulate } from './team-simulation.mjs';

Object.assign(process.env, { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' });
const [cloneCount = 8, changeCount = 25, seed = 1] = process.argv.slice(2).map(Number);
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'ontovault-team-')));
const vaults = [];

function open(root) {
  const vault = openVault({ vault: join(root, 'vault'), repo: root });
  vaults.push(vault);
  return (tool, args) => vault.call(tool, args);
}

// A run that fails leaves its clones in the folder that the error names.
const result = await simulate({ folder, cloneCount, changeCount, seed, open });
await Promise.all(vaults.map((vault) => vault.close()));
rmSync(folder, { recursive: true });
console.log(result);
if (result.graphHashes !== 1 || result.differences.length + result.uncommitted.length > 0)
  process.exitCode = 1;
