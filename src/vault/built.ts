import { existsSync } from 'node:fs';

/** A file that the build puts in dist/. This module may be bundled beside it or among the chunks. Run from source, there is none. */
export function builtFile(name: string): URL | undefined {
  return [`./${name}`, `../${name}`].map((path) => new URL(path, import.meta.url)).find(existsSync);
}
