import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { messageOf, VaultError } from '../model/errors.js';
import { didYouMean, nearest } from '../model/nearest.js';
import { quote } from '../model/values.js';
import { DEFAULT_VOCABULARY, type Vocabulary } from '../model/vocabulary.js';
import { DriftSettings, GeneratedSettings } from './map-settings.js';
import { SIDECAR } from './sidecar.js';

const CONFIG_VERSION = 1;

const ConfigFile = z.strictObject({
  $schema: z.string().optional(),
  version: z
    .literal(CONFIG_VERSION, `this release reads version ${CONFIG_VERSION}; upgrade Ontovault`)
    .optional(),
  vault: z.string().optional(),
  generated: GeneratedSettings.optional(),
  drift: DriftSettings.optional(),
});

export interface Config {
  /** The folder that holds `.ontology-atlas`. Paths in the file, and generated files, are relative to it. */
  readonly base: string;
  readonly settings: z.infer<typeof ConfigFile>;
  readonly vocabulary: Vocabulary;
}

export function configPath(base: string): string {
  return join(base, SIDECAR, 'config.json');
}

/** A folder and each one above it, up to `top` or else the root of the file system. */
export function* upwards(folder: string, top?: string): Generator<string> {
  yield folder;
  if (folder !== top && dirname(folder) !== folder) yield* upwards(dirname(folder), top);
}

export function findConfigBase(from: string, top?: string): string | undefined {
  return [...upwards(from, top)].find((folder) => existsSync(configPath(folder)));
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.code !== 'unrecognized_keys') return `${issue.path.join('.') || 'the file'}: ${issue.message}.`;
  const key = issue.keys[0] ?? '';
  const hint = issue.path.length === 0 ? didYouMean(nearest(key, Object.keys(ConfigFile.shape))) : '';
  return `${quote([...issue.path, key].join('.'))} is not a setting.${hint}`;
}

function readSettings(file: string): Config['settings'] {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    throw new VaultError(
      'invalid_arguments',
      `${file} cannot be read as JSON: ${messageOf(error)}. Correct or remove it.`,
    );
  }
  const { data, error } = ConfigFile.safeParse(json);
  if (error)
    throw new VaultError(
      'invalid_arguments',
      `${file} is not valid. ${error.issues.map(describe).join(' ')}`,
    );
  return data;
}

/** The config in `base`, or the defaults if it has none. */
export function loadConfig(base: string): Config {
  const file = configPath(base);
  return { base, settings: existsSync(file) ? readSettings(file) : {}, vocabulary: DEFAULT_VOCABULARY };
}
