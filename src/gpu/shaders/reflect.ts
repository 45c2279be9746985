// Lays out a shader's structs by the rules of https://www.w3.org/TR/WGSL/#alignment-and-size. The definitions have the form
// of webgpu-utils, whose own reflection is a whole WGSL interpreter and would be a quarter of the library's download.
import type { ArrayDefinition, ShaderDataDefinitions, StructDefinition, TypeDefinition } from 'webgpu-utils';

const INTEGER_CONSTANT = /\bconst (\w+) = (\d+|0x[\da-f]+)u;/g;
const STRUCT = /\bstruct (\w+) \{([^}]*)\}/g;
/** A type's name, with any template arguments, which may nest once. */
const MEMBER = /((?:@\w+(?:\([^)]*\))?\s*)*)(\w+)\s*:\s*(\w+(?:<(?:[^<>]|<[^<>]*>)*>)?)/g;
const BUFFER = /@group\((\d+)\)\s*@binding\((\d+)\)\s*var<(uniform|storage)[^>]*>\s*(\w+)\s*:\s*([^;]+);/g;
const ARRAY = /^array<(\w+(?:<.*>)?)(?:,\s*(.+))?>$/;
const NUMERIC = /^(?:[fiu]32|bool|atomic<[iu]32>|(?:vec|mat(\d)x)(\d)(?:[fiu]|<([fiu]32|bool)>))$/;

export type Layouts = Pick<ShaderDataDefinitions, 'structs' | 'uniforms' | 'storages'>;

/** `stride` is the bytes from one element to the next. */
export type ArrayLayout = ArrayDefinition & { stride: number };

/** A type, and the multiple of bytes at which it must start. */
type Aligned = [type: TypeDefinition, alignment: number];

function roundUp(bytes: number, multiple: number): number {
  return Math.ceil(bytes / multiple) * multiple;
}

function numericType(type: string): Aligned {
  const parts = NUMERIC.exec(type);
  if (!parts) throw new Error(`The layout of the WGSL type ${type} is not known.`);
  const [, columns, rows = 1] = parts;
  const alignment = rows === '3' ? 16 : 4 * Number(rows);
  const size = columns ? Number(columns) * alignment : 4 * Number(rows);
  return [{ size, type } as TypeDefinition, alignment];
}

/** The layouts of linked WGSL's structs and buffers. An array's length must be a number or a constant that is one. */
export function reflect(code: string): Layouts {
  const constants = integerConstants(code);
  const bodies = new Map(Array.from(code.matchAll(STRUCT), ([, name, body]) => [name!, body!]));

  function structType(body: string): Aligned {
    const fields: StructDefinition['fields'] = {};
    let [end, structAlignment] = [0, 1];
    for (const [, attributes, name, typeName] of body.matchAll(MEMBER)) {
      const stated = (attribute: string): number =>
        Number(new RegExp(`@${attribute}\\((\\d+)`).exec(attributes!)?.[1]);
      const [type, naturalAlignment] = typeOf(typeName!);
      const alignment = stated('align') || naturalAlignment;
      const offset = roundUp(end, alignment);
      fields[name!] = { offset, type };
      end = offset + (stated('size') || type.size);
      structAlignment = Math.max(structAlignment, alignment);
    }
    const struct: StructDefinition = { fields, size: roundUp(end, structAlignment) };
    return [struct, structAlignment];
  }

  function typeOf(name: string): Aligned {
    if (bodies.has(name)) return structType(bodies.get(name)!);
    const [, element, length = '0'] = ARRAY.exec(name) ?? [];
    if (!element) return numericType(name);
    const [elementType, alignment] = typeOf(element);
    const numElements = constants[length] ?? Number(length.replace(/u$/, ''));
    const stride = roundUp(elementType.size, alignment);
    return [{ elementType, numElements, stride, size: numElements * stride } as ArrayLayout, alignment];
  }

  const layouts: Layouts = { structs: {}, uniforms: {}, storages: {} };
  for (const name of bodies.keys()) layouts.structs[name] = typeOf(name)[0] as StructDefinition;
  for (const [, group, binding, space, name, type] of code.matchAll(BUFFER)) {
    const [typeDefinition] = typeOf(type!);
    layouts[space === 'uniform' ? 'uniforms' : 'storages'][name!] = {
      group: Number(group),
      binding: Number(binding),
      size: typeDefinition.size,
      typeDefinition,
    };
  }
  return layouts;
}

/** The values of linked WGSL's u32 constants, by name. */
export function integerConstants(code: string): Record<string, number> {
  return Object.fromEntries(
    Array.from(code.matchAll(INTEGER_CONSTANT), ([, name, value]) => [name, Number(value)]),
  );
}

/** The same layout, in which the members of a nested struct stand in its place. */
export function flattened(layout: StructDefinition): StructDefinition {
  const fields = Object.entries(layout.fields).flatMap(([name, field]) => {
    const inner = (field.type as Partial<StructDefinition>).fields;
    if (!inner) return [[name, field]];
    return Object.entries(inner).map(([member, { offset, type }]) => [
      member,
      { offset: field.offset + offset, type },
    ]);
  });
  return { ...layout, fields: Object.fromEntries(fields) as StructDefinition['fields'] };
}
