import type { Vec3 } from '../common/vector.ts';

const LEAF_SIZE = 8;
/** In between, the boxes are only refitted. A stale tree is slower, but finds the same pairs. */
const FITS_PER_BUILD = 32;

/** A balanced tree of bounding boxes over spheres. The reference finds its pairs with it, where the GPU has a hashed grid. */
export class SphereTree {
  /** x, y, z and the radius of each sphere. An absent one has a radius of −∞. */
  private readonly spheres: Float64Array;
  private readonly order: Uint32Array;
  /** The lower and the upper corner of each node, whose children are at twice its number and the next. The root is 1. */
  private readonly boxes: Float64Array;
  private fits = 0;

  constructor(count: number) {
    this.spheres = new Float64Array(4 * count);
    this.order = Uint32Array.from({ length: count }, (_, index) => index);
    this.boxes = new Float64Array(6 * 4 * Math.ceil(count / LEAF_SIZE + 1));
  }

  place(index: number, { x, y, z }: Vec3, radius: number): void {
    const { spheres } = this;
    spheres[4 * index] = x;
    spheres[4 * index + 1] = y;
    spheres[4 * index + 2] = z;
    spheres[4 * index + 3] = radius;
  }

  remove(index: number): void {
    this.spheres.set([0, 0, 0, -Infinity], 4 * index);
  }

  /** Call it after placing the spheres. */
  refit(): void {
    if (this.fits++ % FITS_PER_BUILD === 0) this.split(1, 0, this.order.length);
    this.fit(1, 0, this.order.length);
  }

  /** Calls `visit` with each other sphere within `gap` of this one, and its own gap, until that returns false. */
  search(index: number, gap: number, visit: (other: number, gap: number) => boolean): void {
    const { spheres, boxes, order } = this;
    const [x, y, z, radius] = [
      spheres[4 * index]!,
      spheres[4 * index + 1]!,
      spheres[4 * index + 2]!,
      spheres[4 * index + 3]!,
    ];
    const reach = radius + gap;
    const descend = (node: number, first: number, end: number): boolean => {
      const at = 6 * node;
      const isOutside =
        x + reach < boxes[at]! ||
        y + reach < boxes[at + 1]! ||
        z + reach < boxes[at + 2]! ||
        x - reach > boxes[at + 3]! ||
        y - reach > boxes[at + 4]! ||
        z - reach > boxes[at + 5]!;
      if (isOutside) return true;
      const middle = (first + end) >> 1;
      if (end - first > LEAF_SIZE)
        return descend(2 * node, first, middle) && descend(2 * node + 1, middle, end);
      for (let place = first; place < end; place++) {
        const other = order[place]!;
        const distance = Math.sqrt(
          (spheres[4 * other]! - x) ** 2 +
            (spheres[4 * other + 1]! - y) ** 2 +
            (spheres[4 * other + 2]! - z) ** 2,
        );
        const between = distance - radius - spheres[4 * other + 3]!;
        if (between < gap && other !== index && !visit(other, between)) return false;
      }
      return true;
    };
    descend(1, 0, order.length);
  }

  /** Sorts a node's spheres along its longest side, and gives half to each child. */
  private split(node: number, first: number, end: number): void {
    if (end - first <= LEAF_SIZE) return;
    const { spheres, boxes } = this;
    this.enclose(node, first, end);
    const sides = [0, 1, 2].map((axis) => boxes[6 * node + 3 + axis]! - boxes[6 * node + axis]!);
    const axis = sides.indexOf(Math.max(...sides));
    this.order.subarray(first, end).sort((a, b) => spheres[4 * a + axis]! - spheres[4 * b + axis]!);
    this.split(2 * node, first, (first + end) >> 1);
    this.split(2 * node + 1, (first + end) >> 1, end);
  }

  private fit(node: number, first: number, end: number): void {
    if (end - first <= LEAF_SIZE) return this.enclose(node, first, end);
    const { boxes } = this;
    this.fit(2 * node, first, (first + end) >> 1);
    this.fit(2 * node + 1, (first + end) >> 1, end);
    for (let side = 0; side < 6; side++)
      boxes[6 * node + side] = (side < 3 ? Math.min : Math.max)(
        boxes[12 * node + side]!,
        boxes[12 * node + 6 + side]!,
      );
  }

  private enclose(node: number, first: number, end: number): void {
    const { spheres, boxes, order } = this;
    for (let axis = 0; axis < 3; axis++) {
      let [low, high] = [Infinity, -Infinity];
      for (let place = first; place < end; place++) {
        const at = 4 * order[place]!;
        low = Math.min(low, spheres[at + axis]! - spheres[at + 3]!);
        high = Math.max(high, spheres[at + axis]! + spheres[at + 3]!);
      }
      boxes[6 * node + axis] = low;
      boxes[6 * node + 3 + axis] = high;
    }
  }
}
