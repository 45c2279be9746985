import { mat4d, vec3d } from 'wgpu-matrix';
import { InputError } from '../../core/errors.ts';
import { Vec3 } from '../../cpu/common/vector.ts';
import { ColliderSet } from '../../cpu/contact/colliders.ts';
import { ForceField } from '../../cpu/forces/index.ts';
import { eyeOf, viewProjectionOf } from '../../render/camera.ts';
import { PALETTES } from '../../render/palettes.ts';
import { muzzleOf, radiusOf } from '../../scene/bodies/index.ts';
import { withSettings } from '../../scene/edit.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Scene } from '../../scene/schema.ts';
import { samePhysics } from '../../simulation/structure.ts';
import { JobRunner } from '../lab/jobs.ts';
import { showLines } from '../lab/trails.ts';
import type { Session } from '../session.ts';
import { notify } from '../ui/notices.ts';

/** In camera distances, and the points along it at which the strip is looked for. */
const SIGHT = { length: 6, points: 4000 };
/** Where nothing brakes a ball, it takes this long to the pointer, in s. */
const SENDING_SECONDS = 1.5;

/** Where a ball of this radius would land if it flew along the line of sight. `place` is in clip space. */
function surfaceAt(
  scene: Scene,
  place: [number, number],
  aspect: number,
  radius: number,
): Vector | undefined {
  const { camera } = scene.view;
  const eye = new Vec3(...eyeOf(camera));
  const way = new Vec3(
    ...vec3d.transformMat4([...place, 0.5], mat4d.inverse(viewProjectionOf(camera, aspect))),
  ).add(eye, -1);
  way.scale((SIGHT.length * camera.distance) / way.length());
  const along = (share: number): Vec3 => new Vec3().copy(eye).add(way, share);

  let share = new ColliderSet(scene.colliders).resolve(eye, way, radius, new Vec3(), 1).impact;
  const forces = new ForceField(scene);
  const hasSurface = forces.sample(eye).surface !== undefined;
  for (let point = 0; hasSurface && point < SIGHT.points * Math.min(share, 1); point++) {
    const [from, to] = [point, point + 1].map((at) => forces.sample(along(at / SIGHT.points)).surface!);
    share = Math.min(share, (point + (from!.landing(to!) ?? Infinity)) / SIGHT.points);
  }
  // A hair above the surface, so that a shell gets there before it lands.
  const { x, y, z } = along(share - 0.002 / way.length());
  return share <= 1 ? [x, y, z] : undefined;
}

/** What a click on a surface does, as `view.click` says. */
export class Clicks {
  private readonly session: Session;
  private jobs: JobRunner | undefined;
  private aiming: AbortController | undefined;

  constructor(session: Session) {
    this.session = session;
  }

  async at(place: [number, number], aspect: number): Promise<void> {
    const { scene } = this.session;
    const gunIndex = scene.bodies.findIndex(muzzleOf);
    const body = scene.bodies[scene.view.click === 'aim' ? gunIndex : 0];
    if (!body)
      throw new InputError(
        `view.click: found "${scene.view.click}", but no body for it; allowed: a gun to aim, or any body to send`,
      );
    const target = surfaceAt(scene, place, aspect, radiusOf(body));
    if (!target)
      throw new InputError('There is no surface under the pointer. Click on the ground or the strip.');
    await (scene.view.click === 'aim' ? this.aim(gunIndex, target) : this.send(target));
  }

  /** On a floor with friction, the first particle comes to rest at the pointer. */
  private async send(target: Vector): Promise<void> {
    const { session } = this;
    const { scene, run } = session;
    const from = [...(await session.engine.sample()).snapshot.position.subarray(0, 3)] as Vector;
    const braking =
      (scene.colliders[0]?.kineticFriction ?? 0) * Math.hypot(...(scene.forces.gravity?.acceleration ?? []));
    const distance = vec3d.distance(from, target);
    if (!(distance > 0)) return;
    const rate = braking > 0 ? Math.sqrt((2 * braking) / distance) : 1 / SENDING_SECONDS;
    await session.handle(run, { verb: 'hold', id: 0, vector: from });
    await session.handle(run, {
      verb: 'release',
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
    const dropIfOutdated = (): void => {
      if (samePhysics(session.scene, scene)) return;
      aiming.abort();
      notify('aim');
    };
    session.addEventListener('change', dropIfOutdated, { signal });
    notify('aim', 'Aiming…');
    this.jobs ??= new JobRunner(session);
    let ways: { azimuthDeg: number; elevationDeg: number; flightTime: number; points: Vector[] }[] = [];
    try {
      await this.jobs.run(
        'aim',
        [scene, { from: gun.position, to, speed: gun.speed }],
        { signal },
        (found) => (ways = found),
      );
    } catch (error) {
      if (signal.aborted) return;
      notify('aim');
      throw error;
    } finally {
      session.removeEventListener('change', dropIfOutdated);
    }
    const [quickest] = ways;
    if (!quickest)
      return notify(
        'aim',
        `Out of reach: no shot at ${gun.speed} m/s was found that gets there within ${scene.duration} s.`,
      );

    const settings = (['azimuthDeg', 'elevationDeg'] as const).map(
      (key) => `bodies.${gunIndex}.${key}=${quickest[key]}`,
    );
    await session.edit((current) => withSettings(current, settings));
    await session.reset();
    const list = ways.map(
      ({ elevationDeg, flightTime }) => `${flightTime.toFixed(1)} s at ${elevationDeg.toFixed(1)}°`,
    );
    notify(
      'aim',
      `${ways.length === 1 ? 'One way' : `${ways.length} ways`} there: ${list.join(', ')}.${ways.length > 1 ? ' The gun fires the first.' : ''}`,
    );
    const { warm, third } = PALETTES[scene.view.palette];
    const lines = ways.map(({ points }, way) => ({
      points,
      interval: 0,
      strokeStyle: way === 0 ? warm : third,
      lineWidth: 2,
      dash: way === 0 ? [] : [7, 5],
    }));
    showLines(session, lines, signal, () => notify('aim'));
  }
}
