import { chunks } from '../../core/ranges.ts';
import { CHECKPOINT_EXTENSION, checkpointChunks } from '../../io/checkpoint.ts';
import { EXPORT_FORMATS, exportFiles, type ExportedFile } from '../../io/export.ts';
import { withFinalCounts } from '../../io/final-counts.ts';
import { sidecarOf } from '../../io/provenance.ts';
import { presentStateTable } from '../../io/write/present.ts';
import { stripTable } from '../../io/write/strip.ts';
import type { ExportTable } from '../../io/write/table.ts';
import { parseIds, trajectoryTable, type TrajectorySample } from '../../io/write/trajectories.ts';
import { pvdText, type SeriesEntry } from '../../io/write/vtk.ts';
import { particleCount } from '../../scene/bodies/index.ts';
import { readBlocks } from '../../simulation/blocks.ts';
import { stepsFor } from '../../simulation/run.ts';
import { requireWithin, type ExportOptions } from './options.ts';
import {
  describeTime,
  stepThrough,
  currentProvenance,
  writeAll,
  type ExportJob,
  type ExportPlan,
  type ExportResult,
} from './job.ts';

/** An export of more rows than this, about 50 MB of CSV, is streamed to disk. */
const LARGE_ROWS = 500_000;
const MAX_SNAPSHOTS = 10_000;
const MAX_TRAJECTORY_ROWS = 1e9;
const ROWS_PER_READ = 65_536;

const formatCount = (count: number, noun: string): string => `${count.toLocaleString('en')} ${noun}`;

async function writeTable(
  job: ExportJob,
  extension: string,
  table: ExportTable,
  details?: object,
): Promise<ExportedFile[]> {
  const provenance = await currentProvenance(job, details);
  const format = EXPORT_FORMATS[extension]!;
  await writeAll(job, format.chunks(withFinalCounts(table, provenance, job.simulation), provenance));
  return format.sidecar ? [sidecarOf(job.name, provenance)] : [];
}

function currentStateTable(
  { simulation }: ExportJob,
  onProgress?: (fraction: number) => void,
): Promise<ExportTable> {
  const { scene, count } = simulation;
  return presentStateTable({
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

function describeState({ simulation }: ExportJob, count = simulation.count): string {
  return `${formatCount(count, 'particles')} at ${describeTime(simulation)}`;
}

export function planState({ scene, baseName, extension }: ExportOptions): ExportPlan {
  return {
    name: baseName + extension,
    large: particleCount(scene.bodies) > LARGE_ROWS,
    async run(job): Promise<ExportResult> {
      // VTP reads the particles once for each of its arrays, so the fraction read is no measure of progress.
      const table = await currentStateTable(job, extension === '.vtp' ? undefined : job.onProgress);
      return { sidecars: await writeTable(job, extension, table), summary: describeState(job, table.rows) };
    },
  };
}

export function planCheckpoint({ scene, baseName }: ExportOptions): ExportPlan {
  return {
    name: baseName + CHECKPOINT_EXTENSION,
    large: particleCount(scene.bodies) > LARGE_ROWS,
    async run(job): Promise<ExportResult> {
      await writeAll(job, checkpointChunks(job.simulation, job.backend));
      return { summary: describeState(job) };
    },
  };
}

export function planStrip({ scene, baseName, extension }: ExportOptions): ExportPlan {
  const table = stripTable(scene);
  return {
    name: `${baseName}-strip${extension}`,
    large: false,
    run: async (job) => ({
      sidecars: await writeTable(job, extension, table),
      summary: formatCount(table.rows, 'vertices'),
    }),
  };
}

/** Returns the number of samples, including the current state, and the steps between two of them. */
function samplingOf({ scene, number }: ExportOptions): { count: number; every: number } {
  const every = requireWithin('Every', number('every'), 1, 1e9, true);
  const steps = stepsFor(requireWithin('For', number('seconds'), 0, 1e9), scene.dt);
  return { count: 1 + Math.floor(steps / every), every };
}

export function planSnapshots(options: ExportOptions): ExportPlan {
  const { scene, baseName, extension } = options;
  const { count, every } = samplingOf(options);
  requireWithin('Snapshots', count, 1, MAX_SNAPSHOTS);

  async function* files(job: ExportJob): AsyncGenerator<ExportedFile> {
    const { simulation } = job;
    const digits = String(simulation.steps + count * every).length;
    const entries: SeriesEntry[] = [];
    for await (const _ of stepThrough(job, count, every)) {
      const file = `${baseName}-${String(simulation.steps).padStart(digits, '0')}${extension}`;
      entries.push({ time: simulation.time, file });
      yield* exportFiles(file, await currentStateTable(job), await currentProvenance(job));
    }
    if (extension === '.vtp')
      yield { name: `${baseName}.pvd`, chunks: [pvdText(entries, await currentProvenance(job))] };
  }
  return {
    name: `${baseName}-snapshots.zip`,
    large: count * particleCount(scene.bodies) > LARGE_ROWS,
    takesSteps: true,
    async run(job): Promise<ExportResult> {
      await writeAll(job, (await import('./zip.ts')).zipChunks(files(job)));
      return { summary: `${formatCount(count, 'snapshots')} up to ${describeTime(job.simulation)}` };
    },
  };
}

export function planTrajectories(options: ExportOptions): ExportPlan {
  const { scene, baseName, extension, text } = options;
  const { count, every } = samplingOf(options);
  const ranges = parseIds(text('ids'), particleCount(scene.bodies)).flatMap((range) => [
    ...chunks(range, ROWS_PER_READ),
  ]);
  const rows = count * ranges.reduce((sum, range) => sum + range.count, 0);
  requireWithin('Rows', rows, 1, MAX_TRAJECTORY_ROWS);

  async function* samples(job: ExportJob): AsyncGenerator<TrajectorySample> {
    const { simulation } = job;
    for await (const _ of stepThrough(job, count, every))
      for (const range of ranges)
        yield { steps: simulation.steps, time: simulation.time, block: await simulation.read(range) };
  }
  return {
    name: `${baseName}-trajectories${extension}`,
    large: rows > LARGE_ROWS,
    takesSteps: true,
    run: async (job) => ({
      sidecars: await writeTable(job, extension, trajectoryTable(scene, rows, samples(job)), { every }),
      summary: `${formatCount(rows, 'rows')} up to ${describeTime(job.simulation)}`,
    }),
  };
}
