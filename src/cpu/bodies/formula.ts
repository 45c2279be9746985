import { cached } from '../../core/cache.ts';
import {
  ATTEMPT_STRIDE,
  distributionOf,
  MAX_ATTEMPTS,
  startProgramOf,
  type FormulaBody,
} from '../../scene/bodies/formula.ts';
import { PARKING_DISTANCE } from '../../simulation/fates.ts';
import { uniforms } from '../common/random.ts';
import { Vec3 } from '../common/vector.ts';
import { Formulas } from '../formula/evaluate.ts';
import type { InitialState, SpawnContext } from './initial-state.ts';

function formulasOf(body: FormulaBody): [position: Formulas, velocity: Formulas] {
  const { position, velocity } = startProgramOf(body);
  const names = ['x', 'y', 'z', 'r', 'potential', ...Object.keys(body.parameters)];
  return [new Formulas(position, names), new Formulas(velocity, names)];
}

export function initialState(body: FormulaBody, { key, forces }: SpawnContext): InitialState {
  const [place, speed] = cached(body, 'formulas', () => formulasOf(body));
  const { bodyIndex, index, life } = key;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const seed = (key.seed + attempt * ATTEMPT_STRIDE) >>> 0;
    const values = new Map(Object.entries(body.parameters));
    for (const [draw, name] of startProgramOf(body).drawn.entries()) {
      const [centre, halfWidth, deviation] = distributionOf(body, name);
      const [flat, radius, turn] = uniforms({ seed, bodyIndex, index, life }, draw);
      const normal = Math.sqrt(-2 * Math.log(1 - radius)) * Math.cos(2 * Math.PI * turn);
      values.set(name, centre + halfWidth * (2 * flat - 1) + deviation * normal);
    }
    for (const [name, value] of values) place.set(name, value);
    const position = new Vec3(...place.values());
    const { potential, externalPotential, localPotential } = forces.sample(position);
    speed.setPosition(position);
    speed.set('potential', potential + externalPotential + localPotential);
    for (const [name, value] of values) speed.set(name, value);
    const velocity = new Vec3(...speed.values());
    if (!Number.isNaN(position.length() + velocity.length())) return { position, velocity };
  }
  return { position: new Vec3(PARKING_DISTANCE, 0, 0), velocity: new Vec3() };
}
