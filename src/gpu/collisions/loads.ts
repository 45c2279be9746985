// Converts between the lists of shaders/collisions/neighbours.wgsl and the contacts' columns of a checkpoint.
import { MAX_NEIGHBOURS } from '../../scene/collisions.ts';
import type { SavedState } from '../../simulation/saved-state.ts';

const NO_INDEX = 2 ** 22 - 1;
/** A mantissa's unit is 2 to the power of its exponent, less this. */
const BIAS = 50;

/** `planes[k]` has entry k of consecutive slots, as two words each. */
export function readLoads(planes: readonly Uint32Array[], state: SavedState, firstRow: number): void {
  for (let slot = 0; slot < planes[0]!.length / 2; slot++) {
    let at = MAX_NEIGHBOURS * (firstRow + slot);
    for (const plane of planes) {
      const [low, high] = [plane[2 * slot]!, plane[2 * slot + 1]!];
      if (high === 0) continue;
      const unit = 2 ** (((low >>> 22) & 63) - BIAS);
      const mantissas = [(high << 20) >> 20, (high << 8) >> 20, 16 * (high >> 24) + (low >>> 28)];
      state.contactPartners![at] = (low & NO_INDEX) + 1;
      state.contactLoads!.set(
        mantissas.map((mantissa) => mantissa * unit),
        3 * at++,
      );
    }
  }
}

/** The inverse of `readLoads`. It rounds the loads that come from the CPU. */
export function writeLoads(planes: readonly Uint32Array[], state: SavedState, firstRow: number): void {
  for (const [entry, plane] of planes.entries()) {
    for (let slot = 0; slot < plane.length / 2; slot++) {
      const at = MAX_NEIGHBOURS * (firstRow + slot) + entry;
      if (state.contactPartners![at] === 0) continue;
      const load = [...state.contactLoads!.subarray(3 * at, 3 * at + 3)];
      const largest = Math.max(...load.map(Math.abs));
      const exponent = Math.min(Math.max(Math.floor(Math.log2(largest)) - 10 + BIAS, 0), 63);
      const [x, y, z] = load.map((value) =>
        Math.min(Math.max(Math.round(value * 2 ** (BIAS - exponent)), -2047), 2047),
      ) as [number, number, number];
      plane[2 * slot] = ((state.contactPartners![at]! - 1) & NO_INDEX) | (exponent << 22) | (z << 28);
      plane[2 * slot + 1] = (x & 0xfff) | ((y & 0xfff) << 12) | ((z & 0xff0) << 20);
    }
  }
}
