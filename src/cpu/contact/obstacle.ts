// What the direct solver knows of the colliders, so that a link that pushes a particle against one meets resistance.
import { DIRECT_METHOD } from '../../scene/constraints/direct/method.ts';
import type { Obstacle, Particle } from '../common/particle.ts';
import { Vec3 } from '../common/vector.ts';
import { velocityOfSurface } from './slide.ts';
import type { Solids } from './solids.ts';
import { Surface, type Ball, type Tangent } from './surfaces.ts';

const [change, before, last] = [new Vec3(), new Vec3(), new Vec3()];

/** A surface's move along its normal in the step whose middle is `ahead` steps from now. */
function moveOf(surface: Tangent, ahead: number): number {
  return surface.motion ? velocityOfSurface(surface, ahead).dot(surface.normal) : 0;
}

/** The move along the normal in a step that may bounce off a plane. `move` is that without the plane, and times are in steps. */
function moveWithBounce(gap: number, move: number, acceleration: number, restitution: number): number {
  if (move >= -gap) return -gap;
  const velocity = move - acceleration / 2;
  const speed = Math.sqrt(Math.max(velocity * velocity - 2 * acceleration * gap, 0));
  const timeLeft = 1 - Math.min((2 * gap) / Math.max(speed - velocity, 1e-30), 1);
  return Math.max((restitution * speed + (acceleration * timeLeft) / 2) * timeLeft, 0) - gap;
}

/** The surface that a particle's predicted displacement comes nearest to, if any is within reach. */
export function obstacleOf(solids: Solids, ball: Ball, particle: Particle): Obstacle | undefined {
  const { position, displacement, inContact } = particle;
  const sweeps = solids.meshes.map(({ frame }) => frame?.sweepAt(position) ?? 0);
  solids.measure(ball, position, 2 * (ball.travel + Math.max(0, ...sweeps)));
  const clearanceOf = (surface: Tangent): number =>
    surface.gap + Math.min(displacement.dot(surface.normal) - moveOf(surface, 1 / 2), 0);
  const { tangents } = solids;
  if (tangents.length === 0) return undefined;
  const nearest = tangents.reduce((best, surface) =>
    clearanceOf(surface) < clearanceOf(best) ? surface : best,
  );
  const [normal, gap, ownMove] = [
    new Vec3().copy(nearest.normal),
    Math.max(nearest.gap, 0),
    moveOf(nearest, 1 / 2),
  ];
  if (inContact) return { normal, least: ownMove - gap };

  // The rest is measured from the surface.
  last.copy(particle.lastDisplacement!);
  if (nearest.motion) last.add(velocityOfSurface(nearest, -1 / 2), -1);
  const move = displacement.dot(normal) - ownMove;
  const acceleration = change.copy(displacement).add(last, -1).dot(normal) - ownMove;
  const least = moveWithBounce(gap, move, acceleration, nearest.collider.restitution);
  // A rebound holds for one more step, in which the links pass it on.
  const gapBefore = (): number =>
    nearest instanceof Surface
      ? nearest.measure(ball, before.copy(position).add(last, -1))
      : gap - last.dot(normal);
  const rebounds = nearest.gap >= 0 && gapBefore() < -DIRECT_METHOD.BOUNCE_DEPTH * ball.travel;
  return { normal, least: ownMove + (rebounds ? Math.max(least, move) : least) };
}

/**
 * Takes out of a solved displacement what the links have pushed into the obstacle, since contact would give it back as
 * a bounce. A resting particle keeps it, as the load for its friction. `free` is the displacement without links.
 */
export function withoutBlockedPush({ obstacle, displacement, inContact }: Particle, free: Vec3): void {
  if (!obstacle || inContact) return;
  const { normal, least } = obstacle;
  const move = displacement.dot(normal);
  if (move < least) displacement.add(normal, Math.min(least, free.dot(normal)) - move);
}
