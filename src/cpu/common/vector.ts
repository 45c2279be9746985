export const DEGREE = Math.PI / 180;

/** Mutable, so that the step allocates nothing. */
export class Vec3 {
  // Starting as doubles, not undefined, lets the engine update them in place.
  x = NaN;
  y = NaN;
  z = NaN;

  constructor(x = 0, y = 0, z = 0) {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  set(x: number, y: number, z: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    return this;
  }

  copy(other: Vec3): this {
    return this.set(other.x, other.y, other.z);
  }

  /** this += factor × other */
  add(other: Vec3, factor = 1): this {
    return this.set(this.x + factor * other.x, this.y + factor * other.y, this.z + factor * other.z);
  }

  scale(factor: number): this {
    return this.set(factor * this.x, factor * this.y, factor * this.z);
  }

  dot(other: Vec3): number {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }

  /** this = this × other */
  cross({ x, y, z }: Vec3): this {
    return this.set(this.y * z - this.z * y, this.z * x - this.x * z, this.x * y - this.y * x);
  }

  length(): number {
    return Math.sqrt(this.dot(this));
  }

  distanceTo({ x, y, z }: Vec3): number {
    return Math.sqrt((this.x - x) ** 2 + (this.y - y) ** 2 + (this.z - z) ** 2);
  }

  /** Reads the `index`th vector of a packed array. */
  load(packed: ArrayLike<number>, index: number): this {
    return this.set(packed[3 * index]!, packed[3 * index + 1]!, packed[3 * index + 2]!);
  }

  store(packed: Float32Array | Float64Array | number[], index: number): void {
    packed[3 * index] = this.x;
    packed[3 * index + 1] = this.y;
    packed[3 * index + 2] = this.z;
  }
}

/** The angle about Z in [−π, π]; 0 on the axis. */
export function azimuthOf({ x, y }: Vec3): number {
  return x === 0 && y === 0 ? 0 : Math.atan2(y, x);
}
