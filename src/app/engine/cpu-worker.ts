import { messageOf } from '../../core/errors.ts';
import { CpuSimulation } from '../../cpu/simulation.ts';
import { drawListOf, type DrawList } from '../../render/canvas/draw-list.ts';
import { pickOnCpu } from '../../render/canvas/picker.ts';
import type { PickHit, PickQuery } from '../../render/picking.ts';
import type { Scene } from '../../scene/schema.ts';
import { fromBlob, toBlob } from './cpu-copy.ts';
import type { Handling, Reading, Sample } from './engine.ts';

export type Request =
  | { load: Scene }
  | { update: Scene }
  | { reset: true }
  | { steps: number }
  | { sample: true }
  | { pick: PickQuery }
  | { save: true }
  | { restore: Blob }
  | { end: true }
  | { handle: Handling };

export type State = Reading & DrawList;

/** Every request gets one reply, in order. */
export type Reply = { state?: State; sample?: Sample; picked?: PickHit; saved?: Blob; problem?: string };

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

async function answer(request: Request): Promise<Reply> {
  if ('steps' in request) return { state: await stateAfter(request.steps) };
  if ('sample' in request) return { sample: { time: simulation.time, snapshot: await simulation.read() } };
  if ('pick' in request) return { picked: pickOnCpu(simulation, request.pick) };
  if ('save' in request) return { saved: await toBlob(simulation) };
  if ('handle' in request) {
    const { verb, id, vector, seconds } = request.handle;
    simulation[verb](id, vector, seconds);
  } else if ('load' in request) simulation = new CpuSimulation(request.load);
  else if ('update' in request) simulation.update(request.update);
  else if ('restore' in request) simulation = await fromBlob(request.restore);
  else if ('reset' in request) simulation.reset();
  return {};
}

let queue = Promise.resolve();
addEventListener('message', ({ data }: MessageEvent<Request>) => {
  queue = queue
    .then(() => answer(data))
    .catch((error: unknown): Reply => ({ problem: messageOf(error) }))
    .then((reply) => postMessage(reply));
});
