import { makeShaderDataDefinitions, type ShaderDataDefinitions, type StructDefinition } from 'webgpu-utils';

const INTEGER_CONSTANT = /\bconst (\w+) = (\d+|0x[\da-f]+)u;/g;
const STRUCT_OR_BINDING = /\bstruct \w+ \{[^}]*\}|@group\([^;]*;/g;

/**
 * The layouts of linked WGSL's structs and bindings. The functions are left out, since parsing them would take most of
 * the time. The constants go first, since the reflection sizes an array only by one that it has already seen.
 */
export function reflect(code: string): ShaderDataDefinitions {
  return makeShaderDataDefinitions(
    [INTEGER_CONSTANT, STRUCT_OR_BINDING].flatMap((pattern) => code.match(pattern) ?? []).join('\n'),
  );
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
