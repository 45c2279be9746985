import { chunks } from '../core/ranges.ts';
import { initialStateOf } from '../cpu/bodies/index.ts';
import { Vec3 } from '../cpu/common/vector.ts';
import { ColliderSet } from '../cpu/contact/colliders.ts';
import { ForceField } from '../cpu/forces/index.ts';
import {
  bodySize,
  islandSize,
  isListed,
  massOf,
  particleCount,
  pinsOf,
  radiusOf,
  topologyOf,
  type Body,
} from '../scene/bodies/index.ts';
import { collides, collidingBodies } from '../scene/collisions.ts';
import { linkTestOf, type LinkTest } from '../scene/constraints/breakage.ts';
import { canBreak } from '../scene/constraints/topology.ts';
import { anyMoves } from '../scene/colliders/index.ts';
import type { ConstraintGraph } from '../scene/constraints/constraint-graph.ts';
import type { Vector } from '../scene/fields.ts';
import { pinMotionOf } from '../scene/motion/pins.ts';
import type { Scene } from '../scene/schema.ts';
import type { Snapshot } from '../simulation/snapshot.ts';
import { closedForm, type KinematicState } from './closed-form.ts';

export interface ProbeSample {
  position: Vec3;
  /** The mechanical energy, in J. */
  energy: number;
}

/**
 * Measures what the page plots for a free particle, or for a set of particles that links couple: their total energy,
 * and the position of the last of them.
 */
export class Probe {
  readonly label: string;
  private readonly scene: Scene;
  private readonly body: Body;
  private readonly bodyIndex: number;
  /** The id of the body's first particle. */
  private readonly firstId: number;
  /** The indices within the body of the island's particles, pins included. */
  private readonly indices: number[];
  /** The indices of the particles that are measured, none of which is a pin. */
  private readonly moving: number[];
  private readonly graph: ConstraintGraph | undefined;
  private readonly forces: ForceField;
  private readonly forcesAtStart: ForceField;
  private readonly colliders: ColliderSet;
  private exact: ((time: number) => KinematicState) | undefined;
  private lastExact: Vec3 | undefined;

  constructor(
    scene: Scene,
    bodyIndex: number,
    firstId: number,
    indices: number[],
    moving: number[],
    label: string,
  ) {
    const body = scene.bodies[bodyIndex]!;
    this.label = label;
    this.scene = scene;
    this.body = body;
    this.bodyIndex = bodyIndex;
    this.firstId = firstId;
    this.indices = indices;
    this.moving = moving;
    this.graph = topologyOf(body)?.constraintGraph(indices.length);
    this.forces = new ForceField(scene);
    this.forcesAtStart = new ForceField(scene);
    this.colliders = new ColliderSet(scene);
    // The closed form cannot tell when another particle, or a collider that moves, will strike.
    const mayBeStruck =
      anyMoves(scene.colliders) || (collides(body, scene) && particleCount(collidingBodies(scene)) > 1);
    this.exact =
      isListed(body) && this.moving.length === 1 && !mayBeStruck && !pinMotionOf(body)
        ? closedForm(scene, body, this.moving[0]!)
        : undefined;
  }

  /** The particle whose position is measured. */
  get particleId(): number {
    return this.firstId + this.moving.at(-1)!;
  }

  /** `anchors` holds the tether anchors that the user has moved, by particle id. */
  measure(
    { position, velocity, life, brokenLinks }: Snapshot,
    anchors: ReadonlyMap<number, Vector>,
    time = 0,
  ): ProbeSample {
    const { firstId } = this;
    const topology = topologyOf(this.body);
    this.forces.time = time;
    return this.sampleOf(
      (index) => ({
        position: new Vec3().load(position, firstId + index),
        velocity: new Vec3().load(velocity, firstId + index),
      }),
      (index) => {
        const moved = anchors.get(firstId + index);
        return moved ? new Vec3(...moved) : this.startOf(index, life[firstId + index]!).position;
      },
      canBreak(topology)
        ? linkTestOf(topology!, (at) => brokenLinks![firstId + this.indices[at]!]!)
        : undefined,
    );
  }

  /** The closed-form solution, if there is one, until it first meets a collider. Call it with increasing times. */
  predict(time: number): ProbeSample | undefined {
    if (!this.exact) return undefined;
    const state = this.exact(time);
    const from = this.lastExact ?? this.exact(0).position;
    const path = new Vec3().copy(state.position).add(from, -1);
    if (this.colliders.cast(from, path, radiusOf(this.body)) < 1) return (this.exact = undefined);
    this.lastExact = state.position;
    return this.sampleOf(
      (index) => (index === this.moving[0] ? state : this.startOf(index, 0)),
      (index) => this.startOf(index, 0).position,
    );
  }

  private startOf(index: number, life: number): KinematicState {
    return initialStateOf(this.scene, this.forcesAtStart, {
      seed: this.scene.seed,
      bodyIndex: this.bodyIndex,
      index,
      life,
    });
  }

  /**
   * The energy is kinetic plus the potentials of the field, uniform gravity (zero at the origin), tethers and springs.
   */
  private sampleOf(
    stateOf: (index: number) => KinematicState,
    anchorOf: (index: number) => Vec3,
    holds?: LinkTest,
  ): ProbeSample {
    const { body, graph, indices } = this;
    const gravity = new Vec3(...(this.scene.forces.gravity?.acceleration ?? []));
    let energy = 0;
    for (const index of this.moving) {
      const { position, velocity } = stateOf(index);
      const perMass =
        velocity.dot(velocity) / 2 + this.forces.sample(position).potential - gravity.dot(position);
      energy += massOf(body, index) * perMass;
      if (body.elasticity > 0) energy += (body.elasticity * anchorOf(index).distanceTo(position) ** 2) / 2;
    }
    const linkGroups = topologyOf(body)?.solverGroups ?? [];
    for (const [link, group] of graph?.groups.entries() ?? []) {
      const ends = [0, 1].map((end) => indices[graph!.ends[2 * link + end]!]!);
      if (!ends.some((end) => this.moving.includes(end))) continue;
      if (holds && !holds(graph!.ends[2 * link]!, graph!.ends[2 * link + 1]!, group)) continue;
      const { springConstant = 0, restLength = graph!.startLengths[link]! } = linkGroups[group]!;
      const [one, other] = ends.map((end) => stateOf(end).position);
      energy += (springConstant * (one!.distanceTo(other!) - restLength) ** 2) / 2;
    }
    return { position: stateOf(this.moving.at(-1)!).position, energy };
  }
}

/** The connected components of an island once its pins are removed, since a pin passes no force on. */
function connectedComponents(body: Body, indices: readonly number[]): number[][] {
  const moving = indices.filter((index) => !pinsOf(body).has(index));
  const listed = topologyOf(body)?.listed;
  if (!listed) return moving.length > 0 ? [moving] : [];
  let groups = moving.map((index) => [index]);
  for (const pair of listed.pairs.flat()) {
    const joined = groups.filter((group) => pair.some((end) => group.includes(end)));
    if (joined.length > 1) groups = [...groups.filter((group) => !joined.includes(group)), joined.flat()];
  }
  return groups
    .map((group) => group.toSorted((one, other) => one - other))
    .toSorted((one, other) => one[0]! - other[0]!);
}

/** A probe for each of the first `limit` free particles or connected components. It is meant for small scenes. */
export function probesOf(scene: Scene, limit: number): Probe[] {
  return scene.bodies
    .flatMap((body, bodyIndex) => {
      const name = body.name ?? `body ${bodyIndex}`;
      const firstId = particleCount(scene.bodies.slice(0, bodyIndex));
      const parts = [...chunks({ firstId: 0, count: bodySize(body) }, islandSize(body))].flatMap(
        ({ firstId: first, count }) => {
          const indices = Array.from({ length: count }, (_, offset) => first + offset);
          return connectedComponents(body, indices).map((moving) => ({ indices, moving }));
        },
      );
      return parts
        .slice(0, limit)
        .map(
          ({ indices, moving }) =>
            new Probe(
              scene,
              bodyIndex,
              firstId,
              indices,
              moving,
              parts.length > 1 ? `${name}, particle ${moving.at(-1)}` : name,
            ),
        );
    })
    .slice(0, limit);
}
