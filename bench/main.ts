import { Command, CommanderError } from 'commander';
import { REVISION } from 'three/webgpu';
import { EXIT, print, tell } from '../src/cli/support/output.ts';
import { GpuBackend } from '../src/gpu/backend.ts';
import { NoAdapterError } from '../src/gpu/device/context.ts';
import { openDawn } from '../src/node/dawn.ts';
import { InputError, messageOf, suggestion } from '../src/core/errors.ts';
import { aimRows } from './workloads/aims.ts';
import { ceilingRows } from './workloads/ceiling.ts';
import { drawingRows } from './workloads/drawing.ts';
import { clothRows, ropeRows } from './workloads/links.ts';
import type { Bench, Row } from './measure.ts';
import { memoryRows } from './workloads/memory.ts';
import { referenceRows } from './workloads/reference.ts';
import { describeRow, describeTargets } from './report.ts';
import { scalingRows } from './workloads/scaling.ts';
import { firstPictureRows, pageRows } from './workloads/start-up.ts';
import { steppingRows } from './workloads/stepping.ts';
import { sweepRows } from './workloads/sweeping.ts';
import { threeRenderer } from './peers/three-renderer.ts';

const WORKLOADS: Record<string, (bench: Bench) => AsyncGenerator<Row>> = {
  stepping: steppingRows,
  ceiling: ceilingRows,
  drawing: drawingRows,
  cloth: clothRows,
  ropes: ropeRows,
  sweep: sweepRows,
  scaling: scalingRows,
  memory: memoryRows,
  cpu: referenceRows,
  picture: firstPictureRows,
  page: pageRows,
  aims: aimRows,
};
const NAMES = Object.keys(WORKLOADS);
/** The targets are for the most, which is also all that the peer's cloth can bind. */
const [LEAST_COUNT, FULL_COUNT] = [2 ** 14, 2 ** 20];

function parseCount(text: string): number {
  const count = Number(text);
  if (Number.isInteger(count) && count >= LEAST_COUNT && count <= FULL_COUNT) return count;
  throw new InputError(
    `--count: found ${text}; allowed: a whole number from ${LEAST_COUNT} to ${FULL_COUNT}`,
  );
}

function parseNames(text: string): string[] {
  const unknown = text.split(',').find((name) => !NAMES.includes(name));
  if (unknown === undefined) return text.split(',');
  throw new InputError(
    `--only: found "${unknown}"; allowed: ${NAMES.join(', ')}.${suggestion(unknown, NAMES)}`,
  );
}

async function measure({ json, count, only }: { json?: boolean; count: number; only?: string[] }) {
  const backend = new GpuBackend(await openDawn());
  const { adapter, hardware, gpu } = backend;
  const bench = { backend, count, three: await threeRenderer(gpu.device) };
  const names = only ?? NAMES.filter((name) => hardware || name !== 'aims');
  const say = json ? tell : print;
  say(
    `${adapter} (${hardware ? 'hardware' : 'software'}) against three.js r${REVISION}: medians, with the rounds' range`,
  );
  if (count < FULL_COUNT) say(`The targets are meant for --count ${FULL_COUNT}.`);

  const rows: (Row & { name: string })[] = [];
  const failures: { name: string; message: string }[] = [];
  const began = performance.now();
  for (const name of names) {
    try {
      for await (const row of WORKLOADS[name](bench)) {
        rows.push({ name, ...row });
        say(describeRow(row));
      }
    } catch (error) {
      failures.push({ name, message: messageOf(error) });
      tell(`error: ${name}: ${messageOf(error)}`);
      process.exitCode = EXIT.failed;
    }
  }
  const seconds = Math.round((performance.now() - began) / 1000);
  const failed = failures.length > 0 ? ` Failed: ${failures.map(({ name }) => name).join(', ')}.` : '';
  say(`\n${describeTargets(rows)}, in ${seconds} s.${failed}`);
  if (json)
    print(
      JSON.stringify(
        { version: 1, adapter, hardware, three: REVISION, count, seconds, rows, failures },
        null,
        2,
      ),
    );
  gpu.device.destroy();
}

try {
  await new Command('bench')
    .description('measure Halftwist against three.js and against its own targets')
    .option('--only <names>', `some of ${NAMES.join(',')}; aims otherwise runs on hardware alone`, parseNames)
    .option('--count <N>', 'scales every size', parseCount, FULL_COUNT)
    .option('--json', 'print JSON, and the text to standard error')
    .exitOverride()
    .action(measure)
    .parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT.badInput;
  else {
    tell(`error: ${messageOf(error)}`);
    process.exitCode =
      error instanceof NoAdapterError
        ? EXIT.noAdapter
        : error instanceof InputError
          ? EXIT.badInput
          : EXIT.failed;
  }
}
// Dawn can hang or crash at a natural exit.
process.stdout.write('', () => process.exit());
