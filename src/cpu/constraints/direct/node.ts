import { DIRECT_METHOD, SLACK, type LinkWeights } from '../../../scene/constraints/direct/method.ts';
import type { Particle } from '../../common/particle.ts';
import { Vec3 } from '../../common/vector.ts';

const {
  REGULARISATION,
  MIN_ALIGNMENT,
  MAX_RECOVERY,
  MAX_TURN,
  TURN_FRICTION,
  SMOOTH_MOTION,
  MAX_INERTIA,
  ROUGH_GAIN,
} = DIRECT_METHOD;

const span = new Vec3();
const scratch = new Vec3();

/** A particle of the tree that is being solved, with the link to its parent. An impulse here is an impulse × dt ÷ the body's mass, in m. */
export class TreeNode {
  particle!: Particle;
  /** The particle's inverse mass over its body's, or 0 if links cannot move it. */
  inverseMass = 0;
  /** The particle's links, or 2 if it has fewer. */
  valence = 2;
  parent: TreeNode | undefined;
  /** A broken link stays in its tree, but its equation involves neither end. */
  isBroken = false;
  weights!: LinkWeights;
  restLength = 0;
  maxTension = 0;
  /** What the link has applied to this end so far in the step: along itself, and by inner friction. */
  tension = 0;
  readonly frictionImpulse = new Vec3();

  /** What the last Newton iteration added to the tension. */
  private lastChange = 0;
  /** The friction's impulse per m of relative move. */
  private resistance = 0;
  /** The most that the stabiliser has taken from the link's motion along an axis since the last Newton iteration, in m. */
  stabilisation = 0;

  /** A collider takes the impulses along its normal. */
  blocked = false;
  /** The link's equation: `compliance` × impulse + the loss of length along `gradient` = `residual`, for an impulse along `direction`. */
  readonly direction = new Vec3();
  readonly gradient = new Vec3();
  compliance = 0;
  residual = 0;

  /** The friction that keeps the link stable, as an impulse per m of relative move. It is 0 while the step resolves the link. */
  get excess(): number {
    const { restLength, inverseMassSum } = this;
    const length = Math.max(this.spanInto(span).length(), restLength);
    if (inverseMassSum === 0 || length === 0) return 0;
    const pull =
      Math.max(Math.abs(this.tension), Math.abs(this.lastChange)) / length - this.maxTension / this.crowding;
    const turn = restLength > 0 ? (this.lastRelativeMove(span).length() / length) ** 2 - MAX_TURN ** 2 : 0;
    return (
      Math.max(pull, 0) + (TURN_FRICTION * Math.max(turn, 0)) / (inverseMassSum + this.weights.compliance)
    );
  }

  /** The sum of the ends' inverse masses, with each counted once for every two links that pull on it. */
  get crowding(): number {
    return (this.inverseMass * this.valence + this.parent!.inverseMass * this.parent!.valence) / 2;
  }

  /** How far the displacement so far goes past what the collider allows, in m. */
  get penetration(): number {
    const { obstacle, displacement } = this.particle;
    return obstacle && this.inverseMass > 0
      ? Math.max(obstacle.least - displacement.dot(obstacle.normal), 0)
      : 0;
  }

  /** The particle's displacement under a unit impulse. */
  responseTo(impulse: Vec3, result: Vec3): Vec3 {
    result.copy(impulse);
    if (this.blocked)
      result.add(this.particle.obstacle!.normal, -impulse.dot(this.particle.obstacle!.normal));
    return result.scale(this.inverseMass);
  }

  /** The parent's displacement less this end's, with each stopped by its collider. */
  private relativeMove(result: Vec3): Vec3 {
    const parent = this.parent!;
    result.copy(parent.particle.displacement).add(this.particle.displacement, -1);
    if (parent.particle.obstacle) result.add(parent.particle.obstacle.normal, parent.penetration);
    if (this.particle.obstacle) result.add(this.particle.obstacle.normal, -this.penetration);
    return result;
  }

  /** Sets up the link's equation for one Newton iteration of SHAKE. */
  lineariseTension(): void {
    const { direction, gradient, restLength, weights } = this;
    const present = this.spanInto(span).length();
    const past = this.lastRelativeMove(scratch).distanceTo(span);
    const next = this.relativeMove(gradient).add(span).length();
    gradient.scale(next > 0 ? 1 / next : 0);
    direction.copy(span).scale(present > 0 ? 1 / present : 0);
    direction.add(gradient, 2 * Math.max(MIN_ALIGNMENT - direction.dot(gradient), 0));

    const stretch = present - restLength;
    const recovery = MAX_RECOVERY * Math.max(present, restLength);
    const mended = Math.min(Math.max((1 + weights.present) * stretch, -recovery), recovery);
    const history =
      weights.compliance > 0
        ? weights.present * stretch + weights.past * (past - restLength)
        : mended - stretch;
    this.compliance = this.regularised(weights.compliance);
    this.residual = next - restLength + history - this.compliance * this.tension;
  }

  /** Sets up the link's equation for the implicit step of its friction along one axis. */
  lineariseFriction(axis: Vec3): void {
    const { excess, weights, inverseMassSum } = this;
    const last = this.lastRelativeMove(scratch);
    const smooth = (SMOOTH_MOTION * this.restLength) ** 2;
    const smoothness = smooth / (smooth + last.dot(last) * (1 + excess * inverseMassSum) + 1e-36);
    const stabiliser = excess * (ROUGH_GAIN + (1 - ROUGH_GAIN) * smoothness);
    const resistance = (this.resistance = weights.friction + stabiliser + 1 / SLACK);
    const inertia = (MAX_INERTIA * smoothness * stabiliser) / resistance;
    this.direction.copy(axis);
    this.gradient.copy(axis);
    this.compliance = this.regularised(1 / resistance);
    this.residual = this.relativeMove(span)
      .add(last, -inertia)
      .add(this.frictionImpulse, -this.compliance)
      .dot(axis);
  }

  /** Records the impulse that a solve has found, for the tension or for the friction along `axis`. */
  record(amount: number, axis: Vec3 | undefined): void {
    if (!axis) {
      this.tension += this.lastChange = amount;
      this.stabilisation = 0;
      return;
    }
    // The stabiliser's part is not kept, so that no later solve takes it back.
    const own = (amount * this.weights.friction) / this.resistance;
    this.frictionImpulse.add(axis, own);
    if (this.excess > 0)
      this.stabilisation = Math.max(this.stabilisation, Math.abs(amount - own) / this.resistance);
  }

  private get inverseMassSum(): number {
    return this.isBroken ? 0 : this.inverseMass + this.parent!.inverseMass;
  }

  private regularised(compliance: number): number {
    return this.inverseMassSum > 0 ? Math.max(compliance, REGULARISATION * this.inverseMassSum) : SLACK;
  }

  /** The vector from this end to the parent, before the step. */
  private spanInto(result: Vec3): Vec3 {
    return result.copy(this.parent!.particle.position).add(this.particle.position, -1);
  }

  private lastRelativeMove(result: Vec3): Vec3 {
    return result.copy(this.parent!.particle.lastDisplacement!).add(this.particle.lastDisplacement!, -1);
  }
}
