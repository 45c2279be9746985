import * as z from 'zod';
import { cloudSchema } from './cloud.ts';
import { edgeLaunchSchema } from './edge-launch.ts';
import { pointsSchema } from './points.ts';
import { surfaceJumpSchema } from './surface-jump.ts';

export const bodySchema = z.discriminatedUnion('type', [
  pointsSchema,
  edgeLaunchSchema,
  surfaceJumpSchema,
  cloudSchema,
]);

export type Body = z.output<typeof bodySchema>;
export type GeneratedBody = Extract<Body, { count: number }>;

export function isGenerated(body: Body): body is GeneratedBody {
  return 'count' in body;
}

export function bodySize(body: Body): number {
  return isGenerated(body) ? body.count : body.positions.length;
}

export function particleCount(bodies: readonly Body[]): number {
  return bodies.reduce((sum, body) => sum + bodySize(body), 0);
}

/** Whether the body's kernel has the tether and the per-step fractions. A cloud that uses none does not pay for them. */
export function isRestrained(body: Body): boolean {
  return !isGenerated(body) || body.stepDamping > 0 || body.holdBack > 0 || body.elasticity > 0;
}

export function radiusOf(body: Body): number {
  return isGenerated(body) ? body.particleRadius : body.radius;
}

export function massOf({ mass }: Body, index: number): number {
  return typeof mass === 'number' ? mass : mass[index]!;
}

export function needsStrip(body: Body): boolean {
  return body.type === 'edge-launch' || body.type === 'surface-jump';
}
