// A whole batch of steps for short ropes, in registers. A thread holds an even number of a rope's consecutive
// particles, and solves the link after each. Links go in the order of topology/chain.wgsl, even and then odd. The
// link between two threads is always odd, and is the only one that goes through workgroup memory.
import constants::{FUSED_WORKGROUP_SIZE, PARTICLES_PER_THREAD, ISLAND_SIZE};
import package::constraints::arguments::args;
import package::constraints::bindings::solver;
import package::constraints::parameters::{ConstraintParams, Multipliers};
import package::constraints::thread_particles::{loadParticles, storeParticles, passAfter, passParticles, colourParticles};
import package::constraints::xpbd::{Endpoint, endpoints, project};

const THREADS_PER_ROPE = (ISLAND_SIZE + PARTICLES_PER_THREAD - 1u) / PARTICLES_PER_THREAD;
const ROPES_PER_WORKGROUP = FUSED_WORKGROUP_SIZE / THREADS_PER_ROPE;
const LAST = PARTICLES_PER_THREAD - 1u;

// These hold each thread's first particle, and the correction of the link before it. The extra entry spares the last
// thread a bounds check.
const EXCHANGE_SIZE = FUSED_WORKGROUP_SIZE + 1u;
var<workgroup> firstEndpoints: array<Endpoint, EXCHANGE_SIZE>;
var<workgroup> firstCorrections: array<vec3f, EXCHANGE_SIZE>;

// The multipliers of the link after each of the thread's particles.
var<private> localMultipliers: array<Multipliers, PARTICLES_PER_THREAD>;

// A pin is left as it is, so that a NaN in a neighbour cannot reach it.
fn applyCorrection(index: u32, correction: vec3f, linkExists: bool) {
  let endpoint = endpoints[index];
  let corrected = endpoint.displacement + endpoint.inverseMassScale * correction;
  endpoints[index].displacement = select(endpoint.displacement, corrected, linkExists & (endpoint.inverseMassScale > 0.0));
}

// Solves the link from one of the thread's particles to the `next`, and moves the first. The caller moves the next by
// the negative of the correction that this returns.
fn solveLinkAfter(index: u32, next: Endpoint, params: ConstraintParams, linkExists: bool) -> vec3f {
  let projection = project(endpoints[index], next, params, localMultipliers[index], 1.0);
  @if(iterates) localMultipliers[index] = projection.multipliers;
  applyCorrection(index, projection.correction, linkExists);
  return projection.correction;
}

// `remaining` counts the rope's particles from the thread's first one on.
fn solveLinks(thread: u32, remaining: u32, hasLinkBefore: bool, params: ConstraintParams) {
  for (var eachParity = 0u; eachParity < 2u; eachParity++) {
    for (var each = 0u; each < PARTICLES_PER_THREAD; each++) {
      if (each % 2u == eachParity && each < LAST) {
        let linkExists = each + 1u < remaining;
        applyCorrection(each + 1u, -solveLinkAfter(each, endpoints[each + 1u], params, linkExists), linkExists);
      }
    }
  }
  if (THREADS_PER_ROPE > 1u) {
    firstEndpoints[thread] = endpoints[0];
    workgroupBarrier();
    firstCorrections[thread + 1u] = solveLinkAfter(LAST, firstEndpoints[thread + 1u], params, PARTICLES_PER_THREAD < remaining);
    workgroupBarrier();
    applyCorrection(0u, -firstCorrections[thread], hasLinkBefore);
  }
}

@compute @workgroup_size(FUSED_WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  // Threads that are left over hold no particles, but still have to reach the barriers.
  let rope = thread / THREADS_PER_ROPE;
  let ropeStart = args.firstSlot + (group.x * ROPES_PER_WORKGROUP + rope) * ISLAND_SIZE;
  let ropeEnd = min(ropeStart + select(0u, ISLAND_SIZE, rope < ROPES_PER_WORKGROUP), args.firstSlot + args.count);
  let firstSlot = ropeStart + (thread % THREADS_PER_ROPE) * PARTICLES_PER_THREAD;
  let remaining = max(ropeEnd, firstSlot) - firstSlot;
  let hasLinkBefore = (firstSlot > ropeStart) & (remaining > 0u);
  let params = solver.groups[0];
  loadParticles(firstSlot, ropeEnd);

  var thisPass = passAfter(0u);
  let lastStep = args.firstStep + args.steps;
  loop {
    passParticles(thisPass, firstSlot);
    if (thisPass.stepsTaken == lastStep) { break; }
    @if(iterates) {
      localMultipliers = array<Multipliers, PARTICLES_PER_THREAD>();
      var iteration = 0u;
      loop {
        solveLinks(thread, remaining, hasLinkBefore, params);
        iteration++;
        continuing { break if (iteration == solver.iterations); }
      }
    }
    @else solveLinks(thread, remaining, hasLinkBefore, params);
    thisPass.stepsTaken++;
    thisPass.finishes = true;
    thisPass.begins = thisPass.stepsTaken != lastStep;
  }
  colourParticles(thisPass, firstSlot);
  storeParticles(firstSlot);
}
