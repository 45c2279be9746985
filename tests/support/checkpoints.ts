import { checkpointChunks } from '../../src/io/checkpoint.ts';

export async function saved(simulation, backend) {
  const chunks = [];
  for await (const chunk of checkpointChunks(simulation, backend)) chunks.push(chunk);
  return new Blob(chunks);
}
