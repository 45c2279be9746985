import { MessageChannel } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { readParticles as read } from '../../src/io/particles.ts';
import { exposeParquetDecoder } from '../../src/io/read/parquet-decoder.ts';

/** Decodes Parquet in the test's own thread, as Node cannot start one from TypeScript. */
export function readParticles(name: string, file: Blob) {
  return read(name, file, () => {
    const { port1, port2 } = new MessageChannel();
    exposeParquetDecoder(nodeEndpoint(port2));
    return { endpoint: nodeEndpoint(port1), terminate: () => port1.close() };
  });
}
