// A Poincaré section as points on two axes, for a picture.
import type { TaskOptions } from '../../core/task.ts';
import { initialStateOf } from '../../cpu/bodies/index.ts';
import { Vec3 } from '../../cpu/common/vector.ts';
import { ForceField } from '../../cpu/forces/index.ts';
import { observerOf } from '../../cpu/formula/evaluate.ts';
import { InputError } from '../../core/errors.ts';
import { isLinked, locateParticle, massOf, radiusOf } from '../../scene/bodies/index.ts';
import { collides } from '../../scene/collisions.ts';
import { parseScene } from '../../scene/parse.ts';
import type { Scene } from '../../scene/schema.ts';
import type { AccuracyCounts } from '../../simulation/accuracy/limits.ts';
import type { Backend } from '../../simulation/backend.ts';
import { MAX_STEPS } from '../../simulation/clock.ts';
import { stepsFor } from '../../simulation/run.ts';
import { CROSSING_WIDTH } from '../../simulation/section.ts';
import { recordSection, sectionFormulaOf } from './recorder.ts';

/** The formula that rises through zero, and those of the picture's two axes. */
export type SectionFormulas = [surface: string, across: string, up: string];

/** Each crossing's particle and its place on the two axes. */
export interface SectionPoints {
  id: Uint32Array;
  across: Float64Array;
  up: Float64Array;
}

/** The crossings since the last update, as rows and as points, and how far the run has come. */
export interface SectionUpdate extends AccuracyCounts {
  parts: Float64Array[];
  points: SectionPoints[];
  time: number;
}

/** The picture gets new points about this often, in s. */
const UPDATE_SECONDS = 0.3;
/** A picture gains nothing from more points than this. */
const MAX_POINTS = 2_000_000;

export function sectionFormulasOf({ view, forces }: Scene): SectionFormulas {
  if (view.section) return view.section as SectionFormulas;
  return forces.mobius ? ['z', 'hypot(x, y)', '(x*vx + y*vy)/hypot(x, y)'] : ['x', 'y', 'vy'];
}

/** The function that puts rows of crossings on the two axes. It throws at once if a formula has a mistake. */
export function projectorOf(
  scene: Scene,
  [, ...axes]: SectionFormulas,
): (rows: Float64Array) => SectionPoints {
  const [acrossOf, upOf] = axes.map((text, axis) =>
    observerOf(sectionFormulaOf(text, scene, axis ? 'Up' : 'Across'), scene.forces),
  );
  const state = { position: new Vec3(), velocity: new Vec3(), energy: 0, time: 0 };
  return (rows) => {
    const count = rows.length / CROSSING_WIDTH;
    const points = {
      id: new Uint32Array(count),
      across: new Float64Array(count),
      up: new Float64Array(count),
    };
    for (let [row, at] = [0, 0]; row < count; row++, at += CROSSING_WIDTH) {
      state.time = rows[at + 1]!;
      state.position.set(rows[at + 2]!, rows[at + 3]!, rows[at + 4]!);
      state.velocity.set(rows[at + 5]!, rows[at + 6]!, rows[at + 7]!);
      state.energy = rows[at + 8]!;
      points.id[row] = rows[at]!;
      points.across[row] = acrossOf!(state)[0]!;
      points.up[row] = upOf!(state)[0]!;
    }
    return points;
  };
}

/** Follows a scene's particles for its duration, each through one life, and yields their crossings as they come. */
export async function* runSection(
  backend: Backend,
  original: Scene,
  formulas: SectionFormulas,
  { signal, onProgress }: TaskOptions = {},
): AsyncGenerator<SectionUpdate> {
  const scene: Scene = {
    ...original,
    records: undefined,
    fates: original.fates && { ...original.fates, after: 'stop' },
  };
  const [surface, project] = [sectionFormulaOf(formulas[0], scene, 'Section'), projectorOf(scene, formulas)];
  const lastStep = Math.min(stepsFor(scene.duration, scene.dt), MAX_STEPS);
  const parts: Float64Array[] = [];
  let [total, slice] = [0, 16];
  const simulation = await backend.create(scene);
  let recorder;
  try {
    recorder = await recordSection(backend, simulation, surface, (rows) => {
      parts.push(rows);
      total += rows.length / CROSSING_WIDTH;
    });
    while (simulation.steps < lastStep && total < MAX_POINTS) {
      signal?.throwIfAborted();
      const began = performance.now();
      await recorder.step(Math.min(slice, lastStep - simulation.steps));
      slice = Math.ceil(slice * Math.min(4, (1000 * UPDATE_SECONDS) / (performance.now() - began)));
      onProgress?.(Math.max(simulation.steps / lastStep, total / MAX_POINTS));
      const { moving, stepTooLong, roundingLoss } = await simulation.countFates();
      yield {
        points: parts.map(project),
        parts: parts.splice(0),
        time: simulation.time,
        stepTooLong,
        roundingLoss,
      };
      if (moving === 0) return;
      await new Promise((resolve) => setTimeout(resolve));
    }
  } finally {
    recorder?.dispose();
    simulation.dispose();
  }
}

/** The scene with only one of its free particles, from the start of its first life. */
export function orbitScene(scene: Scene, id: number, duration: number): Scene {
  const { bodyIndex, index } = locateParticle(scene.bodies, id);
  const body = scene.bodies[bodyIndex]!;
  if (isLinked(body)) throw new InputError(`Particle ${id} has links, and cannot fly alone.`);
  if (collides(body, scene))
    throw new InputError(`Particle ${id} collides with others, and cannot fly alone.`);
  const start = initialStateOf(scene, new ForceField(scene), { seed: scene.seed, bodyIndex, index, life: 0 });
  const [positions, velocities] = [start.position, start.velocity].map(({ x, y, z }) => [[x, y, z]]);
  const { stepDamping, holdBack, elasticity } = body;
  const material = { mass: massOf(body, index), radius: radiusOf(body), stepDamping, holdBack, elasticity };
  return parseScene({
    ...scene,
    collisions: undefined,
    duration,
    flights: undefined,
    bodies: [{ type: 'points', positions, velocities, ...material }],
    view: { ...scene.view, compare: [] },
  });
}
