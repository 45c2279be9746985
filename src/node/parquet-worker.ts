import { parentPort } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { exposeParquetDecoder } from '../io/read/parquet-decoder.ts';

exposeParquetDecoder(nodeEndpoint(parentPort!));
