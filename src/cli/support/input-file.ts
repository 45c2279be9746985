import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import type { ParquetThread } from '../../io/read/parquet.ts';
import { fileBlob } from '../../node/file-blob.ts';
import { InputError } from '../../core/errors.ts';
import { requireSize } from '../../scene/limits.ts';
import { reasonOf } from './output.ts';

const PIECE_BYTES = 65_536;

function reading<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${reasonOf(error)}`);
  }
}

/** For a reader that takes the parts it needs. */
export function openInput(path: string): Blob {
  return reading(path, () => fileBlob(path));
}

/** It is built beside the command. */
const PARQUET_WORKER = './parquet-worker.js';

export const parquetThread: ParquetThread = (file, tell) => {
  const worker = new Worker(new URL(PARQUET_WORKER, import.meta.url), {
    workerData: file,
    transferList: [file],
  });
  worker.on('message', tell);
  worker.on('error', (error) => tell({ refusal: `found no whole Parquet file (${reasonOf(error)})` }));
  return () => void worker.terminate();
};

/** A pipe does not tell its size, so it is read only until it has passed the limit. */
export function readInput(path: string, mostBytes: number): Uint8Array {
  return reading(path, () => {
    const file = openSync(path, 'r');
    try {
      requireSize(fstatSync(file).size, mostBytes);
      const pieces: Buffer[] = [];
      const piece = Buffer.alloc(PIECE_BYTES);
      for (let size = 0, read; (read = readSync(file, piece)) > 0;) {
        if ((size += read) > mostBytes)
          throw new Error(`found no end; allowed: at most ${mostBytes / 1e6} MB`);
        pieces.push(Buffer.from(piece.subarray(0, read)));
      }
      return Buffer.concat(pieces);
    } finally {
      closeSync(file);
    }
  });
}
