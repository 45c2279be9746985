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
import type { ConstraintGraph } from '../scene/constraints/constraint-graph.ts';
import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import type { Snapshot } from '../simulation/snapshot.ts';
import { closedForm, type KinematicState } from './closed-form.ts';

export interface ProbeSample {
  position: Vec3;
  /** J */
  energy: number;
}

/** A free particle, or particles that pull on one another, with the place of the last of them. */
export class Probe {
  readonly label: string;
  private readonly scene: Scene;
  private readonly body: Body;
  private readonly bodyIndex: number;
  /** Of the body's first particle. */
  private readonly firstId: number;
  /** The piece's particles within the body, pins too. */
  private readonly indices: number[];
  private readonly moving: number[];
  private readonly network: ConstraintGraph | undefined;
  private readonly forces: ForceField;
  private readonly solids: ColliderSet;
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
    this.network = topologyOf(body)?.constraintGraph(indices.length);
    this.forces = new ForceField(scene);
    this.solids = new ColliderSet(scene.colliders);
    this.exact =
      isListed(body) && this.moving.length === 1 ? closedForm(scene, body, this.moving[0]!) : undefined;
  }

  /** `anchors` holds those that have been moved, by id. */
  measure({ position, velocity, life }: Snapshot, anchors: ReadonlyMap<number, Vector>): ProbeSample {
    const { firstId } = this;
    return this.pointOf(
      (index) => ({
        position: new Vec3().load(position, firstId + index),
        velocity: new Vec3().load(velocity, firstId + index),
      }),
      (index) => {
        const moved = anchors.get(firstId + index);
        return moved ? new Vec3(...moved) : this.startOf(index, life[firstId + index]!).position;
      },
    );
  }

  /** The closed form, for rising times. It ends where it meets a collider. */
  predict(time: number): ProbeSample | undefined {
    if (!this.exact) return undefined;
    const state = this.exact(time);
    const from = this.lastExact ?? this.exact(0).position;
    const path = new Vec3().copy(state.position).add(from, -1);
    if (this.solids.resolve(from, path, radiusOf(this.body), new Vec3(), this.scene.dt).touched)
      return (this.exact = undefined);
    this.lastExact = state.position;
    return this.pointOf(
      (index) => (index === this.moving[0] ? state : this.startOf(index, 0)),
      (index) => this.startOf(index, 0).position,
    );
  }

  private startOf(index: number, life: number): KinematicState {
    return initialStateOf(this.scene, this.forces, {
      seed: this.scene.seed,
      bodyIndex: this.bodyIndex,
      index,
      life,
    });
  }

  /** Kinetic energy, with the potentials of the field, of uniform gravity from the origin, of tethers and of springs. */
  private pointOf(
    stateOf: (index: number) => KinematicState,
    anchorOf: (index: number) => Vec3,
  ): ProbeSample {
    const { body, network, indices } = this;
    const gravity = new Vec3(...(this.scene.forces.gravity?.acceleration ?? []));
    let energy = 0;
    for (const index of this.moving) {
      const { position, velocity } = stateOf(index);
      const perMass =
        velocity.dot(velocity) / 2 + this.forces.sample(position).potential - gravity.dot(position);
      energy += massOf(body, index) * perMass;
      if (body.elasticity > 0) energy += (body.elasticity * anchorOf(index).distanceTo(position) ** 2) / 2;
    }
    const kinds = topologyOf(body)?.solverGroups ?? [];
    for (const [link, kind] of network?.groups.entries() ?? []) {
      const ends = [0, 1].map((end) => indices[network!.ends[2 * link + end]!]!);
      if (!ends.some((end) => this.moving.includes(end))) continue;
      const { springConstant = 0, restLength = network!.startLengths[link]! } = kinds[kind]!;
      const [one, other] = ends.map((end) => stateOf(end).position);
      energy += (springConstant * (one!.distanceTo(other!) - restLength) ** 2) / 2;
    }
    return { position: stateOf(this.moving.at(-1)!).position, energy };
  }
}

/** Splits a piece's particles that are no pins into those that pull on one another. Nothing pulls through a pin. */
function groupsOf(body: Body, indices: readonly number[]): number[][] {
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

/** The first `most` things in a small scene that can move. */
export function probesOf(scene: Scene, most: number): Probe[] {
  return scene.bodies
    .flatMap((body, bodyIndex) => {
      const name = body.name ?? `body ${bodyIndex}`;
      const firstId = particleCount(scene.bodies.slice(0, bodyIndex));
      const parts = [...chunks({ firstId: 0, count: bodySize(body) }, islandSize(body))].flatMap(
        ({ firstId: first, count }) => {
          const indices = Array.from({ length: count }, (_, offset) => first + offset);
          return groupsOf(body, indices).map((moving) => ({ indices, moving }));
        },
      );
      return parts
        .slice(0, most)
        .map(
          ({ indices, moving }) =>
            new Probe(
              scene,
              bodyIndex,
              firstId,
              indices,
              moving,
              parts.length > 1 ? `${name}, ${moving.at(-1)}` : name,
            ),
        );
    })
    .slice(0, most);
}
