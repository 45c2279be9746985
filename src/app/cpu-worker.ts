import { CpuSimulation } from '../cpu/simulation.ts';
import type { Particle } from '../cpu/particle.ts';
import { EXITS, exitOf } from '../scene/bodies/edge-launch.ts';
import { messageOf } from '../scene/errors.ts';
import type { Scene } from '../scene/schema.ts';
import { legendOf } from '../render/palettes.ts';
import type { Reading } from './engine.ts';

export type Request = { load: Scene } | { update: Scene } | { reset: true } | { steps: number };

export interface State extends Reading {
  /** x, y, z and the index of a legend entry, for each particle. */
  dots: Float32Array<ArrayBuffer>;
}

/** Every request gets one reply, in order. */
export type Reply = { state?: State; problem?: string };

let simulation: CpuSimulation;

function channelOf(particle: Particle, channels: number): number {
  const { scene, stepper } = simulation;
  const body = scene.bodies[particle.bodyIndex]!;
  switch (scene.view.colorBy) {
    case 'energy':
      return Number(stepper.isUnbound(particle));
    case 'fate':
      return particle.fate;
    case 'speed':
      return Math.round(
        (channels - 1) * Math.min(stepper.velocityOf(particle).length() / scene.view.topSpeed, 1),
      );
    case 'strain':
      return 1;
    case 'exit':
      return body.type === 'edge-launch' ? EXITS.indexOf(exitOf(body, particle.index)) : EXITS.length;
  }
}

async function stateAfter(steps: number): Promise<State> {
  // Neither call really waits, so no other request can come between them.
  const [, census] = await Promise.all([simulation.step(steps), simulation.census()]);
  const channels = legendOf(simulation.scene.view).length;
  const dots = new Float32Array(4 * simulation.count);
  for (const [id, particle] of simulation.particles.entries()) {
    const { x, y, z } = particle.position;
    dots.set([x, y, z, channelOf(particle, channels)], 4 * id);
  }
  return { ...census, steps: simulation.steps, time: simulation.time, dots };
}

async function answer(request: Request): Promise<Reply> {
  if ('steps' in request) return { state: await stateAfter(request.steps) };
  if ('load' in request) simulation = new CpuSimulation(request.load);
  else if ('update' in request) simulation.update(request.update);
  else simulation.reset();
  return {};
}

addEventListener('message', ({ data }: MessageEvent<Request>) => {
  void answer(data)
    .catch((error: unknown): Reply => ({ problem: messageOf(error) }))
    .then((reply) => postMessage(reply));
});
