import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { fileBlob } from '../../node/file-blob.ts';
import { InputError } from '../../core/errors.ts';
import { requireSize } from '../../scene/limits.ts';
import { declareInput } from './file-roles.ts';
import { reasonOf } from './output.ts';

const CHUNK_BYTES = 65_536;

/** Every input is read through this, so that no output can replace one. */
function withInput<Result>(path: string, read: () => Result): Result {
  declareInput(path, 'an input');
  try {
    return read();
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${reasonOf(error)}`);
  }
}

/** Opens a file without reading it, so that a parser can read only the parts that it needs. */
export function openInput(path: string): Blob {
  return withInput(path, () => fileBlob(path));
}

/** Reads a whole file. A pipe has no size to check beforehand, so reading stops once it passes the limit. */
export function readInput(path: string, maxBytes: number): Uint8Array {
  return withInput(path, () => {
    const file = openSync(path, 'r');
    try {
      requireSize(fstatSync(file).size, maxBytes);
      const chunks: Buffer[] = [];
      const chunk = Buffer.alloc(CHUNK_BYTES);
      for (let size = 0, read; (read = readSync(file, chunk)) > 0;) {
        if ((size += read) > maxBytes) throw new Error(`found no end; allowed: at most ${maxBytes / 1e6} MB`);
        chunks.push(Buffer.from(chunk.subarray(0, read)));
      }
      return Buffer.concat(chunks);
    } finally {
      closeSync(file);
    }
  });
}
