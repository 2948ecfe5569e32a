// What the tools that read imports share: the scan, and the account of what it missed.
import { unlessEmpty } from '../../model/values.js';
import { type ImportGraph, resolveImports } from '../../code/imports/edges.js';
import { type Coverage, coverageOf } from '../../code/scan/coverage.js';
import { type RepositoryScanOptions, scanRepository } from '../../code/scan/repository.js';
import type { Scan } from '../../code/scan/scan.js';
import type { Deps } from '../tool.js';

export async function scanImports(
  { vault, signal, progress }: Pick<Deps, 'vault' | 'signal' | 'progress'>,
  options: RepositoryScanOptions,
): Promise<{ scan: Scan; imports: ImportGraph }> {
  const scan = await scanRepository(vault, { ...options, signal, progress });
  return { scan, imports: await resolveImports(scan) };
}

export type ImportCoverage = Coverage & { readonly brokenManifests?: ImportGraph['brokenManifests'] };

export function importCoverage(scan: Scan, { brokenManifests }: ImportGraph, most = 10): ImportCoverage {
  const coverage = coverageOf(scan, most);
  return {
    ...coverage,
    complete: coverage.complete && brokenManifests.length === 0,
    brokenManifests: unlessEmpty(brokenManifests.slice(0, most)),
  };
}
