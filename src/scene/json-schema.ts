import * as z from 'zod';
import { cached } from '../core/cache.ts';
import type { FieldInfo } from './fields.ts';
import { sceneSchema } from './schema.ts';

export type Path = readonly (string | number)[];

/** The part of JSON Schema that the scene schema produces. */
export interface FieldSchema extends Partial<FieldInfo> {
  type?: 'object' | 'array' | 'number' | 'integer' | 'string' | 'boolean';
  properties?: Record<string, FieldSchema>;
  /** The schema of every value, in an object whose keys are the user's. */
  additionalProperties?: FieldSchema | false;
  required?: string[];
  items?: FieldSchema | false;
  prefixItems?: FieldSchema[];
  oneOf?: FieldSchema[];
  /** The two forms of a field that takes one value or a list of them. */
  anyOf?: FieldSchema[];
  enum?: string[];
  const?: string | number;
  default?: unknown;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  minItems?: number;
  maxItems?: number;
  minLength?: number;
  maxLength?: number;
}

/** The schema as plain data, for the panel, the error messages and the reference page. */
export function sceneJsonSchema(): FieldSchema {
  const schema = sceneSchema();
  return cached(schema, 'json', () => z.toJSONSchema(schema, { io: 'input' }) as FieldSchema);
}

export function childOf(value: unknown, key: string | number): unknown {
  if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
  return (value as Record<string | number, unknown>)[key];
}

export function valueAt(document: unknown, path: Path): unknown {
  return path.reduce(childOf, document);
}

/** Whether the field has an effect, given the values beside it in `owner`. */
export function isInUse({ onlyWith = {} }: FieldSchema, owner: unknown): boolean {
  return Object.entries(onlyWith).every(([key, values]) => values.includes(childOf(owner, key) as string));
}

/** Gives an object of the user's named numbers the properties that it has now, each with a slider around its value. */
function withOwnKeys(field: FieldSchema, value: unknown): FieldSchema {
  const entries = Object.entries(value instanceof Object && !Array.isArray(value) ? value : {}).map(
    ([title, number]) => {
      const end = 10 ** Math.ceil(Math.log10(Math.abs(Number(number)) || 0.5) + 0.1);
      return [title, { ...field.additionalProperties, title, slider: [Number(number) > 0 ? 0 : -end, end] }];
    },
  );
  return { ...field, properties: Object.fromEntries(entries) as FieldSchema['properties'] };
}

/** Picks the member of a union by the value's `type`; without a match, only `type` itself is known. */
function narrowed(field: FieldSchema, value: unknown): FieldSchema {
  if (field.additionalProperties) return withOwnKeys(field, value);
  if (field.anyOf)
    return { ...field, ...field.anyOf.find(({ type }) => (type === 'array') === Array.isArray(value)) };
  if (!field.oneOf) return field;
  const typeOf = (member: FieldSchema): string => String(member.properties?.type?.const);
  return (
    field.oneOf.find((member) => typeOf(member) === childOf(value, 'type')) ?? {
      type: 'object',
      required: ['type'],
      properties: { type: { enum: field.oneOf.map(typeOf) } },
    }
  );
}

export function schemaAt(document: unknown, path: Path): FieldSchema | undefined {
  let field: FieldSchema | undefined = sceneJsonSchema();
  let value = document;
  for (const key of path) {
    const child: unknown =
      field.type === 'array'
        ? (field.prefixItems?.[Number(key)] ?? field.items)
        : childOf(field.properties, key);
    if (!child) return undefined;
    value = childOf(value, key);
    field = narrowed(child, value);
  }
  return field;
}

function describeNumber(
  { type, minimum, exclusiveMinimum, maximum, unit }: FieldSchema,
  exact: boolean,
): string {
  const matters = (bound?: number): boolean =>
    bound !== undefined && (exact || Math.abs(bound) < Number.MAX_SAFE_INTEGER);
  const bounds = [
    exclusiveMinimum !== undefined && `> ${exclusiveMinimum}`,
    matters(minimum) && `≥ ${minimum}`,
    matters(maximum) && `≤ ${maximum}`,
  ].filter(Boolean);
  return [type === 'integer' ? 'a whole number' : 'a number', bounds.join(' and '), unit && `(${unit})`]
    .filter(Boolean)
    .join(' ');
}

/** What a field allows, in words. `exact` also spells out the limits of f32 and of whole numbers. */
export function describeAllowed(field: FieldSchema, exact = false): string {
  if (field.anyOf)
    return field.anyOf.map((form) => describeAllowed({ ...form, unit: field.unit }, exact)).join(', or ');
  if (field.const !== undefined) return JSON.stringify(field.const);
  if (field.enum) return `one of ${field.enum.map((option) => JSON.stringify(option)).join(', ')}`;
  if (field.prefixItems) return `[x, y, z]${field.unit ? ` (${field.unit})` : ''}`;
  switch (field.type) {
    case 'number':
    case 'integer':
      return describeNumber(field, exact);
    case 'string':
      return field.maxLength ? `text of ${field.minLength ?? 0} to ${field.maxLength} characters` : 'text';
    case 'boolean':
      return 'true or false';
    case 'array': {
      const least = field.minItems ? ` of at least ${field.minItems}` : '';
      const most = field.maxItems ? ` ${least ? 'and' : 'of'} at most ${field.maxItems}` : '';
      const length =
        field.minItems && field.minItems === field.maxItems ? ` of ${field.minItems}` : least + most;
      return `a list${length}, each ${describeAllowed({ ...field.items, unit: field.unit })}`;
    }
    case 'object':
    case undefined:
      if (field.additionalProperties) return 'an object of names and numbers';
      return field.required?.length ? `an object with ${field.required.join(' and ')}` : 'an object';
  }
}
