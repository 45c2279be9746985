// The layouts of what is stored for each particle and link, read from the shaders without a device.
import type { StructDefinition } from 'webgpu-utils';
import { cached } from '../../core/cache.ts';
import type { Column } from '../../simulation/columns.ts';
import { columnModules } from './generated.ts';
import { linkShader } from './loader.ts';
import { flattened, integerConstants, reflect } from './reflect.ts';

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
    | 'STEP_TOO_LONG'
    | 'ROUNDING_LOSS'
    | 'EXIT_BITS'
    | 'EXIT_SHIFT'
    | 'SPEED_BITS',
    number
  >;
}

type ConstraintLayouts = Structs<
  'ListedLink' | 'BreakableLink' | 'Multipliers' | 'Goal' | 'TreeNode' | 'TreeWork'
>;

const CACHE = {};

/**
 * The structs of shaders/common/particle.wgsl. A `Record` has the accumulated columns as members, with `events` the
 * event of its fate, with `aims` a shot's closest approach, with `adaptive` a flight's time, with `compensated` the low parts of extended precision, and with `direct` the coming step.
 */
export function particleLayouts(
  accumulated: readonly Column[],
  {
    aims = false,
    adaptive = false,
    compensated = false,
    direct = false,
    colliders = false,
    events = false,
    tears = false,
  } = {},
): ParticleLayouts {
  const conditions = {
    accumulates: accumulated.length > 0,
    aims,
    events,
    tears,
    adaptive,
    compensated,
    direct,
    colliders: direct && colliders,
  };
  return cached(CACHE, JSON.stringify([accumulated.map(({ name }) => name), conditions]), () => {
    const code = linkShader({ root: 'common/particle', conditions, generated: columnModules(accumulated) });
    const { structs } = reflect(code);
    return {
      ...structs,
      Record: flattened(structs.Record!),
      status: integerConstants(code),
    } as ParticleLayouts;
  });
}

/** The structs of shaders/constraints/parameters.wgsl, for a body whose links break if it `tears`. */
export function constraintLayouts(tears = false): ConstraintLayouts {
  return cached(
    CACHE,
    `constraints ${tears}`,
    () =>
      reflect(linkShader({ root: 'constraints/parameters', conditions: { tears } }))
        .structs as ConstraintLayouts,
  );
}
