import type { Vector } from '../fields.ts';
import type { MeshFields } from '../mesh/fields.ts';
import type { ConstraintGraph } from './constraint-graph.ts';
import type { Lines } from './direct/lines.ts';
import type { LinkMaterial } from './link-fields.ts';

/** Links that share their material and rest length. */
export interface LinkGroup extends LinkMaterial {
  /** The rest length in m. Without one, each link has its starting length. */
  restLength?: number | undefined;
  /** The stretch over the rest length past which a link breaks. Without one, none does. */
  breakingStrain?: number | undefined;
}

/** A grid of particles whose faces are drawn and exported, and feel the air. */
export interface Sheet {
  columns: number;
  rows: number;
  /** The pressure on a face per square of its speed through the air, in kg/m³. */
  airDrag: number;
}

/** The same for a mesh, whose vertices are the particles. */
export interface Surface {
  mesh: Pick<MeshFields, 'vertices' | 'faces' | 'uvs' | 'uvFaces' | 'groups'>;
  airDrag: number;
}

/** A run of links by which a pinned body may hang. */
export interface Strand {
  particles: number;
  group: LinkGroup;
  /** How often one iteration solves each of its links. */
  timesSolved: number;
}

/**
 * How links, which are distance constraints, join a body's particles, and the order in which both backends solve
 * them. An island is a run of particles that no link leaves. A stage is a set of links that share no particle, or
 * are divided among threads that share none, so that they can be solved in parallel.
 */
export interface Topology {
  /** Names the module in shaders/constraints/topology/ that finds the same links on the GPU. */
  name: 'chain' | 'grid' | 'graph';
  /** The particles in each island. The body's last island may have fewer. */
  islandSize: number;
  /** The links of the whole body. */
  linkCount: number;
  /** The groups as the scene gives them. */
  groups: LinkGroup[];
  /** The same groups as the iterative solver takes them, where a link that is solved as two has half the strength. */
  solverGroups: LinkGroup[];
  /** The leading groups, whose links outline the body and bear its load. The others are braces: a cloth's shear and bend links. */
  wireframeGroups: number;
  strands: Strand[];
  sheet?: Sheet;
  surface?: Surface;
  /** The lines that the direct solver takes in turn. A listed body has none. */
  lines: Lines[];
  /** Either the GPU works the links out from the particles' indices, or it stores those that the scene lists. */
  implicit?: {
    /** The threads that each stage needs for one island, at most. */
    stageThreads: number[];
    /** The multipliers kept for each particle between iterations. */
    multipliersPerParticle: number;
  };
  listed?: {
    /** The two ends of each link, by group. */
    pairs: number[][][];
    /** Where each particle starts, in m. */
    starts: readonly Vector[];
    pins: readonly number[];
    /** 1 for each particle that has a link. The others are free particles. */
    linkedParticles(): Uint8Array;
  };
  /** Spells out the links of an island of this many particles. */
  constraintGraph(particles: number): ConstraintGraph;
}

/** The faces of a cloth or a mesh, if the topology is either. */
export function clothOf(topology: Topology | undefined): Sheet | Surface | undefined {
  return topology?.sheet ?? topology?.surface;
}

/** Whether the particles keep `brokenLinks`, as breakage.ts describes. */
export function canBreak(topology: Topology | undefined): boolean {
  return topology?.groups.some(({ breakingStrain }) => breakingStrain !== undefined) ?? false;
}

/** Takes a group's numbers out of the scene object that holds them. */
export function linkGroup(
  { springConstant, damping, innerFriction, breakingStrain }: LinkGroup,
  restLength: number | undefined,
): LinkGroup {
  return { springConstant, damping, innerFriction, restLength, breakingStrain };
}
