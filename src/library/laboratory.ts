// Each function here checks and copies its arguments at once, and only then loads the code that does the work.
import { InputError } from '../core/errors.ts';
import type { Scene, SceneInput } from '../scene/schema.ts';
import { refuse, requireKeys, toNumber, toNumbers, toVector } from './arguments.ts';
import type {
  AimProblem,
  AimSolution,
  FateMap,
  MapAxis,
  MapOptions,
  Solution,
  SweepRow,
  Target,
  TaskOptions,
  ValidationReport,
} from './laboratory-types.ts';
import { parseScene } from './scenes.ts';
import { Task } from './task.ts';

const DEFAULT_MAP_SIZE = 128;

function toPath(name: string, path: unknown): string {
  return typeof path === 'string' ? path : refuse(name, path, 'text, such as "forces.mobius.gm"');
}

function toAxis(name: string, axis: MapAxis): MapAxis {
  requireKeys(name, axis, ['path', 'from', 'to']);
  const { path, from, to } = axis;
  return {
    path: toPath(`${name}.path`, path),
    from: toNumber(`${name}.from`, from),
    to: toNumber(`${name}.to`, to),
  };
}

function sweepArguments(
  scene: SceneInput,
  path: string,
  values: ArrayLike<number>,
  options: TaskOptions,
): [Task, Scene, path: string, values: number[]] {
  return [new Task(options), parseScene(scene), toPath('path', path), toNumbers('values', values)];
}

/**
 * Runs a parameter sweep. For each of `values`, it sets the scene's number at `path`, such as `forces.mobius.gm`,
 * simulates every particle until its fate or the scene's `duration`, and returns a row of statistics. Every value
 * uses the same random seed.
 */
export async function sweep(
  scene: SceneInput,
  path: string,
  values: ArrayLike<number>,
  options: TaskOptions = {},
): Promise<SweepRow[]> {
  const given = sweepArguments(scene, path, values, options);
  return (await import('./studies.ts')).sweepRows(...given);
}

/** Sweeps as `sweep` does, and then bisects for the ends of the ranges in which the statistics meet a target. */
export async function solve(
  scene: SceneInput,
  path: string,
  values: ArrayLike<number>,
  target: Target,
  options: TaskOptions = {},
): Promise<Solution> {
  const given = sweepArguments(scene, path, values, options);
  requireKeys('target', target, ['lostAtMost', 'where', 'flying']);
  const { lostAtMost, where, flying = 'lost' } = target;
  if (lostAtMost === undefined && where === undefined)
    throw new InputError('target: found nothing to meet; allowed: lostAtMost, where or both');
  if (lostAtMost !== undefined && !(typeof lostAtMost === 'number' && lostAtMost >= 0 && lostAtMost <= 1))
    refuse('target.lostAtMost', lostAtMost, 'a fraction from 0 to 1');
  if (where !== undefined && typeof where !== 'string')
    refuse('target.where', where, 'text, such as "lost < 5%"');
  if (flying !== 'lost' && flying !== 'safe') refuse('target.flying', flying, 'lost, safe');
  return (await import('./studies.ts')).solveFor(...given, {
    lostAtMost,
    where,
    flyingIsLost: flying === 'lost',
  });
}

/** Maps one particle's fate over two of the scene's numbers, with a flight for each cell of a square grid. */
export async function map(
  scene: SceneInput,
  x: MapAxis,
  y: MapAxis,
  options: MapOptions = {},
): Promise<FateMap> {
  const given = [new Task(options, ['size']), parseScene(scene), toAxis('x', x), toAxis('y', y)] as const;
  const { size = DEFAULT_MAP_SIZE } = options;
  toNumber('options.size', size);
  return (await import('./studies.ts')).fateMap(...given, size);
}

/** Finds up to eight launches that pass within 1 cm of a target under the scene's forces, quickest first. */
export async function aim(
  scene: SceneInput,
  problem: AimProblem,
  options: TaskOptions = {},
): Promise<AimSolution[]> {
  const given = [new Task(options), parseScene(scene)] as const;
  requireKeys('problem', problem, ['from', 'to', 'speed']);
  const [from, to] = [toVector('problem.from', problem.from), toVector('problem.to', problem.to)];
  const speed = toNumber('problem.speed', problem.speed);
  return (await import('./studies.ts')).launches(...given, { from, to, speed });
}

/** Checks the GPU against the f64 reference on a scene, or without one on the standard suite. */
export async function validate(scene?: SceneInput, options: TaskOptions = {}): Promise<ValidationReport> {
  const task = new Task(options);
  if (options.backend === 'cpu')
    throw new InputError(
      'options.backend: found cpu, which is the reference itself; allowed here: auto, gpu',
    );
  const parsed = scene === undefined ? undefined : parseScene(scene);
  const [{ standardSuite }, { suiteFor }, { validate: runSuite }] = await Promise.all([
    import('../validate/standard-suite.ts'),
    import('../validate/suite.ts'),
    import('../validate/validate.ts'),
  ]);
  const suite = parsed ? suiteFor(parsed.name ?? 'scene', parsed) : standardSuite();
  return task.run((backend, { signal, onProgress }) => {
    const beforeCheck = (fraction: number): void => {
      onProgress?.(fraction);
      signal?.throwIfAborted();
    };
    return runSuite(backend, suite, { onProgress: beforeCheck });
  }, 'gpu');
}
