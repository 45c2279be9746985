import type { StructDefinition } from 'webgpu-utils';
import { lowPart } from '../../core/float-bits.ts';
import { bodySize, definitionOf, isListed, pinsOf, topologyOf, type Body } from '../../scene/bodies/index.ts';
import type { Vector } from '../../scene/fields.ts';
import { StructArray } from '../device/struct-array.ts';
import type { ParticleLayouts } from '../shaders/storage-layouts.ts';

/** A smaller inverse mass may be flushed to 0, which would turn a very heavy particle into a pin. */
const LEAST_NORMAL_F32 = 2 ** -126;

function listedStarts(
  body: Body,
  { positions, velocities }: { positions: readonly Vector[]; velocities?: Vector[] | undefined },
  layout: StructDefinition,
  firstIndex: number,
  count: number,
): Uint32Array<ArrayBuffer> {
  const { mass } = body;
  const starts = new StructArray(layout, count);
  const pins = pinsOf(body);
  const linked = topologyOf(body)?.listed?.linkedParticles();
  for (let slot = 0; slot < count; slot++) {
    const index = firstIndex + slot;
    const scale = typeof mass === 'number' ? 1 : Math.max(1 / mass[index]!, LEAST_NORMAL_F32);
    starts.floats.set(positions[index]!, starts.at(slot, 'position'));
    if (layout.fields.positionLow)
      starts.floats.set(positions[index]!.map(lowPart), starts.at(slot, 'positionLow'));
    if (velocities) starts.floats.set(velocities[index]!, starts.at(slot, 'velocity'));
    starts.floats[starts.at(slot, 'inverseMassScale')] = pins.has(index) ? 0 : scale;
    starts.words[starts.at(slot, 'linked')] = linked?.[index] ?? 0;
  }
  return starts.words;
}

/**
 * The buffer that a body's shader reads beside its parameters: the starts of a range of listed particles, or else one
 * bit for each particle of a body that can have pins.
 */
export function bodyData(
  body: Body,
  layouts: ParticleLayouts,
  firstIndex: number,
  count: number,
): Uint32Array<ArrayBuffer> {
  if (isListed(body)) return listedStarts(body, body, layouts.ListedStart, firstIndex, count);
  const positions = topologyOf(body)?.listed?.starts;
  if (positions) return listedStarts(body, { positions }, layouts.ListedStart, firstIndex, count);
  const bits = new Uint32Array(definitionOf(body).pins ? Math.ceil(bodySize(body) / 32) : 1);
  for (const pin of pinsOf(body)) bits[pin >> 5]! |= 1 << (pin % 32);
  return bits;
}
