import { refuse, requireKeys, toBlob } from './arguments.ts';
import { host } from './backends.ts';
import { fileOf, internalsOf } from './internals.ts';
import type { FileData, Options, PointsBody, Simulation } from './types.ts';
import { WarningReporter } from './warning-reporter.ts';

/** The extension of a format that is given as `csv`, `.csv` or `stars.csv`. */
export function extensionFor(format: string, allowed: readonly string[]): string {
  const extension = typeof format === 'string' ? `.${format.split('.').at(-1)!.toLowerCase()}` : '';
  if (allowed.includes(extension)) return extension;
  const names = allowed.map((each) => each.slice(1)).join(', ');
  return refuse('format', format, `${names}, or a file name that ends in one of those`);
}

/**
 * Reads a table of starts as a body for a scene, with a particle for each row. `format` is csv, tsv, txt, dat, ecsv, npy
 * or parquet, or a file name that ends in one of those.
 */
export async function readTable(
  data: FileData,
  format: string,
  options: Pick<Options, 'onWarning'> = {},
): Promise<PointsBody> {
  requireKeys('options', options, ['onWarning']);
  const reporter = new WarningReporter(options);
  const file = toBlob('data', data);
  const { readParticles, PARTICLE_EXTENSIONS } = await import('../io/particles.ts');
  const extension = extensionFor(format, PARTICLE_EXTENSIONS);
  const name = format.lastIndexOf('.') > 0 ? format : `table${extension}`;
  const thread =
    extension === '.parquet'
      ? (host.parquetThread ?? (await import('./parquet-thread.ts')).parquetThread)
      : undefined;
  const { body, warnings } = await readParticles(name, file, thread);
  reporter.note('table', ...warnings);
  return body;
}

/** Writes every particle's present state as a file. `format` is csv, npy, parquet, ply, vtp or obj, or a file name that ends in one of those. */
export async function writeTable(simulation: Simulation, format: string): Promise<Blob> {
  const internals = internalsOf(simulation);
  return fileOf(internals, async (current) => {
    const { EXPORT_FORMATS, stateChunks } = await import('./state-file.ts');
    return stateChunks(current, internals.handle.backend, extensionFor(format, Object.keys(EXPORT_FORMATS)));
  });
}
