import { sidecarOf, type Provenance } from './provenance.ts';
import { csvChunks } from './write/csv.ts';
import { npyChunks } from './write/npy.ts';
import { plyChunks } from './write/ply.ts';
import type { FileChunk, ExportTable } from './write/table.ts';
import { vtpChunks } from './write/vtk.ts';

export interface ExportFormat {
  chunks(table: ExportTable, provenance: Provenance): AsyncIterable<FileChunk>;
  /** It holds lines and faces, and so suits the strip and not trajectories. */
  mesh?: boolean;
  /** Its provenance goes in a file beside it. */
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
};

export interface ExportedFile {
  name: string;
  chunks: AsyncIterable<FileChunk> | Iterable<FileChunk>;
}

/** In lower case and with its dot; empty if there is none. */
export function extensionOf(name: string): string {
  return /\.[^./\\]*$/.exec(name)?.[0].toLowerCase() ?? '';
}

/** The table in the format that the name ends in, and after it any sidecar. Nothing is read until the chunks are. */
export function exportFiles(name: string, table: ExportTable, provenance: Provenance): ExportedFile[] {
  const format = EXPORT_FORMATS[extensionOf(name)]!;
  const file = { name, chunks: format.chunks(table, provenance) };
  return format.sidecar ? [file, sidecarOf(name, provenance)] : [file];
}
