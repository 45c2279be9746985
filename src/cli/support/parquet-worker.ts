import { parentPort, workerData } from 'node:worker_threads';
import { decodeParquet } from '../../io/read/parquet-decoder.ts';

await decodeParquet(workerData as ArrayBuffer, (news) => parentPort!.postMessage(news));
