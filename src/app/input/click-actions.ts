import { vec3d } from 'wgpu-matrix';
import { InputError } from '../../core/errors.ts';
import { Vec3 } from '../../cpu/common/vector.ts';
import { ColliderSet } from '../../cpu/contact/colliders.ts';
import { ForceField } from '../../cpu/forces/index.ts';
import { PALETTES } from '../../render/palettes.ts';
import type { PickQuery } from '../../render/picking.ts';
import { muzzleOf, radiusOf } from '../../scene/bodies/index.ts';
import { withSettings } from '../../scene/edit.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Scene } from '../../scene/schema.ts';
import { samePhysics } from '../../simulation/structure.ts';
import { JobRunner } from '../lab/job-runner.ts';
import { showTrajectories } from '../lab/trajectory-overlay.ts';
import type { Session } from '../session.ts';
import { notify } from '../ui/notices.ts';
import { rayOf } from './ray.ts';

/** The points along the pointer's ray that are tested against a force's surface. */
const RAY_POINTS = 4000;
/** The time that a ball takes to reach the pointer when there is no friction, in s. */
const TRAVEL_SECONDS = 1.5;

/** Casts a sphere from the eye through the pointer, and returns where it first touches a surface that is drawn. */
function castSphere(scene: Scene, pointer: PickQuery, radius: number): Vector | undefined {
  const { eye, ray } = rayOf(scene.view.camera, pointer);
  const pointAt = (fraction: number): Vec3 => new Vec3().copy(eye).add(ray, fraction);

  const shown = { ...scene, colliders: scene.colliders.filter(({ hidden }) => !hidden) };
  let fraction = new ColliderSet(shown).cast(eye, ray, radius);
  const forces = new ForceField(scene);
  const hasSurface = forces.sample(eye).surface !== undefined;
  for (let point = 0; hasSurface && point < RAY_POINTS * Math.min(fraction, 1); point++) {
    const [from, to] = [point, point + 1].map((index) => forces.sample(pointAt(index / RAY_POINTS)).surface!);
    fraction = Math.min(fraction, (point + (from!.landing(to!) ?? Infinity)) / RAY_POINTS);
  }
  // Stay 2 mm short of the surface, so that a shell reaches the target before it lands.
  const { x, y, z } = pointAt(fraction - 0.002 / ray.length());
  return fraction <= 1 ? [x, y, z] : undefined;
}

/** Carries out the scene's `view.click` action: aiming a gun at the clicked point, or sending a ball there. */
export class ClickActions {
  private readonly session: Session;
  private jobs: JobRunner | undefined;
  private aiming: AbortController | undefined;

  constructor(session: Session) {
    this.session = session;
  }

  async handleClick(pointer: PickQuery): Promise<void> {
    const { scene } = this.session;
    const gunIndex = scene.bodies.findIndex(muzzleOf);
    const body = scene.bodies[scene.view.click === 'aim' ? gunIndex : 0];
    if (!body)
      throw new InputError(
        `There is no ${scene.view.click === 'aim' ? 'gun to aim' : 'body to send'}. Add one in the panel.`,
      );
    const target = castSphere(scene, pointer, radiusOf(body));
    if (!target)
      throw new InputError('There is no surface under the pointer. Click on the ground or the strip.');
    await (scene.view.click === 'aim' ? this.aim(gunIndex, target) : this.send(target));
  }

  /** Launches the first particle towards the target, at the speed from which the floor's friction stops it there. */
  private async send(target: Vector): Promise<void> {
    const { session } = this;
    const { scene, run } = session;
    const from = [...(await session.engine.sample()).snapshot.position.subarray(0, 3)] as Vector;
    const deceleration =
      (scene.colliders[0]?.kineticFriction ?? 0) * Math.hypot(...(scene.forces.gravity?.acceleration ?? []));
    const distance = vec3d.distance(from, target);
    if (!(distance > 0)) return;
    const rate = deceleration > 0 ? Math.sqrt((2 * deceleration) / distance) : 1 / TRAVEL_SECONDS;
    await session.applyGrab(run, { method: 'hold', id: 0, vector: from });
    await session.applyGrab(run, {
      method: 'release',
      id: 0,
      vector: target.map((value, axis) => rate * (value - from[axis]!)) as Vector,
    });
  }

  private async aim(gunIndex: number, to: Vector): Promise<void> {
    const { session } = this;
    const { scene } = session;
    const gun = muzzleOf(scene.bodies[gunIndex]!)!;
    this.aiming?.abort();
    const aiming = (this.aiming = new AbortController());
    const { signal } = aiming;
    const cancelIfOutdated = (): void => {
      if (samePhysics(session.scene, scene)) return;
      aiming.abort();
      notify('aim');
    };
    session.addEventListener('change', cancelIfOutdated, { signal });
    notify('aim', 'Aiming…');
    this.jobs ??= new JobRunner(session);
    const problem = { from: gun.position, to, speed: gun.speed };
    let solutions: {
      azimuthDeg: number;
      elevationDeg: number;
      flightTime: number;
      stepTooLong: boolean;
      miss: number;
      points: Vector[];
    }[] = [];
    // With adaptive steps, the CPU's coarser search ends before a software adapter has compiled the code for contact.
    const { kind } = session.engine;
    const onCpu =
      kind === 'cpu' ||
      (kind === 'software' && scene.flights?.stepping !== 'fixed' && scene.colliders.length > 0);
    session.urgentJobs++;
    try {
      await this.jobs.run('aim', [scene, problem], { signal, onCpu }, (found) => (solutions = found));
    } catch (error) {
      if (signal.aborted) return;
      notify('aim');
      throw error;
    } finally {
      session.urgentJobs--;
      session.removeEventListener('change', cancelIfOutdated);
    }
    const [quickest] = solutions;
    if (!quickest)
      return notify(
        'aim',
        `Out of reach: no shot at ${gun.speed} m/s was found that gets there within ${scene.duration} s.`,
      );

    const settings = (['azimuthDeg', 'elevationDeg'] as const).map(
      (key) => `bodies.${gunIndex}.${key}=${quickest[key]}`,
    );
    // Another scene may have been loading while the search ended.
    await session.settled();
    if (!samePhysics(session.scene, scene)) return notify('aim');
    await session.edit((current) => withSettings(current, settings));
    await session.reset();
    const list = solutions.map(
      ({ elevationDeg, flightTime }) => `${flightTime.toFixed(1)} s at ${elevationDeg.toFixed(1)}°`,
    );
    // Only the worker needs the search, so the page loads its module only for a warning.
    const warnings = solutions.some(({ stepTooLong }) => stepTooLong || scene.flights?.stepping === 'fixed')
      ? (await import('../../lab/aim/aim.ts')).aimWarnings(scene, problem, solutions)
      : [];
    notify(
      'aim',
      `${solutions.length === 1 ? 'One trajectory reaches' : `${solutions.length} trajectories reach`} the target: ${list.join(', ')}.${solutions.length > 1 ? ' The gun fires the first.' : ''}${warnings.map(({ message }) => `\n${message}`).join('')}`,
    );
    const { warm, third } = PALETTES[scene.view.palette];
    const lines = solutions.map(({ points }, index) => ({
      points,
      interval: 0,
      strokeStyle: index === 0 ? warm : third,
      lineWidth: 2,
      dash: index === 0 ? [] : [7, 5],
    }));
    showTrajectories(session, lines, signal, () => notify('aim'));
  }
}
