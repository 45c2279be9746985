import {
  makeStructuredView,
  type StructDefinition,
  type TypeDefinition,
  type VariableDefinition,
} from 'webgpu-utils';
import type { UniformValues } from '../../scene/forces/definition.ts';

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

/** A uniform buffer laid out as its shader says. It holds one value per submission. */
export class Uniform {
  readonly buffer: GPUBuffer;
  private readonly device: GPUDevice;
  private readonly definition: VariableDefinition;
  private readonly view: ReturnType<typeof makeStructuredView>;
  private checked = false;

  constructor(device: GPUDevice, label: string, definition: VariableDefinition, furtherUsage = 0) {
    this.device = device;
    this.definition = definition;
    this.view = makeStructuredView(definition);
    this.buffer = device.createBuffer({
      label,
      size: definition.size,
      usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST | furtherUsage,
    });
  }

  write(values: UniformValues): void {
    if (!this.checked) requireSameMembers(this.definition.typeDefinition, values, this.buffer.label);
    this.checked = true;
    this.view.set(values);
    this.device.queue.writeBuffer(this.buffer, 0, this.view.arrayBuffer);
  }
}
