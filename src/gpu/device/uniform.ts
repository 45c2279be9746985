import {
  makeStructuredView,
  type StructDefinition,
  type TypeDefinition,
  type VariableDefinition,
} from 'webgpu-utils';
import type { UniformValues } from '../../scene/uniform-values.ts';

/** webgpu-utils skips a misspelt member in silence, which would leave a parameter at zero. */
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

/** Returns a function that lays values out as a shader's variable. Each call overwrites the bytes of the last. */
export function structEncoder(
  label: string,
  definition: VariableDefinition,
): (values: UniformValues) => ArrayBuffer {
  const view = makeStructuredView(definition);
  let checked = false;
  return (values) => {
    if (!checked) requireSameMembers(definition.typeDefinition, values, label);
    checked = true;
    view.set(values);
    return view.arrayBuffer;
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
