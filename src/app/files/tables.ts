import { chunks } from '../../core/ranges.ts';
import { CHECKPOINT_EXTENSION, checkpointChunks } from '../../io/checkpoint.ts';
import { EXPORT_FORMATS, exportFiles, type ExportedFile } from '../../io/export.ts';
import { sidecarOf } from '../../io/provenance.ts';
import { stateTable } from '../../io/write/state.ts';
import { stripTable } from '../../io/write/strip.ts';
import type { ExportTable } from '../../io/write/table.ts';
import { parseIds, trajectoryTable, type TrajectorySample } from '../../io/write/trajectories.ts';
import { pvdText, type SeriesEntry } from '../../io/write/vtk.ts';
import { particleCount } from '../../scene/bodies/index.ts';
import { readBlocks } from '../../simulation/blocks.ts';
import { stepsFor } from '../../simulation/run.ts';
import { requireWithin, type Choices } from './choices.ts';
import {
  describeInstant,
  instants,
  provenanceNow,
  writeAll,
  type Job,
  type Plan,
  type Written,
} from './job.ts';

/** About 50 MB of CSV. */
const LARGE_ROWS = 500_000;
const MOST_SNAPSHOTS = 10_000;
const MOST_TRAJECTORY_ROWS = 1e9;
const ROWS_PER_READ = 65_536;

const counted = (count: number, what: string): string => `${count.toLocaleString('en')} ${what}`;

async function writeTable(
  job: Job,
  ending: string,
  table: ExportTable,
  details?: object,
): Promise<ExportedFile[]> {
  const provenance = await provenanceNow(job, details);
  const format = EXPORT_FORMATS[ending]!;
  await writeAll(job, format.chunks(table, provenance));
  return format.sidecar ? [sidecarOf(job.name, provenance)] : [];
}

function presentState({ simulation }: Job, onProgress?: (share: number) => void): ExportTable {
  const { scene, count } = simulation;
  return stateTable({
    scene,
    count,
    async *blocks() {
      for await (const block of readBlocks(simulation)) {
        yield block;
        onProgress?.((block.firstId + block.count) / count);
      }
    },
  });
}

function describeState({ simulation }: Job): string {
  return `${counted(simulation.count, 'particles')} at ${describeInstant(simulation)}`;
}

export function planState({ scene, stem, ending }: Choices): Plan {
  return {
    name: stem + ending,
    large: particleCount(scene.bodies) > LARGE_ROWS,
    async run(job): Promise<Written> {
      // VTP reads the particles once for each of its arrays, so their share says nothing of the whole.
      const table = presentState(job, ending === '.vtp' ? undefined : job.onProgress);
      return { sidecars: await writeTable(job, ending, table), summary: describeState(job) };
    },
  };
}

export function planCheckpoint({ scene, stem }: Choices): Plan {
  return {
    name: stem + CHECKPOINT_EXTENSION,
    large: particleCount(scene.bodies) > LARGE_ROWS,
    async run(job): Promise<Written> {
      await writeAll(job, checkpointChunks(job.simulation, job.backend));
      return { summary: describeState(job) };
    },
  };
}

export function planStrip({ scene, stem, ending }: Choices): Plan {
  const table = stripTable(scene);
  return {
    name: `${stem}-strip${ending}`,
    large: false,
    run: async (job) => ({
      sidecars: await writeTable(job, ending, table),
      summary: counted(table.rows, 'vertices'),
    }),
  };
}

/** How many samples, the present one among them, and the steps from one to the next. */
function samplingOf({ scene, number }: Choices): { count: number; every: number } {
  const every = requireWithin('Every', number('every'), 1, 1e9, true);
  const steps = stepsFor(requireWithin('For', number('seconds'), 0, 1e9), scene.dt);
  return { count: 1 + Math.floor(steps / every), every };
}

export function planSnapshots(choices: Choices): Plan {
  const { scene, stem, ending } = choices;
  const { count, every } = samplingOf(choices);
  requireWithin('Snapshots', count, 1, MOST_SNAPSHOTS);

  async function* files(job: Job): AsyncGenerator<ExportedFile> {
    const { simulation } = job;
    const digits = String(simulation.steps + count * every).length;
    const entries: SeriesEntry[] = [];
    for await (const _ of instants(job, count, every)) {
      const file = `${stem}-${String(simulation.steps).padStart(digits, '0')}${ending}`;
      entries.push({ time: simulation.time, file });
      yield* exportFiles(file, presentState(job), await provenanceNow(job));
    }
    if (ending === '.vtp')
      yield { name: `${stem}.pvd`, chunks: [pvdText(entries, await provenanceNow(job))] };
  }
  return {
    name: `${stem}-snapshots.zip`,
    large: count * particleCount(scene.bodies) > LARGE_ROWS,
    async run(job): Promise<Written> {
      await writeAll(job, (await import('./zip.ts')).zipChunks(files(job)));
      return { summary: `${counted(count, 'snapshots')} up to ${describeInstant(job.simulation)}` };
    },
  };
}

export function planTrajectories(choices: Choices): Plan {
  const { scene, stem, ending, text } = choices;
  const { count, every } = samplingOf(choices);
  const ranges = parseIds(text('ids'), particleCount(scene.bodies)).flatMap((range) => [
    ...chunks(range, ROWS_PER_READ),
  ]);
  const rows = count * ranges.reduce((sum, range) => sum + range.count, 0);
  requireWithin('Rows', rows, 1, MOST_TRAJECTORY_ROWS);

  async function* samples(job: Job): AsyncGenerator<TrajectorySample> {
    const { simulation } = job;
    for await (const _ of instants(job, count, every))
      for (const range of ranges)
        yield { steps: simulation.steps, time: simulation.time, block: await simulation.read(range) };
  }
  return {
    name: `${stem}-trajectories${ending}`,
    large: rows > LARGE_ROWS,
    run: async (job) => ({
      sidecars: await writeTable(job, ending, trajectoryTable(scene, rows, samples(job)), { every }),
      summary: `${counted(rows, 'rows')} up to ${describeInstant(job.simulation)}`,
    }),
  };
}
