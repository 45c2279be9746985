import { checkpointChunks } from '../../src/io/checkpoint.ts';

export async function checkpointOf(simulation, backend) {
  const chunks = [];
  for await (const chunk of checkpointChunks(simulation, backend)) chunks.push(chunk);
  return new Blob(chunks);
}

const USUAL = ['position', 'velocity', 'orientation', 'life', 'fate', 'fateTime', 'maxDistance', 'turns'];

/** A snapshot's columns as JSON would hold them, with null for NaN. */
export async function columnsOf(simulation, names = USUAL) {
  const snapshot = await simulation.read();
  return Object.fromEntries(
    names.map((name) => [
      name,
      Array.from(snapshot[name] ?? [], (value) => (Number.isNaN(value) ? null : value)),
    ]),
  );
}
