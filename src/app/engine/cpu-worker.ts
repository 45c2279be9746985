import { expose } from 'comlink';
import { CpuSimulation } from '../../cpu/simulation.ts';
import { drawListOf, type DrawList } from '../../render/canvas/draw-list.ts';
import { pickOnCpu } from '../../render/canvas/picker.ts';
import type { PickQuery } from '../../render/picking.ts';
import type { Scene } from '../../scene/schema.ts';
import { SerialQueue } from '../serial-queue.ts';
import { fromBlob, toBlob } from './cpu-copy.ts';
import type { Handling, Reading, Sample } from './engine.ts';

export type State = Reading & DrawList;

let simulation: CpuSimulation;

async function stateAfter(steps: number): Promise<State> {
  await simulation.step(steps);
  return {
    ...(await simulation.countFates()),
    ...drawListOf(simulation),
    steps: simulation.steps,
    time: simulation.time,
  };
}

/** Comlink starts a call as soon as it arrives, so without this one could overtake an earlier call that is waiting. */
const queue = new SerialQueue();

const api = {
  load: (scene: Scene) => queue.add(() => void (simulation = new CpuSimulation(scene))),
  update: (scene: Scene) => queue.add(() => simulation.update(scene)),
  reset: () => queue.add(() => simulation.reset()),
  step: (steps: number) => queue.add(() => stateAfter(steps)),
  sample: () =>
    queue.add(async (): Promise<Sample> => ({ time: simulation.time, snapshot: await simulation.read() })),
  pick: (query: PickQuery) => queue.add(() => pickOnCpu(simulation, query)),
  handle: ({ verb, id, vector, seconds }: Handling) => queue.add(() => simulation[verb](id, vector, seconds)),
  save: () => queue.add(() => toBlob(simulation)),
  restore: (checkpoint: Blob) => queue.add(async () => void (simulation = await fromBlob(checkpoint))),
  idle: () => queue.idle(),
};
export type CpuWorkerApi = typeof api;

expose(api);
