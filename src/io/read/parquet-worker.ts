import type { Endpoint } from 'comlink';
import { exposeParquetDecoder } from './parquet-decoder.ts';

exposeParquetDecoder(self as Endpoint);
