// A sphere's `summary` is one word that packs its contact count, flags and nominee, for its neighbours to read.

// A bit for each entry of the list that is a contact or, with UNLISTED, the number of contacts.
const CONTACT_BITS = 0xfffu;
// The skin held too many neighbours, so the list has only those that nearly touch, and is made anew at each step.
const OVERFLOWED = 0x1000u;
// Even those are too many. The particle finds them in the grid, and keeps no loads.
const UNLISTED = 0x2000u;
// It has more contacts than its limit, and collides with nothing.
const CROWDED = 0x4000u;
// Collisions cannot move it.
const IMMOVABLE = 0x8000u;
// Something else than the field acts on it, so a slow hit comes to rest.
const SUPPORTED = 0x10000u;
// Five bits from this one on hold the exponent of the approach below which that happens.
const RESTING_SHIFT = 17u;
// The top ten bits stand for the particle that it has nominated for an impact.
const NOMINEE_BITS = 0xffc00000u;

fn contactsOf(summary: u32) -> u32 {
  return select(countOneBits(summary & CONTACT_BITS), summary & CONTACT_BITS, (summary & UNLISTED) != 0u);
}

// It is a hash, and never 0, which stands for no nominee.
fn nomineeBits(index: u32) -> u32 {
  return max((index * 0x9e3779b1u) & NOMINEE_BITS, 0x400000u);
}

// An approach per step, in least radii, is rounded up to a power of two from 2⁻³¹ to 1.
fn restingBits(approach: f32) -> u32 {
  return (clamp(bitcast<u32>(approach) >> 23u, 95u, 126u) - 95u) << RESTING_SHIFT;
}

fn restingApproach(summary: u32) -> f32 {
  return bitcast<f32>((summary & (31u << RESTING_SHIFT)) * (1u << (23u - RESTING_SHIFT)) + (96u << 23u));
}
