import { readParticles as read } from '../../src/io/particles.ts';
import { decodeParquet } from '../../src/io/read/parquet-decoder.ts';

/** Decodes Parquet in the test's own thread, as Node cannot start one from TypeScript. */
export function readParticles(name: string, file: Blob) {
  return read(name, file, (bytes, report) => {
    void decodeParquet(bytes, report);
    return () => {};
  });
}
