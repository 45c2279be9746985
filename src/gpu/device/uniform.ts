import type {
  ArrayDefinition,
  IntrinsicDefinition,
  StructDefinition,
  TypeDefinition,
  VariableDefinition,
} from 'webgpu-utils';
import type { UniformValues } from '../../scene/uniform-values.ts';

/** A misspelt member would otherwise leave a parameter at zero. */
function requireSameMembers(type: TypeDefinition, values: UniformValues, path: string): void {
  const { fields } = type as StructDefinition;
  const expected = Object.keys(fields).toSorted().join(', ');
  const given = Object.keys(values).toSorted().join(', ');
  if (expected !== given)
    throw new Error(`The uniform ${path} has the members ${expected}, but was given ${given}.`);
  for (const [name, field] of Object.entries(fields)) {
    if ('fields' in field.type)
      requireSameMembers(field.type, values[name] as UniformValues, `${path}.${name}`);
  }
}

const SCALAR_ARRAYS = { f: Float32Array, i: Int32Array, u: Uint32Array };

/** Writes a value into the bytes that it was made for. A list may be shorter than its array. */
type Writer = (value: unknown) => void;

function writerOf(type: TypeDefinition, bytes: ArrayBuffer, offset: number): Writer {
  const { fields, elementType, numElements, size } = type as StructDefinition & ArrayDefinition;
  if (fields) {
    const members = Object.entries(fields).map(
      ([name, field]) => [name, writerOf(field.type, bytes, offset + field.offset)] as const,
    );
    return (values) => members.forEach(([name, write]) => write((values as UniformValues)[name]));
  }
  if (elementType) {
    const entries = Array.from({ length: numElements }, (_, index) =>
      writerOf(elementType, bytes, offset + (index * size) / numElements),
    );
    return (values) => (values as unknown[]).forEach((value, index) => entries[index]!(value));
  }
  const [, scalar] = /([fiu])(?:32>?)?$/.exec((type as IntrinsicDefinition).type)!;
  const view = new SCALAR_ARRAYS[scalar as 'f' | 'i' | 'u'](bytes, offset, size / 4);
  return (value) => {
    if (typeof value === 'number') view[0] = value;
    else if (value) view.set(value as number[]);
  };
}

/** Returns a function that lays values out as a shader's variable. Each call overwrites the bytes of the last. */
export function structEncoder(
  label: string,
  definition: VariableDefinition,
): (values: UniformValues) => ArrayBuffer {
  const bytes = new ArrayBuffer(definition.size);
  const write = writerOf(definition.typeDefinition, bytes, 0);
  let checked = false;
  return (values) => {
    if (!checked) requireSameMembers(definition.typeDefinition, values, label);
    checked = true;
    write(values);
    return bytes;
  };
}

/** A uniform buffer laid out as its shader says. Writes land before any submitted work, so it holds one value per submission. */
export class Uniform {
  readonly buffer: GPUBuffer;
  private readonly device: GPUDevice;
  private readonly encode: (values: UniformValues) => ArrayBuffer;

  constructor(device: GPUDevice, label: string, definition: VariableDefinition, furtherUsage = 0) {
    this.device = device;
    this.encode = structEncoder(label, definition);
    this.buffer = device.createBuffer({
      label,
      size: definition.size,
      usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST | furtherUsage,
    });
  }

  write(values: UniformValues): void {
    this.device.queue.writeBuffer(this.buffer, 0, this.encode(values));
  }
}
