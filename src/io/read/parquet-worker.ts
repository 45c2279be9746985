import { decodeParquet } from './parquet-decoder.ts';

addEventListener('message', ({ data }: MessageEvent<ArrayBuffer>) => {
  void decodeParquet(data, (news) => postMessage(news));
});
