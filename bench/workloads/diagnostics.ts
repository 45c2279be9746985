// The time that each record adds to a step.
import type { Scene } from '../../src/scene/schema.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { metric, ratios, requireCorrect, timeInterleaved, type BenchContext, type Row } from '../measure.ts';
import { orbitingCloud, sceneOf } from '../scenes.ts';
import { LONG_BATCH, requireAllMoving, steppingCandidate } from './stepping.ts';

const well = (count: number): Scene =>
  sceneOf({
    forces: { custom: { potential: 'r^2/2 + x^2*y - y^3/3' } },
    bodies: [
      { type: 'cloud', count, shape: 'shell', radius: 0.2, thickness: 0.1, speedUnit: 'm/s', speed: 0.2 },
    ],
    fates: {},
  });

const SCENES = [
  ['in orbit', orbitingCloud],
  ['in Hénon–Heiles', well],
] as const;

export async function* diagnosticRows({ backend, count }: BenchContext): AsyncGenerator<Row> {
  for (const [name, sceneFor] of SCENES)
    for (const record of ['energy', 'lyapunov'] as const) {
      const plain = await backend.create(sceneFor(count / 4));
      const recording = await backend.create({ ...plain.scene, records: [record] });
      const { rates, checkResult } = await timeInterleaved(
        backend.gpu,
        [steppingCandidate(plain, LONG_BATCH), steppingCandidate(recording, LONG_BATCH)],
        async () => {
          const [ours, { position }] = [await recording.read(), await plain.read()];
          const agree = ours.position.every((value, at) => Math.abs(value - position[at]!) < 1e-3);
          return {
            checked: requireCorrect(
              agree && ours[record]!.every(Number.isFinite),
              'every particle has a value, and is within 1 mm of its place without the record',
            ),
            hash: await stateHash(recording),
          };
        },
      );
      for (const simulation of [plain, recording]) {
        await requireAllMoving(simulation);
        simulation.dispose();
      }
      yield {
        workload: `the record ${record}, ${plain.count} particles ${name}, ${LONG_BATCH} steps a batch`,
        figures: [
          metric('without it', 'particle-steps/s', rates[0]),
          metric('with it', 'particle-steps/s', rates[1]),
          metric('time with it over that without', '×', ratios(...rates)),
        ],
        ...checkResult,
      };
    }
}
