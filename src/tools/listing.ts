// A tool as clients see it.
import { z } from 'zod';
import { typeOf, type Vocabulary } from '../model/vocabulary.js';
import type { Annotations, Tool } from './tool.js';

export type JsonSchema = z.core.JSONSchema.BaseSchema;

export interface Listing {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: JsonSchema & { type: 'object' };
  readonly annotations: Annotations;
}

/** Drops what costs a model context and tells it nothing. The server still checks it. */
function trim(schema: JsonSchema, enums: Record<string, string[]>): void {
  if (typeof schema.vocabulary === 'string') schema.enum = enums[schema.vocabulary];
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (schema.pattern === '\\S') delete schema.pattern;
  if (schema.maxLength === 1000) delete schema.maxLength;
  if (schema.default === false || schema.default === 0) delete schema.default;
  delete schema.vocabulary;
  delete schema.propertyNames;
}

export function jsonSchemaOf(input: z.ZodObject, vocabulary: Vocabulary): Listing['inputSchema'] {
  const enums = {
    kinds: vocabulary.kindNames,
    writableKinds: vocabulary.writableKindNames,
    relations: vocabulary.relations.map(typeOf),
    relationNames: vocabulary.relationNames,
  };
  const schema = z.toJSONSchema(input, {
    io: 'input',
    override: ({ jsonSchema }) => trim(jsonSchema, enums),
  });
  delete schema.$schema;
  return { ...schema, type: 'object' };
}

export function listingOf({ name, description, input, annotations }: Tool, vocabulary: Vocabulary): Listing {
  return { name, description, inputSchema: jsonSchemaOf(input, vocabulary), annotations };
}
