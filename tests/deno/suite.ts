import { isGenerated } from '../../src/scene/bodies/index.ts';
import { bookkeeping } from '../../src/validate/checks/bookkeeping.ts';
import { collisionSteps } from '../../src/validate/checks/collisions.ts';
import { diagnostics } from '../../src/validate/checks/diagnostics.ts';
import { ensembleStatistics, fateMap } from '../../src/validate/checks/laboratory.ts';
import { oneStep, oneStepAfter } from '../../src/validate/checks/one-step.ts';
import { shortFlights } from '../../src/validate/checks/short-flights.ts';
import { standardSuite } from '../../src/validate/standard-suite.ts';

// Other cases have all of these cases' shader code, in other combinations.
const NEAR_DUPLICATES = ['Newton, respawn', 'colliders, stop'];

const thinned = (body) =>
  isGenerated(body) && body.count < 10_000 ? { ...body, count: Math.ceil(body.count / 8) } : body;

function shortened(check, name) {
  if (check.name === 'collisions') return [collisionSteps(8)];
  if (name === 'formulas' || name.startsWith('a mesh')) return [check];
  if (['boxes', 'ropes, cloth and a graph, direct'].includes(name) && check.name === 'one step')
    return [oneStepAfter([0, 100])];
  if (check === oneStep) return [oneStepAfter([0, 300]), shortFlights(300)];
  return [bookkeeping, diagnostics, ensembleStatistics, fateMap].includes(check) ? [check] : [];
}

/**
 * The standard suite's kernels, on fewer particles and steps. Deno adds another shader compiler and another
 * implementation of the API, which a short run tests as well as a long one.
 */
export function shortSuite() {
  return standardSuite()
    .filter(({ name }) => !NEAR_DUPLICATES.includes(name))
    .map(({ name, scene, checks }) => ({
      name,
      scene: { ...scene, bodies: scene.bodies.map(thinned) },
      checks: checks.flatMap((check) => shortened(check, name)),
    }));
}
