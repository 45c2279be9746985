// Sums each particle's contacts. It writes only the particle's own state, and reads its neighbours' copies in `spheres`.
import constants::{WORKGROUP_SIZE, DRIFT, DRIFT_DRAW};
import package::collisions::apply::applyContacts;
import package::collisions::bindings::{Sphere, CollidingBody, PairMaterial, args, collisions, spheres, bodyBeside, inverseMassOf, NO_INDEX};
import package::collisions::grid::{Visit, searchAround, startOf, goesOn, visitNext};
import package::collisions::neighbours::{neighbours, entryAt, indexIn, isLoaded, loadIn, entryOf, listsIndex};
import package::collisions::pair::{Pair, respond};
import package::collisions::summary::{CONTACT_BITS, UNLISTED, CROWDED, IMMOVABLE};
import package::common::bindings::{sharedWorld, partitionInfo};
import package::common::particle::hasFlag;
import package::common::random::{RandomKey, uniforms};

// The particle, with copies of the uniforms that each of its contacts needs.
struct Own {
  index: u32,
  sphere: Sphere,
  body: CollidingBody,
  inverseMass: f32,
  material: PairMaterial,
  leastRadius: f32,
  dtSquared: f32,
  inverseDtSquared: f32,
  // It differs from step to step.
  ditherSeed: u32,
}

// One contact's effect on this particle.
struct Effect {
  kick: vec3f, // m
  shift: vec3f, // m
  acceleration: vec3f, // m/s²
  entry: vec2u,
  tooLong: bool,
}

fn effectOf(own: Own, entry: vec2u) -> Effect {
  let index = indexIn(entry);
  let other = spheres[index];
  let body = bodyBeside(own.body, index);
  let isFirst = own.index < index;
  let reach = own.body.radius + body.radius;
  let scale = 1.0 / reach;
  let signedScale = select(-scale, scale, isFirst);
  let inverseMasses = vec2f(own.inverseMass, inverseMassOf(body, index));
  let shares = inverseMasses * (1.0 / (inverseMasses.x + inverseMasses.y));
  let summaries = vec2u(own.sphere.summary, other.summary);
  let response = respond(own.material, Pair(
    vec2u(min(own.index, index), max(own.index, index)),
    select(summaries.yx, summaries, isFirst),
    select(shares.yx, shares, isFirst),
    clamp((own.sphere.position - other.position) * signedScale, vec3f(-4.0), vec3f(4.0)),
    (own.sphere.displacement - other.displacement) * signedScale,
    own.leastRadius * scale,
    min(own.body.radius, body.radius) * scale,
    loadIn(entry) * own.dtSquared,
    isLoaded(entry),
  ));
  let dither = f32((own.ditherSeed + (own.index + index) * 0x85ebca6bu) & 0x7ff00000u) * 0x1p-31f;
  let stored = entryOf(index, response.load * own.inverseDtSquared, dither);
  let part = shares.x * select(-reach, reach, isFirst);
  return Effect(response.kick * part, response.shift * part, loadIn(stored) * part, stored, response.tooLong);
}

// A sum of lengths in radii that is the same in any order, as two integers.
struct FixedPoint {
  high: vec3i,
  low: vec3i,
}

fn added(sum: FixedPoint, term: vec3f) -> FixedPoint {
  let scaled = clamp(term, vec3f(-64.0), vec3f(64.0)) * 0x1p12f;
  let whole = round(scaled);
  return FixedPoint(sum.high + vec3i(whole), sum.low + vec3i((scaled - whole) * 0x1p19f));
}

fn valueOf(sum: FixedPoint) -> vec3f {
  return vec3f(sum.high) * 0x1p-12f + vec3f(sum.low) * 0x1p-31f;
}

// The contacts of an UNLISTED particle beside its `listed` ones. The grid gives them in no fixed order.
fn unlistedEffect(own: Own, slot: u32, listed: u32) -> Effect {
  var kick = FixedPoint();
  var shift = FixedPoint();
  var tooLong = false;
  for (var level = 0u; level < collisions.levelCount; level++) {
    let search = searchAround(own.index, own.sphere.position, 0.0, level);
    var visit = Visit(startOf(search), NO_INDEX, vec3f());
    while (goesOn(visit.cursor)) {
      // The search runs on to a contact in a loop of its own, since most visits find none.
      loop {
        visit = visitNext(search, visit.cursor);
        continuing { break if (visit.index != NO_INDEX) | !goesOn(visit.cursor); }
      }
      let contact = visit.index;
      if ((contact != NO_INDEX) && !listsIndex(slot, contact, listed)) {
        let effect = effectOf(own, vec2u(contact, 0u));
        kick = added(kick, effect.kick / own.body.radius);
        shift = added(shift, effect.shift / own.body.radius);
        tooLong |= effect.tooLong;
      }
    }
  }
  return Effect(valueOf(kick) * own.body.radius, valueOf(shift) * own.body.radius, vec3f(), vec2u(), tooLong);
}

// A bit for each loaded entry.
fn loadedEntries(slot: u32) -> u32 {
  var mask = 0u;
  for (var each = 0u; each < constants::MAX_NEIGHBOURS; each++) { mask |= select(0u, 1u << each, isLoaded(neighbours[entryAt(slot, each)])); }
  return mask;
}

fn solve(slot: u32) {
  let index = args.firstIndex + slot;
  let body = collisions.bodies[args.body];
  let dtSquared = sharedWorld.dt * sharedWorld.dt;
  let own = Own(
    index, spheres[index], body, inverseMassOf(body, index), collisions.material, collisions.leastRadius,
    dtSquared, 1.0 / dtSquared, args.stepsTaken * 0x9e3779b1u,
  );
  let stride = args.count;
  let summary = own.sphere.summary;
  var sum = Effect();
  @if(unlisted) let listed = loadedEntries(slot);
  @else let listed = summary & CONTACT_BITS;
  @if(unlisted) {
    if (hasFlag(summary, CROWDED)) {
      let key = RandomKey(sharedWorld.seed, partitionInfo.bodyIndex, partitionInfo.firstIndex + slot, 0u);
      sum.shift = (uniforms(key, DRIFT_DRAW).xyz - 0.5) * (DRIFT * own.body.radius);
      sum.tooLong = true;
    } else {
      sum = unlistedEffect(own, slot, listed);
    }
  }
  for (var left = listed; left != 0u; left &= left - 1u) {
    let at = slot + stride * firstTrailingBit(left);
    let effect = effectOf(own, neighbours[at]);
    neighbours[at] = effect.entry;
    sum.kick += effect.kick;
    sum.shift += effect.shift;
    sum.acceleration += effect.acceleration;
    sum.tooLong |= effect.tooLong;
  }
  applyContacts(slot, own.body.radius, sum.kick, sum.shift, sum.acceleration, hasFlag(summary, IMMOVABLE), sum.tooLong);
}

@if(!unlisted)
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if ((thread.x < args.count) && !hasFlag(spheres[args.firstIndex + thread.x].summary, UNLISTED)) { solve(thread.x); }
}

// The few UNLISTED particles have a kernel of their own, so that the others pay nothing for the search.
@if(unlisted)
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) workgroupId: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = workgroupId.x * WORKGROUP_SIZE * constants::SLOTS_PER_THREAD + thread;
  for (var left = package::collisions::slots::slotsWith(UNLISTED, first); left != 0u; left &= left - 1u) {
    solve(first + WORKGROUP_SIZE * firstTrailingBit(left));
  }
}
