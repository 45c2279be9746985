import { checkpointChunks } from '../../src/io/checkpoint.ts';

export async function saved(simulation, backend) {
  const chunks = [];
  for await (const chunk of checkpointChunks(simulation, backend)) chunks.push(chunk);
  return new Blob(chunks);
}

/** What a user sees of the particles, as JSON would hold it. */
export async function columnsOf(simulation) {
  const snapshot = await simulation.read();
  const names = ['position', 'velocity', 'orientation', 'life', 'fate', 'fateTime', 'maxDistance', 'turns'];
  return Object.fromEntries(
    names.map((name) => [
      name,
      Array.from(snapshot[name] ?? [], (value) => (Number.isNaN(value) ? null : value)),
    ]),
  );
}
