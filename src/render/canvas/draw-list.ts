import { greatest } from 'd3-array';
import { cached } from '../../core/cache.ts';
import { initialStateOf } from '../../cpu/bodies/index.ts';
import type { Particle } from '../../cpu/common/particle.ts';
import type { Vec3 } from '../../cpu/common/vector.ts';
import { ForceField } from '../../cpu/forces/index.ts';
import { observerOf } from '../../cpu/formula/evaluate.ts';
import { exponentOf } from '../../cpu/lyapunov/exponent.ts';
import type { CpuSimulation } from '../../cpu/simulation.ts';
import { isListed, radiusOf, topologyOf } from '../../scene/bodies/index.ts';
import { clothOf } from '../../scene/constraints/topology.ts';
import type { Vector } from '../../scene/fields.ts';
import { colourFormulaOf, colourRangeOf } from '../../scene/view.ts';
import { FLYING, INVALID } from '../../simulation/fates.ts';
import { EXIT_GROUPS, exitGroupOf } from '../../simulation/statistics.ts';
import { isDrawnAsBalls } from '../balls.ts';
import { bodyChannel, colouringOf, MAX_CHANNELS, NO_VALUE_CHANNEL } from '../palettes.ts';
import { showsTethers } from '../picking.ts';
import { visibleTriangles } from './cloth.ts';

/** What `CanvasRenderer` draws of the particles. Each entry ends with its channel, the index of its colour in the legend. */
export interface DrawList {
  dots: [x: number, y: number, z: number, channel: number][];
  lines: [from: Vector, to: Vector, channel: number][];
  /** The particles that are drawn at their true radius, in m. It is left out if there are none. */
  balls?: [centre: Vector, radius: number, channel: number][];
  /** It is left out in a scene without cloth. */
  triangles?: [corners: Vector[], channel: number][];
}

const LAST_RAMP_CHANNEL = 3;

export function vectorOf({ x, y, z }: Vec3): Vector {
  return [x, y, z];
}

/** The counterpart of `channelOf` in shaders/draw/common/channel.wgsl. It takes the nearest stop of a ramp. */
export function channelOf({ scene, stepper }: CpuSimulation, particle: Particle, strain = 0): number {
  const body = scene.bodies[particle.bodyIndex]!;
  const nearestRampChannel = (channel: number): number =>
    Math.round(Math.min(Math.max(channel, 0), LAST_RAMP_CHANNEL));
  const onRamp = (value: number): number => {
    const [from, to] = colourRangeOf(scene.view);
    return Number.isNaN(value)
      ? NO_VALUE_CHANNEL
      : nearestRampChannel((LAST_RAMP_CHANNEL * (value - from)) / (to - from));
  };
  switch (colouringOf(scene)) {
    case 'detached':
      return Number(stepper.isDetached(particle));
    case 'body':
      return bodyChannel(particle.bodyIndex, scene.bodies.length);
    case 'event':
      return particle.event > 0 ? (particle.event - 1) % NO_VALUE_CHANNEL : NO_VALUE_CHANNEL;
    case 'lyapunov':
      return onRamp(particle.accumulated?.tangent ? exponentOf(particle.accumulated) : NaN);
    case 'formula':
      return onRamp(
        cached(scene, 'colours', () => observerOf(colourFormulaOf(scene), scene.forces))(
          stepper.observe(particle),
        )[0]!,
      );
    case 'energy':
      return Number(stepper.isUnbound(particle));
    case 'orbit':
      return stepper.isDetached(particle) ? 1 + Number(stepper.isUnbound(particle)) : 0;
    case 'plain':
      return 0;
    case 'fate':
      return particle.fate;
    case 'speed':
      return nearestRampChannel(
        (LAST_RAMP_CHANNEL * stepper.velocityOf(particle).length()) / scene.view.topSpeed,
      );
    case 'strain':
      return nearestRampChannel(1 + (2 * strain) / scene.view.topStrain);
    case 'exit':
      return EXIT_GROUPS.indexOf(exitGroupOf(body, particle.index));
  }
}

/** Lists the dots, lines and triangles of the present state. */
export function drawListOf(simulation: CpuSimulation): DrawList {
  const { scene, particles, population } = simulation;
  const list: DrawList = { dots: [], lines: [] };
  const { dots, lines } = list;
  const forcesAtStart = new ForceField(scene);
  const placeOf = ({ position, fate, seed, bodyIndex, index, emitted, life }: Particle): Vec3 =>
    scene.view.endedAtStart && fate !== FLYING
      ? initialStateOf(scene, forcesAtStart, { seed, bodyIndex, index, life: emitted ? life : 0 }).position
      : position;
  for (const particle of particles) {
    const { anchor, linked, held, fate } = particle;
    const body = scene.bodies[particle.bodyIndex]!;
    if (fate === INVALID || body.hidden || (linked && !held && !isListed(body))) continue;
    const channel = channelOf(simulation, particle);
    if (isDrawnAsBalls(body, scene))
      (list.balls ??= []).push([vectorOf(placeOf(particle)), radiusOf(body), channel]);
    else dots.push([...vectorOf(placeOf(particle)), channel]);
    if (showsTethers(body)) lines.push([vectorOf(anchor!), vectorOf(placeOf(particle)), channel]);
  }
  for (const island of population.islands) {
    const { particles: members, graph, holds } = island;
    const body = scene.bodies[members[0]!.bodyIndex]!;
    if (body.hidden) continue;
    const topology = topologyOf(body)!;
    const strainOf = (a: number, b: number, restLength: number): number =>
      members[a]!.position.distanceTo(members[b]!.position) / restLength - 1 || 0;
    if (clothOf(topology)) {
      const places = members.map((particle) => vectorOf(placeOf(particle)));
      for (const { corners, edges } of visibleTriangles(island, topology)) {
        const strain = greatest(
          edges.map((edge) => strainOf(...edge)),
          (each) => Math.abs(each),
        );
        const channel = channelOf(simulation, members[corners[0]]!, strain);
        (list.triangles ??= []).push([corners.map((corner) => places[corner]!), channel]);
      }
      continue;
    }
    for (const [link, group] of graph.groups.entries()) {
      const [first, second] = [graph.ends[2 * link]!, graph.ends[2 * link + 1]!];
      const [a, b] = [members[first]!, members[second]!];
      if (a.fate === INVALID || b.fate === INVALID || holds?.(first, second, group) === false) continue;
      const strain = strainOf(first, second, topology.groups[group]!.restLength ?? graph.startLengths[link]!);
      lines.push([vectorOf(placeOf(a)), vectorOf(placeOf(b)), channelOf(simulation, b, strain)]);
    }
  }
  return list;
}

/** The number of particles that are drawn in each channel's colour. */
export function countChannels(simulation: CpuSimulation): number[] {
  const counts = Array.from({ length: MAX_CHANNELS }, () => 0);
  for (const particle of simulation.particles)
    if (particle.fate !== INVALID && !simulation.scene.bodies[particle.bodyIndex]!.hidden)
      counts[Math.round(channelOf(simulation, particle))]!++;
  return counts;
}
