// The layouts of what is stored for each particle and link, read from the shaders without a device.
import type { StructDefinition } from 'webgpu-utils';
import { cached } from '../../core/cache.ts';
import type { Body } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { optionalColumnsOf } from '../../simulation/columns.ts';
import { linkShader } from './loader.ts';
import { integerConstants, reflect } from './reflect.ts';

type Structs<Name extends string> = Record<Name, StructDefinition>;

export interface ParticleLayouts extends Structs<
  'PositionStatus' | 'Motion' | 'Record' | 'Anchor' | 'ListedStart'
> {
  /** The masks and shifts of the status word. */
  status: Record<
    | 'STOPPED'
    | 'UNBOUND'
    | 'IN_CONTACT'
    | 'HELD'
    | 'LINKED'
    | 'DETACHED'
    | 'EXIT_BITS'
    | 'EXIT_SHIFT'
    | 'SPEED_BITS',
    number
  >;
}

type ConstraintLayouts = Structs<'ListedLink' | 'Multipliers' | 'Goal'>;

const CACHE = {};

/** The `@if` conditions for a body's optional columns: `hasOrientation` for `orientation`, and so on. */
export function columnConditions(body: Body, scene: Scene): Record<string, boolean> {
  const columns = optionalColumnsOf(body, scene);
  return {
    ...Object.fromEntries(columns.map(({ name }) => [`has${name[0]!.toUpperCase()}${name.slice(1)}`, true])),
    accumulates: columns.some(({ accumulated }) => accumulated),
  };
}

/** The structs of shaders/common/particle.wgsl. The conditions decide which members a `Record` has. */
export function particleLayouts(conditions: Record<string, boolean>): ParticleLayouts {
  return cached(CACHE, JSON.stringify(conditions), () => {
    const code = linkShader({ root: 'common/particle', conditions });
    return { ...reflect(code).structs, status: integerConstants(code) } as ParticleLayouts;
  });
}

/** The structs of shaders/constraints/parameters.wgsl. */
export function constraintLayouts(): ConstraintLayouts {
  return cached(
    CACHE,
    'constraints',
    () => reflect(linkShader({ root: 'constraints/parameters' })).structs as ConstraintLayouts,
  );
}
