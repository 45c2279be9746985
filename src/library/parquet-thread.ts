import type { ParquetThread } from '../io/read/parquet.ts';
// The worker's code is inlined, since a user's bundler would not copy a file that the library refers to.
// oxlint-disable-next-line import/default -- Vite makes the default export.
import ParquetWorker from '../io/read/parquet-worker.ts?worker&inline';

export const parquetThread: ParquetThread = (onError) => {
  const worker = new ParquetWorker();
  worker.addEventListener('error', () =>
    onError(
      "The reader of Parquet files did not start. A page's security policy must allow worker-src blob:.",
    ),
  );
  return { endpoint: worker, terminate: () => worker.terminate() };
};
