// A CPU simulation is copied between the main thread and its worker as a checkpoint in a Blob.
import { cpuBackend } from '../../cpu/backend.ts';
import type { CpuSimulation } from '../../cpu/simulation.ts';
import { checkpointChunks, openCheckpoint, resumeSimulation } from '../../io/checkpoint.ts';

export async function toCheckpoint(simulation: CpuSimulation): Promise<Blob> {
  const parts: BlobPart[] = [];
  for await (const chunk of checkpointChunks(simulation, cpuBackend)) parts.push(chunk);
  return new Blob(parts);
}

export async function fromCheckpoint(file: Blob): Promise<CpuSimulation> {
  return (await resumeSimulation(cpuBackend, await openCheckpoint(file))) as CpuSimulation;
}
