// When an emitter's particles are born and removed (see src/scene/bodies/emission.ts). Times are counted in steps, in
// fixed point, so that births stay even however long the run is.

struct Steps {
  // The whole steps modulo 2³², the fraction in units of 2⁻³², and what is left of one such unit.
  whole: u32,
  fraction: u32,
  rest: f32,
  // The same number in f32, which tells if a sum is beyond the clock's range.
  estimate: f32,
}

struct Schedule {
  @align(16) firstBirth: Steps,
  // The time from one birth to the next, and from one life of a particle to its next.
  @align(16) interval: Steps,
  @align(16) period: Steps,
  @align(16) lifetime: Steps,
  @align(16) size: u32,
  // Every particle has this many lives, and the first `lastBirths` particles have one more.
  fullLives: u32,
  lastBirths: u32,
}

// A later time than this counts as never. The gap to 2³² is more than the error of an estimate.
const LAST_STEP = 4.29e9;

// The upper 32 bits of a product.
fn highProduct(a: u32, b: u32) -> u32 {
  let high = vec2u(a, b) >> vec2u(16u);
  let low = vec2u(a, b) & vec2u(0xffffu);
  let middle = high.x * low.y + ((low.x * low.y) >> 16u);
  return high.x * high.y + (middle >> 16u) + ((low.x * high.y + (middle & 0xffffu)) >> 16u);
}

// `time` + `count` × `span`. The result keeps no rest.
fn later(time: Steps, count: u32, span: Steps) -> Steps {
  let partial = time.fraction + count * span.fraction;
  let fraction = partial + u32(f32(count) * span.rest);
  let carries = u32(partial < time.fraction) + u32(fraction < partial);
  let whole = time.whole + count * span.whole + highProduct(count, span.fraction) + carries;
  return Steps(whole, fraction, 0.0, time.estimate + f32(count) * span.estimate);
}

// When a life begins. Beyond the last life, that is never.
fn birthTime(schedule: Schedule, index: u32, life: u32) -> Steps {
  var time = later(later(schedule.firstBirth, index, schedule.interval), life, schedule.period);
  time.estimate = select(1e20, time.estimate, life < schedule.fullLives + u32(index < schedule.lastBirths));
  return time;
}

// Whether a time lies within the first `stepsTaken` steps.
fn hasPassed(time: Steps, stepsTaken: u32) -> bool {
  return (time.estimate < LAST_STEP) & (time.whole < stepsTaken);
}
