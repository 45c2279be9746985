import { sidecarOf, type Provenance } from './provenance.ts';
import { csvChunks } from './write/csv.ts';
import { npyChunks } from './write/npy.ts';
import { objChunks } from './write/obj.ts';
import { plyChunks } from './write/ply.ts';
import type { FileChunk, ExportTable } from './write/table.ts';
import { vtpChunks } from './write/vtk.ts';

export interface ExportFormat {
  chunks(table: ExportTable, provenance: Provenance): AsyncIterable<FileChunk>;
  /**
   * Set if the format holds lines and faces. The strip is written only in these formats, and trajectories only in the
   * others.
   */
  mesh?: boolean;
  /** Set if the format has no place for metadata, so that the provenance goes in a second file. */
  sidecar?: boolean;
}

async function* parquetOnDemand(table: ExportTable, provenance: Provenance): AsyncGenerator<FileChunk> {
  const { parquetChunks } = await import('./write/parquet.ts');
  yield* parquetChunks(table, provenance);
}

export const EXPORT_FORMATS: Record<string, ExportFormat> = {
  '.csv': { chunks: csvChunks, sidecar: true },
  '.npy': { chunks: npyChunks, sidecar: true },
  '.parquet': { chunks: parquetOnDemand },
  '.ply': { chunks: plyChunks, mesh: true },
  '.vtp': { chunks: vtpChunks, mesh: true },
  '.obj': { chunks: objChunks, mesh: true },
};

export interface ExportedFile {
  name: string;
  chunks: AsyncIterable<FileChunk> | Iterable<FileChunk>;
}

/** A file name's extension, in lower case and with its dot; empty if there is none. */
export function extensionOf(name: string): string {
  return /\.[^./\\]*$/.exec(name)?.[0].toLowerCase() ?? '';
}

/**
 * Returns the table as a file in the format of the name's extension, followed by any sidecar file. The table is read
 * lazily, as the chunks are consumed.
 */
export function exportFiles(name: string, table: ExportTable, provenance: Provenance): ExportedFile[] {
  const format = EXPORT_FORMATS[extensionOf(name)]!;
  const file = { name, chunks: format.chunks(table, provenance) };
  return format.sidecar ? [file, sidecarOf(name, provenance)] : [file];
}
