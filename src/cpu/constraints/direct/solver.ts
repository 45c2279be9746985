import type { LinkTest } from '../../../scene/constraints/breakage.ts';
import { NO_PARENT, type Forest, type ForestGraph } from '../../../scene/constraints/direct/forest.ts';
import {
  maxPushOf,
  maxTensionOf,
  DIRECT_METHOD,
  flagLimitOf,
  linkWeights,
  MAX_ROUNDS,
  type Kick,
  type LinkWeights,
} from '../../../scene/constraints/direct/method.ts';
import type { LinkGroup, Topology } from '../../../scene/constraints/topology.ts';
import type { Particle } from '../../common/particle.ts';
import type { Vec3 } from '../../common/vector.ts';
import { AXES, eliminate, EliminatedNode, type TreeSettings } from './elimination.ts';
import { applyAir, applyBraces, applyShearAndBend } from './sheet-forces.ts';

interface ForestSettings extends TreeSettings {
  groups: LinkGroup[];
  weights: LinkWeights[];
  maxTensions: number[];
  flagLimit: number;
}

/** The nodes that every tree reuses. */
const pool: EliminatedNode[] = [];

/**
 * A round solves the tensions, and then the friction if there is any or a link is past its limit. Another round follows
 * if the stabiliser has changed the motion or the blocked particles have changed.
 */
function solveTree(nodes: readonly EliminatedNode[], settings: ForestSettings): void {
  const links = nodes.slice(0, -1);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    eliminate(nodes, settings);
    const contactChanged = nodes.some(({ blocked, penetration }) => blocked !== penetration > 0);
    const needsFriction = links.some(({ weights, excess }) => weights.friction > 0 || excess > 0);
    if (needsFriction) for (const axis of AXES) eliminate(nodes, settings, axis);
    for (const { particle, inverseMass, stabilisation, restLength } of links)
      particle.nextStepTooLong ||= inverseMass > 0 && stabilisation > settings.flagLimit * restLength;
    const stabilised = links.some(
      ({ stabilisation, restLength }) => stabilisation > DIRECT_METHOD.MAX_STABILISATION * restLength,
    );
    if (!stabilised && !contactChanged) return;
  }
}

/** Solves the chains and trees of one island exactly, and corrects the particles' displacements. */
export class DirectSolver {
  /** Each particle's inverse mass over its body's, or 0 if links cannot move it. */
  readonly inverseMasses: Float64Array;
  readonly graph: ForestGraph;
  private readonly particles: readonly Particle[];
  private readonly holds: LinkTest | undefined;
  /** What each link has applied so far in the step, to the end with the lower index. */
  private readonly tensions: Float64Array;
  private readonly frictionImpulses: Float64Array;

  constructor(particles: readonly Particle[], graph: ForestGraph, holds?: LinkTest) {
    this.holds = holds;
    this.particles = particles;
    this.graph = graph;
    this.inverseMasses = new Float64Array(particles.length);
    this.tensions = new Float64Array(graph.linkLimit);
    this.frictionImpulses = new Float64Array(3 * graph.linkLimit);
  }

  solve(topology: Topology, wind: Vec3, kick: Kick, iterations: number): void {
    const { groups, sheet, surface, listed } = topology;
    if (sheet) applyShearAndBend(this.particles, sheet, groups, kick, this.holds);
    if (sheet?.airDrag) applyAir(this.particles, sheet, wind, kick, this.holds);
    if (surface) applyBraces(this.particles, topology, kick, this.holds);
    const weights = groups.map((group) => linkWeights(topology, group, kick));
    const settings = {
      groups,
      weights,
      flagLimit: flagLimitOf(topology),
      isLine: !listed,
      maxPush: maxPushOf(topology),
      maxTensions: groups.map((_, group) => maxTensionOf(topology, group, kick)),
    };
    this.tensions.fill(0);
    this.frictionImpulses.fill(0);
    for (let iteration = 0; iteration < iterations; iteration++)
      for (const forest of this.graph.sweep) this.solveForest(forest, settings);
  }

  private solveForest({ particles, parents, links, treeEnds }: Forest, settings: ForestSettings): void {
    const { groups, weights, maxTensions } = settings;
    const { graph, tensions, frictionImpulses } = this;
    let first = 0;
    for (const end of treeEnds) {
      while (pool.length < end - first) pool.push(new EliminatedNode());
      const nodes = pool.slice(0, end - first);
      const signOf = (at: number): number =>
        particles[first + at]! < particles[first + parents[first + at]!]! ? 1 : -1;
      for (const [at, node] of nodes.entries()) {
        const [particle, parent, link] = [particles[first + at]!, parents[first + at]!, links[first + at]!];
        node.particle = this.particles[particle]!;
        node.inverseMass = this.inverseMasses[particle]!;
        node.valence = Math.max(graph.valences?.[particle] ?? 0, 2);
        node.parent = parent === NO_PARENT ? undefined : nodes[parent];
        if (!node.parent) continue;
        const group = graph.groupOf(link);
        node.isBroken = this.holds?.(particle, particles[first + parent]!, group) === false;
        node.weights = weights[group]!;
        node.restLength = groups[group]!.restLength ?? graph.startLengths[link]!;
        node.maxTension = maxTensions[group]!;
        node.tension = tensions[link]!;
        node.frictionImpulse.load(frictionImpulses, link).scale(signOf(at));
      }
      solveTree(nodes, settings);
      for (let at = 0; at < nodes.length - 1; at++) {
        const node = nodes[at]!;
        tensions[links[first + at]!] = node.tension;
        node.frictionImpulse.scale(signOf(at)).store(frictionImpulses, links[first + at]!);
      }
      first = end;
    }
  }
}
