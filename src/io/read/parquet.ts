import { InputError } from '../../core/errors.ts';
import type { Columns, News } from './parquet-decoder.ts';
import { ParticleTable, type ImportedParticles } from './particle-table.ts';

/** Starts `decodeParquet` in another thread, and returns what ends that thread. */
export type ParquetThread = (file: ArrayBuffer, tell: (news: News) => void) => () => void;

/** A thread that is silent for longer is stuck. The first wait includes its download. */
const PATIENCE_MS = { start: 60_000, column: 5000, value: 0.01 };

const webWorker: ParquetThread = (file, tell) => {
  const worker = new Worker(new URL('./parquet-worker.ts', import.meta.url), { type: 'module' });
  worker.addEventListener('message', ({ data }: MessageEvent<News>) => tell(data));
  worker.addEventListener('error', () => tell({ refusal: 'The reader of Parquet files did not load.' }));
  worker.postMessage(file, [file]);
  return () => worker.terminate();
};

function columnsOf(file: ArrayBuffer, start: ParquetThread): Promise<Columns> {
  let timer: ReturnType<typeof setTimeout>;
  let stop = (): void => {};
  return new Promise<Columns>((resolve, reject) => {
    const allow = (milliseconds: number): void => {
      clearTimeout(timer);
      const stuck = 'found no whole Parquet file (decoding it does not end)';
      timer = setTimeout(() => reject(new InputError(stuck)), milliseconds);
    };
    allow(PATIENCE_MS.start);
    stop = start(file, (news) => {
      if ('values' in news) allow(PATIENCE_MS.column + PATIENCE_MS.value * news.values);
      else if ('columns' in news) resolve(news.columns);
      else reject(new InputError(news.refusal));
    });
  }).finally(() => {
    clearTimeout(timer);
    stop();
  });
}

export async function readParquet(file: Blob, thread = webWorker): Promise<ImportedParticles> {
  const { headings, rows, numbers } = await columnsOf(await file.arrayBuffer(), thread);
  const table = new ParticleTable(headings);
  for (let row = 0; row < rows; row++) table.add(row + 1, (column) => numbers[column]![row]!);
  return table.finish();
}
