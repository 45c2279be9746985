import { topologyOf, type Body } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Tuning } from '../device/tuning.ts';
import { largestListedBuffer } from './buffer-sizes.ts';
import { directMethod } from './direct/method.ts';
import { withExtraPasses } from './extra-passes.ts';
import { iterativeMethod } from './iterative/method.ts';
import { hasExtraPasses, type LinkMethod } from './method.ts';

/** It is undefined for a body without links. */
export function linkMethodOf(
  scene: Scene,
  body: Body,
  tuning: Tuning,
): (LinkMethod & { largestListedBuffer(): number }) | undefined {
  const topology = topologyOf(body);
  if (!topology) return undefined;
  const method =
    scene.linkSolver === 'direct'
      ? directMethod(scene, body, topology, tuning)
      : iterativeMethod(scene, topology, tuning);
  return {
    ...(hasExtraPasses(topology) ? withExtraPasses(method, scene, topology, tuning) : method),
    largestListedBuffer: () => largestListedBuffer(scene, topology),
  };
}
