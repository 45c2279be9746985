import type { Particle } from '../../cpu/common/particle.ts';
import type { Vec3 } from '../../cpu/common/vector.ts';
import type { CpuSimulation } from '../../cpu/simulation.ts';
import { isListed, topologyOf } from '../../scene/bodies/index.ts';
import type { Vector } from '../../scene/fields.ts';
import { INVALID } from '../../simulation/fates.ts';
import { EXIT_GROUPS, exitGroupOf } from '../../simulation/statistics.ts';
import { showsTethers } from '../picking.ts';

/** What the page paints without WebGPU. Each entry ends with the index of its colour in the legend. */
export interface DrawList {
  dots: [x: number, y: number, z: number, channel: number][];
  lines: [from: Vector, to: Vector, channel: number][];
}

const LAST_OF_RAMP = 3;

export function vectorOf({ x, y, z }: Vec3): Vector {
  return [x, y, z];
}

function channelOf({ scene, stepper }: CpuSimulation, particle: Particle, strain = 0): number {
  const body = scene.bodies[particle.bodyIndex]!;
  const onRamp = (channel: number): number => Math.round(Math.min(Math.max(channel, 0), LAST_OF_RAMP));
  switch (scene.view.colorBy) {
    case 'energy':
      return Number(stepper.isUnbound(particle));
    case 'orbit':
      return stepper.isDetached(particle) ? 1 + Number(stepper.isUnbound(particle)) : 0;
    case 'fate':
      return particle.fate;
    case 'speed':
      return onRamp((LAST_OF_RAMP * stepper.velocityOf(particle).length()) / scene.view.topSpeed);
    case 'strain':
      return onRamp(1 + (2 * strain) / scene.view.topStrain);
    case 'exit':
      return EXIT_GROUPS.indexOf(exitGroupOf(body, particle.index));
  }
}

/** A cloth is shown by its stretch links. */
export function drawListOf(simulation: CpuSimulation): DrawList {
  const { scene, particles, population } = simulation;
  const { dots, lines }: DrawList = { dots: [], lines: [] };
  for (const particle of particles) {
    const { position, anchor, linked, held, fate } = particle;
    const body = scene.bodies[particle.bodyIndex]!;
    if (fate === INVALID || (linked && !held && !isListed(body))) continue;
    const channel = channelOf(simulation, particle);
    dots.push([...vectorOf(position), channel]);
    if (showsTethers(body)) lines.push([vectorOf(anchor!), vectorOf(position), channel]);
  }
  for (const { particles: members, graph: network } of population.islands) {
    const body = scene.bodies[members[0]!.bodyIndex]!;
    const { groups: kinds, wireframeGroups } = topologyOf(body)!;
    for (const [link, kind] of network.groups.entries()) {
      const [one, other] = [members[network.ends[2 * link]!]!, members[network.ends[2 * link + 1]!]!];
      if (kind >= wireframeGroups || one.fate === INVALID || other.fate === INVALID) continue;
      const restLength = kinds[kind]!.restLength ?? network.startLengths[link]!;
      const strain = one.position.distanceTo(other.position) / restLength - 1 || 0;
      lines.push([vectorOf(one.position), vectorOf(other.position), channelOf(simulation, other, strain)]);
    }
  }
  return { dots, lines };
}
