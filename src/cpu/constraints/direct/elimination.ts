// Gaussian elimination on a tree, from the leaves to the root and back (Baraff 1996). A subtree is summed up by how its
// top particle moves: by itself, and for each impulse that the rest of the tree will give it.
import { Vec3 } from '../../common/vector.ts';
import { TreeNode } from './node.ts';

export const AXES = [new Vec3(1, 0, 0), new Vec3(0, 1, 0), new Vec3(0, 0, 1)];
const [response, other] = [new Vec3(), new Vec3()];

export class EliminatedNode extends TreeNode {
  declare parent: EliminatedNode | undefined;
  /** The move for a unit impulse along each axis. */
  readonly mobility = [new Vec3(), new Vec3(), new Vec3()] as const;
  /** The move without any further impulse. */
  readonly move = new Vec3();
  /** The link's impulse is `alone` + `coupling` × the impulses that its parent gets from links later in the order. */
  alone = 0;
  readonly coupling = new Vec3();
  /** The sum of the impulses that have been found for the particle. */
  readonly impulse = new Vec3();

  moveUnder({ x, y, z }: Vec3, result: Vec3): Vec3 {
    const [byX, byY, byZ] = this.mobility;
    return result.copy(byX).scale(x).add(byY, y).add(byZ, z);
  }
}

/**
 * Newton's matrix is not symmetric, and could be singular where links turn. This adds enough to its diagonal to keep it
 * definite, which bounds the tensions. A line needs that only where a kink changes sides within the step, or a particle is blocked.
 */
function keepDefinite(node: TreeNode, isLine: boolean): void {
  const parent = node.parent!;
  const blocked = Number(node.blocked) * node.inverseMass + Number(parent.blocked) * parent.inverseMass;
  node.compliance += ((isLine ? blocked : node.crowding) * node.direction.distanceTo(node.gradient) ** 2) / 2;
  if (!isLine || !parent.parent) return;
  const across = Math.abs(node.gradient.dot(parent.direction) + parent.gradient.dot(node.direction)) / 2;
  for (const link of [node, parent])
    link.compliance += parent.inverseMass * Math.max(across - link.gradient.dot(link.direction), 0);
}

function applyImpulse({ particle, inverseMass, impulse, blocked }: EliminatedNode, maxPush: number): void {
  const { displacement, obstacle } = particle;
  if (inverseMass > 0) displacement.add(impulse, inverseMass);
  if (!blocked) return;
  const clearance = displacement.dot(obstacle!.normal) - obstacle!.least;
  displacement.add(obstacle!.normal, Math.min(Math.max(clearance, -maxPush), maxPush) - clearance);
}

export interface TreeSettings {
  isLine: boolean;
  /** See `maxPushOf`. */
  maxPush: number;
}

/** Solves a tree's links for their friction along `axis` or, without one, takes one Newton iteration for their tensions. */
export function eliminate(
  nodes: readonly EliminatedNode[],
  { isLine, maxPush }: TreeSettings,
  axis?: Vec3,
): void {
  for (const node of nodes) {
    node.blocked = node.penetration > 0;
    for (let at = 0; at < AXES.length; at++) node.responseTo(AXES[at]!, node.mobility[at]!);
    node.move.set(0, 0, 0);
    node.impulse.set(0, 0, 0);
    if (node.parent && axis) node.lineariseFriction(axis);
    else if (node.parent) node.lineariseTension();
    if (node.isBroken) node.gradient.copy(node.direction.set(0, 0, 0));
  }
  for (let at = 0; at < nodes.length - 1; at++) {
    const node = nodes[at]!;
    const { direction, gradient, coupling } = node;
    const parent = node.parent!;
    keepDefinite(node, isLine);
    const pivot =
      node.compliance +
      gradient.dot(node.moveUnder(direction, other).add(parent.moveUnder(direction, response)));
    const [byX, byY, byZ] = parent.mobility;
    node.alone = (node.residual + gradient.dot(parent.move) - gradient.dot(node.move)) / pivot;
    coupling.set(gradient.dot(byX), gradient.dot(byY), gradient.dot(byZ)).scale(1 / pivot);
    parent.move.add(response, -node.alone);
    byX.add(response, -coupling.x);
    byY.add(response, -coupling.y);
    byZ.add(response, -coupling.z);
  }
  for (let at = nodes.length - 2; at >= 0; at--) {
    const node = nodes[at]!;
    const amount = node.alone + node.coupling.dot(node.parent!.impulse);
    node.record(amount, axis);
    node.impulse.add(node.direction, amount);
    node.parent!.impulse.add(node.direction, -amount);
  }
  for (const node of nodes) applyImpulse(node, maxPush);
}
