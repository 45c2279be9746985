import { headerAndRows, numberTypeOf, type FileChunk, type ExportTable } from './table.ts';

export const NPY_MAGIC = '\x93NUMPY';
/** The length of the magic string, the version and the header's length field. */
const PREAMBLE_BYTES = 10;
const ALIGNMENT = 64;

/** Writes a structured array, in version 1.0 of numpy's format. */
export function npyChunks(table: ExportTable): AsyncGenerator<FileChunk> {
  return headerAndRows(table, (columns) => {
    const descr = columns
      .map(({ name, attribute }) => `('${name}', '${numberTypeOf(attribute).npy}')`)
      .join(', ');
    const header = `{'descr': [${descr}], 'fortran_order': False, 'shape': (${table.rows},), }`;
    const length = ALIGNMENT * Math.ceil((PREAMBLE_BYTES + header.length + 1) / ALIGNMENT) - PREAMBLE_BYTES;
    const preamble = NPY_MAGIC + String.fromCharCode(1, 0, length & 255, length >> 8);
    return Uint8Array.from(`${preamble}${header.padEnd(length - 1)}\n`, (char) => char.charCodeAt(0));
  });
}
