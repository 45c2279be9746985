import { InputError } from '../core/errors.ts';
import { GpuSimulation } from '../gpu/simulation.ts';
import type { CpuSimulation } from '../cpu/simulation.ts';
import type { GpuBackend } from '../gpu/backend.ts';
import { isEmitter } from '../scene/bodies/index.ts';
import { FINITE_RANGE } from '../simulation/fates.ts';
import type { NewStates } from '../simulation/new-states.ts';
import type { Internals } from './internals.ts';
import type { Column, GivenStates } from './states.ts';

function requireInRange(name: Column, values: Float64Array, isInvalid: (row: number) => boolean): void {
  for (let row = 0; 3 * row < values.length; row++) {
    const squared = values[3 * row]! ** 2 + values[3 * row + 1]! ** 2 + values[3 * row + 2]! ** 2;
    if (squared < FINITE_RANGE ** 2 || isInvalid(row)) continue;
    throw new InputError(
      `states.${name}: found [${values.subarray(3 * row, 3 * row + 3).join()}] at index ${3 * row}; allowed: three numbers under ${FINITE_RANGE.toExponential()}`,
    );
  }
}

async function loadWriter({ current, handle }: Internals): Promise<(states: NewStates) => void> {
  const simulation = current();
  if (simulation instanceof GpuSimulation)
    return (await import('../gpu/particles/write.ts')).prepareWriting(
      (handle.backend as GpuBackend).gpu,
      simulation,
    );
  const { writeStates } = await import('../cpu/write.ts');
  return (states) => writeStates(simulation as CpuSimulation, states);
}

/** Fills in a column that was left out from the present state, and writes. An invalid or absent particle's row may hold anything. */
export async function write(internals: Internals, given: GivenStates): Promise<void> {
  const { current, runChecked, reporter } = internals;
  const { firstId, count } = given;
  const submit = await loadWriter(internals);
  const needsPresent =
    !given.position ||
    !given.velocity ||
    current().scene.bodies.some(isEmitter) ||
    (await runChecked(() => current().countFates())).fates.invalid > 0;
  const present = needsPresent ? await runChecked(() => current().read({ firstId, count })) : undefined;
  const isInvalid = (row: number): boolean => Number.isNaN(present?.position[3 * row]);
  const column = (name: Column): Float64Array => {
    if (given[name]) requireInRange(name, given[name], isInvalid);
    return given[name] ?? Float64Array.from(present![name]);
  };
  const states = { firstId, count, position: column('position'), velocity: column('velocity') };
  await runChecked(async () => {
    submit(states);
    await current().step(0);
  });
  const invalid =
    present?.position.findIndex(
      (value, at) => Number.isNaN(value) && !present.absent?.[Math.floor(at / 3)],
    ) ?? -1;
  if (invalid >= 0)
    reporter.note(
      'invalidParticle',
      `Particle ${firstId + invalid / 3} is invalid, as its numbers overflowed, so write cannot move it. reset() restores it.`,
    );
}
