import { expose } from 'comlink';
import { CpuSimulation } from '../../cpu/simulation.ts';
import { channelOf, countChannels, drawListOf, type DrawList } from '../../render/canvas/draw-list.ts';
import { pickOnCpu } from '../../render/canvas/picker.ts';
import { colouringOf, MAX_LISTED_CHANNELS } from '../../render/palettes.ts';
import type { PickQuery } from '../../render/picking.ts';
import type { Scene } from '../../scene/schema.ts';
import { diagnose } from '../../simulation/accuracy/diagnose.ts';
import { SerialQueue } from '../../core/serial-queue.ts';
import { fromCheckpoint, toCheckpoint } from './cpu-checkpoint.ts';
import type { GrabCommand, EngineStatus, TimedSnapshot } from './engine.ts';

let simulation: CpuSimulation;

async function frameAfter(steps: number): Promise<DrawList & { time: number }> {
  await simulation.step(steps);
  return { ...drawListOf(simulation), time: simulation.time };
}

async function readStatus(): Promise<EngineStatus> {
  const { scene, steps, time } = simulation;
  const channelCounts = { colouring: colouringOf(scene), values: countChannels(simulation) };
  return { ...(await simulation.countFates()), steps, time, channelCounts };
}

async function sample(): Promise<TimedSnapshot> {
  const { scene, particles, time } = simulation;
  const values = particles.slice(0, MAX_LISTED_CHANNELS).map((particle) => channelOf(simulation, particle));
  return { time, snapshot: await simulation.read(), channels: { colouring: colouringOf(scene), values } };
}

/** Comlink starts a call as soon as it arrives, so without a queue it could overtake an earlier, unfinished call. */
const queue = new SerialQueue();

const api = {
  load: (scene: Scene) => queue.add(() => void (simulation = new CpuSimulation(scene))),
  update: (scene: Scene) => queue.add(() => simulation.update(scene)),
  reset: () => queue.add(() => simulation.reset()),
  step: (steps: number) => queue.add(() => frameAfter(steps)),
  diagnose: () => queue.add(async () => (await diagnose(simulation)).warnings),
  readStatus: () => queue.add(readStatus),
  sample: () => queue.add(sample),
  pick: (query: PickQuery) => queue.add(() => pickOnCpu(simulation, query)),
  applyGrab: ({ method, id, vector, seconds }: GrabCommand) =>
    queue.add(() => simulation[method](id, vector, seconds)),
  save: () => queue.add(() => toCheckpoint(simulation)),
  restore: (checkpoint: Blob) => queue.add(async () => void (simulation = await fromCheckpoint(checkpoint))),
  idle: () => queue.idle(),
};
export type CpuWorkerApi = typeof api;

expose(api);
