import { parseArgs } from 'node:util';
import { REVISION } from 'three/webgpu';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { openDawn } from '../../src/node/dawn.ts';
import { compareDrawing } from './drawing.ts';
import { compareCloth, compareRopes } from './links.ts';
import { ROUNDS, type Rate } from './measure.ts';
import { checkFates, compareStepping } from './stepping.ts';
import { compareSweeping } from './sweeping.ts';
import { threeRenderer } from './three-renderer.ts';

const { values } = parseArgs({
  options: { json: { type: 'boolean' }, count: { type: 'string', default: '1048576' } },
});
const count = Number(values.count);
const backend = new GpuBackend(await openDawn());
// A flight is 75,000 steps.
const launches = backend.hardware ? count : count >> 8;
const three = await threeRenderer(backend.gpu.device);

console.error(`Measuring ${count} particles on ${backend.adapter} against three.js r${REVISION}…`);
const fates = await checkFates(backend, three);
const comparisons = [
  await compareStepping(backend, three, count, 4),
  await compareStepping(backend, three, count, 64),
  await compareRopes(backend, three, count),
  await compareCloth(backend, three, count),
  await compareSweeping(backend, launches, 'continue'),
  await compareSweeping(backend, launches, 'stop'),
  await compareDrawing(backend, three, count, false),
  await compareDrawing(backend, three, count, true),
];
backend.gpu.requireHealthy();

const spread = ({ median, least, most }: Rate, unit = 1): string =>
  `${(median / unit).toFixed(1)} (${(least / unit).toFixed(1)} to ${(most / unit).toFixed(1)})`;
const scaleOf = ({ median }: Rate): number => (median >= 1e6 ? 1e6 : 1e3);
const percent = (share: number): string => `${(100 * share).toPrecision(2)}%`;
const lines = comparisons.flatMap(
  ({ workload, unit, peer, ours, theirs, ratio, agreement, hash, stretch }) => [
    '',
    `${workload}, against ${peer}`,
    `  Halftwist  ${spread(ours, scaleOf(ours))} ${scaleOf(ours) === 1e6 ? 'million' : 'thousand'} ${unit}, state ${hash}`,
    `  the peer   ${spread(theirs, scaleOf(ours))}`,
    `  ratio      ${spread(ratio)}`,
    ...(stretch
      ? [`  stretch    ${percent(stretch.ours)} left by Halftwist, ${percent(stretch.theirs)} by three.js`]
      : []),
    `  checked    ${agreement}`,
  ],
);
const report = values.json
  ? JSON.stringify(
      { adapter: backend.adapter, three: REVISION, count, rounds: ROUNDS, fates, comparisons },
      null,
      2,
    )
  : [`${backend.adapter}: medians of ${ROUNDS} interleaved rounds, with their range`, fates, ...lines].join(
      '\n',
    );

backend.gpu.device.destroy();
// Dawn can hang or crash at a natural exit.
process.stdout.write(`${report}\n`, () => process.exit(0));
