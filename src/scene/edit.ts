import { resized, bodySize, isGenerated, particleCount, type Body } from './bodies/index.ts';
import { InputError, suggestion } from '../core/errors.ts';
import { childOf, schemaAt, valueAt, type Path } from './json-schema.ts';
import { describeUnknownKey, parseScene } from './parse.ts';
import type { Scene } from './schema.ts';

function resolveIndex(list: readonly unknown[], parent: Path, part: string): number {
  const names = list.map((item) => childOf(item, 'name'));
  const index = /^\d+$/.test(part) ? Number(part) : names.indexOf(part);
  if (index >= 0 && index < list.length) return index;
  const known = names.filter((name) => typeof name === 'string');
  const allowed =
    list.length === 0 ? 'nothing, as the list is empty' : [`0 to ${list.length - 1}`, ...known].join(', ');
  throw new InputError(
    `${parent.join('.')}: found no entry ${JSON.stringify(part)}.${suggestion(part, known)} Allowed: ${allowed}`,
  );
}

/** Turns `bodies.halo.speed` into keys and indices, or says which part names nothing. */
export function resolvePath(document: unknown, text: string): Path {
  const path: (string | number)[] = [];
  for (const part of text.split('.')) {
    const parent = schemaAt(document, path);
    if (parent?.type === 'array') {
      const list = valueAt(document, path) ?? parent.default;
      path.push(resolveIndex(Array.isArray(list) ? list : [], path, part));
    } else if (!parent?.properties) {
      throw new InputError(`${text}: found more after ${path.join('.')}, which holds a single value`);
    } else if (Object.hasOwn(parent.properties, part)) {
      path.push(part);
    } else {
      throw new InputError(describeUnknownKey(document, path, part));
    }
  }
  return path;
}

/** A copy of the document with one value replaced, or removed if it is undefined. Untouched parts are shared. */
export function replaced(document: unknown, path: Path, value: unknown, depth = 0): unknown {
  const key = path[depth];
  if (key === undefined) return value;
  const parent = valueAt(document, path.slice(0, depth)) ?? schemaAt(document, path.slice(0, depth))?.default;
  // Removing a field must not switch on the force that would hold it.
  if (parent === undefined && value === undefined) return undefined;
  const child = replaced(document, path, value, depth + 1);
  if (Array.isArray(parent)) return parent.with(Number(key), child);
  const { [key]: _old, ...rest } = (parent ?? {}) as Record<string, unknown>;
  return child === undefined ? rest : { ...(parent as object), [key]: child };
}

/** A number or a fraction such as 1/240; otherwise NaN. */
export function parseNumber(text: string): number {
  const parts = text.split('/').map((part) => (part.trim() === '' ? NaN : Number(part)));
  return parts.length > 2 ? NaN : parts[0]! / (parts[1] ?? 1);
}

function parseValue(text: string, wantsList: boolean, wantsText: boolean): unknown {
  const trimmed = text.trim();
  if (wantsText && !trimmed.startsWith('"')) return text;
  if (wantsList && !trimmed.startsWith('['))
    return trimmed.split(',').map((item) => parseValue(item, false, false));
  const number = parseNumber(trimmed);
  if (!Number.isNaN(number)) return number;
  try {
    return JSON.parse(trimmed) ?? undefined;
  } catch {
    return trimmed;
  }
}

/**
 * Applies `PATH=VALUE` settings and checks the result once, so that two settings may depend on each other.
 * A value is JSON, a bare word, a fraction or a list with commas; `null` removes the field.
 */
export function withSettings(scene: Scene, settings: readonly string[]): Scene {
  let document: unknown = scene;
  for (const setting of settings) {
    const equals = setting.indexOf('=');
    if (equals < 1) {
      throw new InputError(
        `found ${JSON.stringify(setting)}; allowed: PATH=VALUE, such as forces.mobius.gm=80`,
      );
    }
    const path = resolvePath(document, setting.slice(0, equals).trim());
    const text = setting.slice(equals + 1);
    const { type, anyOf } = schemaAt(document, path) ?? {};
    // A field that takes one number or a list goes by the text, and not by what it holds now.
    const wantsList = anyOf?.some((form) => form.type === 'array') ? text.includes(',') : type === 'array';
    const value = text === 'null' ? undefined : parseValue(text, wantsList, type === 'string');
    document = replaced(document, path, value);
  }
  return parseScene(document);
}

export function withRecord(scene: Scene, record: NonNullable<Scene['records']>[number]): Scene {
  return { ...scene, records: [...new Set([...(scene.records ?? []), record])] };
}

/** The scene with one checked body in place of its own, and without the parts of its view that refer to the old bodies. */
export function withBody(scene: Scene, body: Body): Scene {
  const { compare, click } = scene.view;
  const view: Scene['view'] = {
    ...scene.view,
    compare: compare.some((entry) => entry.includes('bodies.')) ? [] : compare,
    click: click === 'aim' ? 'nothing' : click,
  };
  return { ...scene, bodies: [body], view };
}

/** Sets the total count. The generated bodies divide among them, in proportion, what the other bodies leave of it. */
export function withCount(scene: Scene, total: number): Scene {
  const generated = scene.bodies.filter(isGenerated);
  const listed = particleCount(scene.bodies) - particleCount(generated);
  if (total === listed && generated.length === 0) return scene;
  if (generated.length === 0) {
    throw new InputError(
      `count: found ${total}, but the scene generates no particles; allowed: the ${listed} that it lists`,
    );
  }
  if (!Number.isInteger(total) || total < listed) {
    throw new InputError(`count: found ${total}; allowed: a whole number ≥ ${listed}`);
  }
  const weighs = particleCount(generated) > 0 ? bodySize : (): number => 1;
  const totalWeight = generated.reduce((sum, body) => sum + weighs(body), 0);
  // Rounding the running sum makes the counts add up exactly.
  let weight = 0;
  let given = 0;
  const bodies = scene.bodies.map((body) => {
    if (!isGenerated(body)) return body;
    weight += weighs(body);
    const count = Math.round((total - listed) * (weight / totalWeight)) - given;
    given += count;
    return resized(body, count);
  });
  return parseScene({ ...scene, bodies });
}
