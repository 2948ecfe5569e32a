import { unknownValue } from '../../model/nearest.js';
import { toCanvas } from './canvas.js';
import { toGraphMl } from './graphml.js';
import { toJsonLd } from './json-ld.js';
import { MERMAID_LIMITS, toMermaid } from './mermaid.js';
import type { Selection } from './selection.js';
import { toTurtle } from './turtle.js';

export interface Format {
  readonly name: string;
  /** Other names that it goes by, which are its file extensions too. */
  readonly extensions: readonly string[];
  /** Whether nodes have IRIs, and so `base` applies. */
  readonly isRdf?: boolean;
  readonly render: (selection: Selection, base?: string) => string;
  /** The most that its usual readers take. */
  readonly limits?: { readonly edges: number; readonly characters: number };
}

const FORMATS: readonly Format[] = [
  { name: 'jsonld', extensions: ['json-ld'], isRdf: true, render: toJsonLd },
  { name: 'turtle', extensions: ['ttl'], isRdf: true, render: toTurtle },
  { name: 'graphml', extensions: [], render: toGraphMl },
  { name: 'mermaid', extensions: ['mmd'], render: toMermaid, limits: MERMAID_LIMITS },
  { name: 'canvas', extensions: ['json-canvas', 'jsoncanvas'], render: toCanvas },
];

export const FORMAT_NAMES = FORMATS.map(({ name }) => name);

export function findFormat(name: string): Format | undefined {
  return FORMATS.find((format) => [format.name, ...format.extensions].includes(name.toLowerCase()));
}

export function requireFormat(name: string): Format {
  const format = findFormat(name);
  if (!format) throw unknownValue('format', name, FORMAT_NAMES);
  return format;
}
