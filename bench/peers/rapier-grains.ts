import {
  CoefficientCombineRule,
  ColliderDesc,
  init,
  RigidBodyDesc,
  World,
} from '@dimforge/rapier3d-simd-compat';
import { GRAIN, vectorsOf, type Pile, type PileRun } from '../piles.ts';

/** Grains as Rapier's rigid balls, which do not turn or sleep. Its length unit is one grain. */
export async function rapierGrains({ side, position, velocity }: Pile, dt: number): Promise<PileRun> {
  await init();
  const { radius, restitution, friction, gravity } = GRAIN;
  const world = new World({ x: 0, y: 0, z: -gravity });
  world.timestep = dt;
  world.lengthUnit = 2 * radius;
  // At the default of 30 Hz, the pile keeps 5% of overlap at any dt.
  world.integrationParameters.contact_natural_frequency = 90;
  const slab = (x: number, y: number, z: number): ColliderDesc =>
    ColliderDesc.cuboid(side, side, side).setTranslation(x * side, y * side, z * side);
  world.createCollider(slab(0.5, 0.5, -1).setFriction(friction).setRestitution(restitution));
  for (const [x, y] of [
    [-1, 0.5],
    [2, 0.5],
    [0.5, -1],
    [0.5, 2],
  ] as const)
    world.createCollider(slab(x, y, 0.9).setFriction(0).setFrictionCombineRule(CoefficientCombineRule.Min));

  const velocities = vectorsOf(velocity);
  const bodies = vectorsOf(position).map(([x, y, z], id) => {
    const description = RigidBodyDesc.dynamic()
      .setTranslation(x!, y!, z!)
      .setLinvel(...(velocities[id] as [number, number, number]));
    const body = world.createRigidBody(description.lockRotations().setCanSleep(false));
    world.createCollider(ColliderDesc.ball(radius).setFriction(friction).setRestitution(restitution), body);
    return body;
  });
  const packed = (vectors: { x: number; y: number; z: number }[]): number[] =>
    vectors.flatMap(({ x, y, z }) => [x, y, z]);
  return {
    step(steps) {
      for (let step = 0; step < steps; step++) world.step();
    },
    read: async () => ({
      side,
      position: packed(bodies.map((body) => body.translation())),
      velocity: packed(bodies.map((body) => body.linvel())),
    }),
    dispose: () => world.free(),
  };
}
