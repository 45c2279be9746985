// A simulation crosses between the page and its worker as a checkpoint.
import { cpuBackend } from '../../cpu/backend.ts';
import type { CpuSimulation } from '../../cpu/simulation.ts';
import { checkpointChunks, openCheckpoint, resumeSimulation } from '../../io/checkpoint.ts';

export async function toBlob(simulation: CpuSimulation): Promise<Blob> {
  const parts: BlobPart[] = [];
  for await (const chunk of checkpointChunks(simulation, cpuBackend)) parts.push(chunk);
  return new Blob(parts);
}

export async function fromBlob(file: Blob): Promise<CpuSimulation> {
  return (await resumeSimulation(cpuBackend, await openCheckpoint(file))) as CpuSimulation;
}
