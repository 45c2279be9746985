import { isWhole, type LinkTest } from '../../scene/constraints/breakage.ts';
import { faceCrowdingOf } from '../../scene/constraints/faces.ts';
import type { Kick } from '../../scene/constraints/direct/method.ts';
import type { Topology } from '../../scene/constraints/topology.ts';
import type { Particle } from '../common/particle.ts';
import { Vec3 } from '../common/vector.ts';

const [one, other, velocity] = [new Vec3(), new Vec3(), new Vec3()];

/**
 * Applies the force −k A |u·N| (u·N) N to each whole face of a mesh, in equal shares to its corners. The velocity is that
 * of the last step for the direct solver, and of the predicted one for the iterative.
 */
export function applySurfaceAir(
  particles: readonly Particle[],
  topology: Topology,
  wind: Vec3,
  { dt, inverseMass, isHalf }: Kick,
  holds: LinkTest | undefined,
): void {
  const { mesh, airDrag } = topology.surface!;
  const crowding = faceCrowdingOf(topology);
  const forces = particles.map(() => new Vec3());
  for (const [at, face] of mesh.faces.entries()) {
    if (holds && !isWhole(face, holds)) continue;
    const corners = face.map((corner) => particles[corner]!);
    const normal = new Vec3();
    for (let next = 2; next < corners.length; next++) {
      one.copy(corners[next - 1]!.position).add(corners[0]!.position, -1);
      normal.add(one.cross(other.copy(corners[next]!.position).add(corners[0]!.position, -1)));
    }
    const area = normal.length() / 2;
    if (!(area > 0)) continue;
    normal.scale(1 / (2 * area));
    velocity.copy(wind).scale(-1);
    for (const { displacement, lastDisplacement = displacement } of corners)
      velocity.add(lastDisplacement, 1 / (corners.length * dt));
    const speed = velocity.dot(normal);
    const resistance = airDrag * area * Math.abs(speed);
    const force = (-resistance * speed) / (1 + crowding[at]! * resistance * inverseMass * dt);
    for (const corner of face) forces[corner]!.add(normal, force / face.length);
  }
  for (const [at, { held, stop, displacement }] of particles.entries())
    if (!held && !stop) displacement.add(forces[at]!, inverseMass * dt * dt * (isHalf ? 1 / 2 : 1));
}
