import { Worker } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { messageOf } from '../core/errors.ts';
import type { ParquetThread } from '../io/read/parquet.ts';

/** The build puts this file beside the command's own, and beside the library's. */
const PARQUET_WORKER = './parquet-worker.js';

export const parquetThread: ParquetThread = (onError) => {
  const worker = new Worker(new URL(PARQUET_WORKER, import.meta.url));
  worker.on('error', (error) => onError(`found no whole Parquet file (${messageOf(error)})`));
  return { endpoint: nodeEndpoint(worker), terminate: () => void worker.terminate() };
};
