import type * as z from 'zod';
import { InputError, suggestion } from '../core/errors.ts';
import { describeAllowed, schemaAt, valueAt, type Path } from './json-schema.ts';
import { sceneSchema, type Scene } from './schema.ts';

const MAX_PROBLEMS_SHOWN = 8;
const LONGEST_VALUE_SHOWN = 60;
const LONGEST_LIST_SHOWN = 10;
const MAX_PATHS_SHOWN = 3;

function describeFound(value: unknown): string {
  if (value === undefined) return 'nothing';
  if (typeof value === 'number') return String(value);
  if (Array.isArray(value) && value.length > LONGEST_LIST_SHOWN) return `a list of ${value.length}`;
  // Only one level is printed, so that deep nesting cannot overflow the stack.
  const shallow = (key: string, item: unknown): unknown =>
    key !== '' && typeof item === 'object' && item !== null ? '…' : item;
  const text = JSON.stringify(value, shallow);
  return text.length > LONGEST_VALUE_SHOWN ? `${text.slice(0, LONGEST_VALUE_SHOWN)}…` : text;
}

function pathText(path: Path): string {
  return path.length === 0 ? 'scene' : path.join('.');
}

/** The paths below `parent` that end in `key`, among those that the document has. Only a list's first entries are searched. */
function pathsTo(key: string, document: unknown, parent: Path): string[] {
  const value = valueAt(document, parent);
  if (value === undefined) return [];
  const { properties = {} } = schemaAt(document, parent) ?? {};
  if (Object.hasOwn(properties, key)) return [[...parent, key].join('.')];
  const steps = Array.isArray(value) ? [...value.slice(0, MAX_PATHS_SHOWN).keys()] : Object.keys(properties);
  return steps.flatMap((step) => pathsTo(key, document, [...parent, step]));
}

export function describeUnknownKey(document: unknown, parent: Path, key: string): string {
  const known = Object.keys(schemaAt(document, parent)?.properties ?? {});
  const shown = JSON.stringify(key.slice(0, LONGEST_VALUE_SHOWN)).slice(1, -1);
  const deeper = pathsTo(key, document, parent).slice(0, MAX_PATHS_SHOWN);
  const hint = deeper.length > 0 ? ` Did you mean "${deeper.join('" or "')}"?` : suggestion(shown, known);
  return `${pathText([...parent, shown])}: found an unknown key.${hint} Allowed: ${known.join(', ')}`;
}

function describeIssue(issue: z.core.$ZodIssue, document: unknown): string[] {
  const path = issue.path as Path;
  if (issue.code === 'unrecognized_keys')
    return issue.keys.slice(0, MAX_PROBLEMS_SHOWN).map((key) => describeUnknownKey(document, path, key));
  // Where a field takes a number or a list and was given a list, the fault is in the list's entries.
  const within =
    issue.code === 'invalid_union' ? issue.errors.flat().filter((each) => each.path.length > 0) : [];
  if (within[0]) return describeIssue({ ...within[0], path: [...path, ...within[0].path] }, document);
  const field = schemaAt(document, path);
  if (issue.code === 'custom' || !field) return [`${pathText(path)}: ${issue.message}`];
  const found = valueAt(document, path);
  const allowed = describeAllowed(
    field,
    typeof found === 'number' && Math.abs(found) > Number.MAX_SAFE_INTEGER,
  );
  const hint = typeof found === 'string' ? suggestion(found, field.enum ?? []) : '';
  return [`${pathText(path)}: found ${describeFound(found)}; allowed: ${allowed}${hint && `.${hint}`}`];
}

/**
 * Checks a scene and fills in its defaults. The InputError that it throws has one line per problem, with
 * the field's path, what was found and what is allowed.
 */
export function parseScene(document: unknown): Scene {
  const result = sceneSchema().safeParse(document);
  if (result.success) return result.data;
  const { issues } = result.error;
  const problems = issues.slice(0, MAX_PROBLEMS_SHOWN).flatMap((issue) => describeIssue(issue, document));
  if (issues.length > MAX_PROBLEMS_SHOWN) problems.push('and more');
  throw new InputError([...new Set(problems)].join('\n'));
}
