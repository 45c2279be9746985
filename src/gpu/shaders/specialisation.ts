import { definitionOf, isEmitter, isRestrained, type Body } from '../../scene/bodies/index.ts';
import {
  contactConditionsOf,
  CONTACT_LIMITS,
  CONTACT_SKIN,
  GRAZING_ANGLE,
  shapesOf,
} from '../../scene/colliders/index.ts';
import { collides } from '../../scene/collisions.ts';
import { eventConditionsOf, eventsOf } from '../../scene/fates.ts';
import { UNDEFINED_ACCELERATION } from '../../scene/forces/custom-program.ts';
import {
  DRAG_SUBSTEP_LOSS,
  MAX_DRAG_SUBSTEPS,
  SINGLE_SUBSTEP_LOSS,
  TRAPEZOIDAL_DRAG,
} from '../../scene/forces/drag.ts';
import { activeForces, hasFluid } from '../../scene/forces/index.ts';
import { pinMotionOf } from '../../scene/motion/pins.ts';
import { hasRecord, type Scene } from '../../scene/schema.ts';
import {
  MAX_RANGE_FRACTION_SQUARED,
  MAX_RATE_STEP_SQUARED,
  MAX_ROUNDING_ERROR,
} from '../../simulation/accuracy/limits.ts';
import { accumulatedColumnsOf, NO_VALUE, type Column } from '../../simulation/columns.ts';
import { FINITE_RANGE, PARKING_DISTANCE } from '../../simulation/fates.ts';
import { contactConstantsOf } from '../contact/settings.ts';
import { BISECTIONS, type Tuning } from '../device/tuning.ts';
import { columnModules, forceModules, linearisationModule, shapeModule, slotModule } from './generated.ts';
import type { ShaderVariant } from './loader.ts';

export type ShaderSettings = Required<Omit<ShaderVariant, 'root'>>;

/** What a body's kernels are compiled for. Every number stays a uniform, so that a slider never recompiles. */
export interface Specialisation extends ShaderSettings {
  /** The optional columns that the kernels keep in each particle's record. */
  accumulated: Column[];
  /** Whether they need the files of optional-files.ts, and of extra-files.ts. */
  usesOptionalFiles: boolean;
  usesExtraFiles: boolean;
}

/** The specialisation for a body's free particles in a scene. Constraints and maps add to it with `extended`. */
export function specialisationOf(scene: Scene, body: Body, tuning: Tuning): Specialisation {
  const forces = activeForces(scene.forces);
  const accumulated = accumulatedColumnsOf(body, scene);
  const [events, bodySource] = [eventConditionsOf(scene), definitionOf(body).wgsl?.(body)];
  const recordsLyapunov = accumulated.some(({ name }) => name === 'tangent');
  const landingEvents = eventsOf(scene).reduce(
    (bits, { fate }, index) => bits | (fate === 'landed' ? 2 << index : 0),
    0,
  );
  return {
    accumulated,
    usesOptionalFiles:
      scene.colliders.length > 0 ||
      collides(body, scene) ||
      isEmitter(body) ||
      Boolean(events ?? bodySource ?? scene.records) ||
      forces.some(({ definition }) => 'wgsl' in definition),
    usesExtraFiles:
      accumulated.length > 0 || forces.some(({ name }) => name !== 'mobius' && name !== 'gravity'),
    generated: {
      // The linker resolves a member's type even where `@if` drops the member.
      'generated/events.wgsl': events?.wgsl ?? 'struct Parameters { unused: u32 }',
      ...(bodySource && { [`bodies/${body.type}.wgsl`]: bodySource }),
      ...(recordsLyapunov && linearisationModule(forces)),
      ...forceModules(forces),
      ...columnModules(accumulated),
      ...shapeModule(shapesOf(scene.colliders)),
      ...slotModule(body.type),
    },
    conditions: {
      accumulates: accumulated.length > 0,
      compensated: scene.precision === 'extended',
      hasForces: forces.length > 0,
      dependsOnTime:
        events?.dependsOnTime === true || forces.some(({ definition }) => definition.dependsOnTime),
      // A surface has drag.
      dependsOnVelocity: forces.some(
        ({ definition }) => definition.dependsOnVelocity || definition.hasSurface,
      ),
      jumps: forces.some(({ definition }) => definition.jumps),
      events: events !== undefined,
      recordsEnergy: hasRecord(scene, 'energy'),
      recordsLyapunov,
      surface: forces.some(({ definition }) => definition.hasSurface),
      fluidDrag: hasFluid(scene.forces),
      restrained: isRestrained(body),
      movesPins: pinMotionOf(body) !== undefined,
      emits: isEmitter(body),
      runsBothBranches: tuning.runsBothBranches,
      colliders: scene.colliders.length > 0,
      collides: collides(body, scene),
      ...contactConditionsOf(scene.colliders),
      fates: scene.fates !== undefined,
      stopsAtFate: scene.fates?.after === 'stop',
      respawns: scene.fates?.after === 'respawn',
    },
    constants: {
      ...u32Constants({
        ...Object.fromEntries(forces.map(({ name, entries }) => [`${name.toUpperCase()}_ENTRIES`, entries])),
        WORKGROUP_SIZE: tuning.workgroupSize,
        COLLIDER_COUNT: scene.colliders.length,
        ...CONTACT_LIMITS,
        MAX_DRAG_SUBSTEPS,
        BISECTIONS,
        LANDING_EVENTS: landingEvents,
      }),
      ...contactConstantsOf(scene.colliders),
      CONTACT_SKIN,
      GRAZING_ANGLE,
      DRAG_SUBSTEP_LOSS,
      SINGLE_SUBSTEP_LOSS,
      TRAPEZOIDAL_DRAG,
      MAX_RATE_STEP_SQUARED,
      MAX_RANGE_FRACTION_SQUARED,
      MAX_ROUNDING_ERROR,
      ...floatConstants({ FINITE_RANGE, PARKING_DISTANCE, UNDEFINED_ACCELERATION, NO_VALUE }),
    },
  };
}

export function extended(
  base: Specialisation,
  { generated, conditions, constants }: Partial<ShaderSettings>,
): Specialisation {
  return {
    ...base,
    generated: { ...base.generated, ...generated },
    conditions: { ...base.conditions, ...conditions },
    constants: { ...base.constants, ...constants },
  };
}

/** Writes integers as WGSL's u32 literals. */
export function u32Constants(values: Record<string, number>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, `${value}u`]));
}

/** Writes numbers as WGSL's float literals, so that whole ones are not taken for integers. */
export function floatConstants(values: Record<string, number>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value.toExponential()]));
}
