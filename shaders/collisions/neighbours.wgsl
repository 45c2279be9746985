// A particle's neighbour list, in rising order of index, so that no sum over it depends on the order of atomics.
// Both particles of a pair keep the same bits for its load. src/gpu/collisions/loads.ts reads and writes this form too.
import package::collisions::bindings::{args, NO_INDEX};

// Entry k of every slot comes before entry k + 1 of any, so neighbouring threads read neighbouring words.
// The first word has the index, 6 bits of a shared exponent and the low 4 bits of z. The second has x, y and the rest of z.
@group(1) @binding(3) var<storage, read_write> neighbours: array<vec2u>;

fn entryAt(slot: u32, entry: u32) -> u32 {
  return entry * args.count + slot;
}

fn indexIn(entry: vec2u) -> u32 {
  return entry.x & NO_INDEX;
}

fn isLoaded(entry: vec2u) -> bool {
  return entry.y != 0u;
}

// The exponent 0 has mantissas in units of 2⁻⁵⁰.
const LEAST_UNIT = 77u << 23u;
const EXPONENT_BITS = 0x0fc00000u;

// The load in 1/s².
fn loadIn(entry: vec2u) -> vec3f {
  let unit = bitcast<f32>((entry.x & EXPONENT_BITS) * 2u + LEAST_UNIT);
  let topAligned = vec3u(entry.y * 0x100000u, (entry.y * 0x100u) & 0xfff00000u, entry.y & 0xff000000u);
  let lowZ = f32(entry.x & 0xf0000000u) * 0x1p-28f;
  return (vec3f(bitcast<vec3i>(topAligned)) * 0x1p-20f + vec3f(0.0, 0.0, lowZ)) * unit;
}

// Rounding to the nearest would ignore small changes, and a pile would creep. So `dither`, in [0, 1), decides it.
fn entryOf(index: u32, load: vec3f, dither: f32) -> vec2u {
  let largest = bitcast<u32>(max(abs(load.x), max(abs(load.y), abs(load.z)))) & 0x7f800000u;
  let exponent = clamp(largest, 87u << 23u, 150u << 23u) - (87u << 23u);
  let inverseUnit = bitcast<f32>((254u << 23u) - LEAST_UNIT - exponent);
  let mantissas = bitcast<vec3u>(vec3i(clamp(floor(load * inverseUnit + dither), vec3f(-2047.0), vec3f(2047.0))));
  let high = (mantissas.x & 0xfffu) | ((mantissas.y & 0xfffu) * 0x1000u) | ((mantissas.z & 0xff0u) * 0x100000u);
  let entry = vec2u(index | (exponent >> 1u) | (mantissas.z * 0x10000000u), high);
  return select(vec2u(index, 0u), entry, (high != 0u) & (largest != 0u));
}

// Whether one of the entries whose bits are set in `mask` has this index.
fn listsIndex(slot: u32, index: u32, mask: u32) -> bool {
  var found = false;
  for (var left = mask; left != 0u; left &= left - 1u) { found |= indexIn(neighbours[entryAt(slot, firstTrailingBit(left))]) == index; }
  return found;
}
