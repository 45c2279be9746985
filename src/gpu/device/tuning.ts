import { definitionOf, particleCount } from '../../scene/bodies/index.ts';
import { anyMoves, contactConditionsOf, CONTACT_LIMITS, type Collider } from '../../scene/colliders/index.ts';
import { CONTACT_COUNTS } from '../../scene/colliders/rules.ts';
import { forceEntries, stepCost } from '../../scene/cost.ts';
import { eventsOf } from '../../scene/fates.ts';
import { MAX_DRAG_SUBSTEPS } from '../../scene/forces/drag.ts';
import { hasFluid } from '../../scene/forces/index.ts';
import { hasRecord, type Scene } from '../../scene/schema.ts';
import type { GpuContext } from './context.ts';

/** How work is divided for an adapter. No setting but `runLength` changes the order of the arithmetic. */
export interface Tuning {
  workgroupSize: number;
  /** The most particle-steps in one submission. On macOS, work of a few hundred ms can lose the device. */
  submissionWork: number;
  /** The submissions that may be queued: enough to hide a slow round trip, and few enough that stopping is prompt. */
  submissionsInFlight: number;
  /** The most flights of a sweep or a map that are in memory at once. */
  flightsPerBatch: number;
  /** The number of particles that fills the adapter. */
  fullDispatch: number;
  /** The most steps in one dispatch. Mesa silently ends a thread's loops after 65,535 iterations in all. */
  maxStepsPerDispatch: number;
  /** False where the adapter is known not to end loops so, which lets a dispatch among meshes take more steps. */
  limitsLoops: boolean;
  /** Islands up to this size take a whole batch of steps in one fused dispatch. Larger ones take a dispatch for each pass. */
  maxFusedIslandSize: number;
  /** The workgroup size of a fused kernel. SwiftShader runs 4 threads at once and lavapipe 8, and a barrier among more is slow. */
  fusedWorkgroupSize: number;
  /** The linked particles that a thread holds: 1 or an even number. A short rope's thread holds at least 2. */
  particlesPerThread: number;
  /** The particles of a line that one thread of the direct solver eliminates. It is at least 8, so that 256 threads take a window. */
  runLength: number;
  maxWorkgroups: number;
  maxBindingBytes: number;
  /** The memory budget. A software adapter's memory is the host's, where running out kills the process without an error. */
  maxTotalBytes: number;
  /** True where both sides of a branch are executed for every thread, as in SwiftShader. */
  runsBothBranches: boolean;
  /**
   * The longest batch that free particles first try on the fast path alone, or 0. In a longer one, too many would have
   * an event and take their steps twice. It needs `runsBothBranches`.
   */
  maxFastPathSteps: number;
}

export function tuningFor({ device: { limits }, hardware, adapter }: GpuContext): Tuning {
  const swiftShader = !hardware && adapter === 'SwiftShader';
  return {
    workgroupSize: 128,
    submissionWork: hardware ? 2 ** 28 : 2 ** 23,
    submissionsInFlight: 4,
    flightsPerBatch: hardware ? 2 ** 21 : 2 ** 18,
    fullDispatch: hardware ? 2 ** 21 : 2 ** 12,
    maxStepsPerDispatch: 1024,
    limitsLoops: !hardware && !swiftShader,
    maxFusedIslandSize: hardware ? 1024 : 512,
    fusedWorkgroupSize: hardware ? 128 : swiftShader ? 4 : 8,
    particlesPerThread: hardware ? 1 : 8,
    runLength: hardware ? 8 : 16,
    maxWorkgroups: limits.maxComputeWorkgroupsPerDimension,
    maxBindingBytes: Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize),
    maxTotalBytes: hardware ? Infinity : 2 ** 32,
    runsBothBranches: swiftShader,
    maxFastPathSteps: swiftShader ? 64 : 0,
  };
}

/** A submission is sized for this long at the measured rate, in ms. That leaves a margin of two for events and memory. */
const SUBMISSION_MS = 50;

/** The limits that follow from a hardware GPU's particle-steps a millisecond. */
export function tuningForRate(
  rate: number,
  submissionMs = SUBMISSION_MS,
): Pick<Tuning, 'submissionWork' | 'fullDispatch'> {
  const submissionWork = Math.ceil(rate * submissionMs);
  // A slow GPU has few threads, and gains more from long batches than from wide ones.
  return { submissionWork, fullDispatch: Math.min(2 ** 21, Math.ceil(submissionWork / 128)) };
}

/** The loop iterations that one thread may take in a dispatch, with a margin below Mesa's limit. */
export const LOOP_BUDGET = 60_000;

/** The loop iterations that the searches of meshes may take for a particle's path in one step, and again for its way out. */
export const MESH_LOOPS = 8000;

/** A thread may spend all of those at every step, so this many steps keep a dispatch short. */
const MAX_MESH_STEPS = 16;

/** The loop iterations of shaders/contact/ in a step with the most impacts, each on at most three surfaces at once. */
function contactLoops(colliders: readonly Collider[]): number {
  if (colliders.length === 0) return 0;
  const { MAX_IMPACTS, SEARCH_ITERATIONS, SEPARATION_ITERATIONS } = CONTACT_LIMITS;
  const { BAND_ITERATIONS, MESH_CONTACTS } = CONTACT_COUNTS;
  const { movingColliders, bandColliders, meshColliders } = contactConditionsOf(colliders);
  // A band's search counts as that many more colliders, and a mesh's triangles as one each.
  const surfaces =
    colliders.length + (bandColliders ? BAND_ITERATIONS + 1 : 0) + (meshColliders ? MESH_CONTACTS : 0);
  const perImpact = surfaces * (SEARCH_ITERATIONS + 3) + (movingColliders ? 16 : 12) * Math.min(surfaces, 3);
  // The third search of the meshes is for the clearance, or for the direct solver's obstacle.
  return (
    MAX_IMPACTS * perImpact +
    (SEPARATION_ITERATIONS * 8 + 1) * surfaces +
    (meshColliders ? 3 * MESH_LOOPS : 0)
  );
}

/** The steps whose motion the colliders' uniform holds. It is a power of two, and keeps that uniform under 32 kB. */
export function strideRowsOf(colliders: number): number {
  return 2 ** Math.min(6, Math.floor(Math.log2(128 / colliders)));
}

/** The instant of an event or of a section's crossing is found to 2 to the minus this of a step. */
export const BISECTIONS = 20;

/** The most loop iterations in one particle's step, without the substeps of a free particle in a fluid. */
export function loopsPerStep(scene: Scene): number {
  const { fates, bodies, colliders } = scene;
  // Only a particle that respawns can have an event, or draw a start, at every step.
  const attempts = Math.max(0, ...bodies.map((body) => definitionOf(body).maxAttempts ?? 0));
  const respawning = attempts * (1 + forceEntries(scene)) + (eventsOf(scene).length > 0 ? BISECTIONS : 0);
  // A linked particle may sample the forces four times, and the Lyapunov exponent twice more.
  const samples = hasRecord(scene, 'lyapunov') ? 6 : 4;
  return (
    4 +
    samples * forceEntries(scene) +
    contactLoops(colliders) +
    (fates?.after === 'respawn' ? respawning : 0)
  );
}

/** With fewer particles, a second kernel costs more to submit than the fast path saves. */
const MIN_FAST_PATH_PARTICLES = 1024;

function maxFastPathSteps(tuning: Tuning, scene: Scene): number {
  if (!tuning.runsBothBranches || tuning.maxFastPathSteps === 0) return 0;
  // A second kernel with the tangent map would take longer to compile than it saves.
  if (hasRecord(scene, 'lyapunov')) return 0;
  // No clearance lasts among colliders that move.
  if (anyMoves(scene.colliders)) return 0;
  // The fast path alone does not measure the colliders at every step, which outweighs any repeated steps.
  if (scene.colliders.length > 0) return Infinity;
  return particleCount(scene.bodies) < MIN_FAST_PATH_PARTICLES ? 0 : tuning.maxFastPathSteps;
}

/** Scales the limits down for a scene, since each collider and each entry of a list of forces adds work to a step, and loops of its own. */
export function tuningForScene(tuning: Tuning, scene: Scene): Tuning {
  const freeLoops = loopsPerStep(scene) + (hasFluid(scene.forces) ? MAX_DRAG_SUBSTEPS : 0);
  // Any particle may be in contact, which costs this many free steps.
  const contactCost = scene.colliders.length === 0 ? 0 : tuning.runsBothBranches ? 40 : 8;
  const { bandColliders, meshColliders } = contactConditionsOf(scene.colliders);
  const shellFactor = meshColliders ? 12 : bandColliders ? 3 : 1;
  return {
    ...tuning,
    submissionWork: Math.ceil(tuning.submissionWork / (stepCost(scene) + shellFactor * contactCost)),
    // The tangent map takes four times the memory of the rest of a particle.
    flightsPerBatch: Math.ceil(tuning.flightsPerBatch / (hasRecord(scene, 'lyapunov') ? 4 : 1)),
    // Each of a thread's particles gets its own unrolled copy of the code for contact, which is long.
    particlesPerThread: Math.min(tuning.particlesPerThread, scene.colliders.length > 0 ? 1 : Infinity),
    maxFastPathSteps: maxFastPathSteps(tuning, scene),
    maxStepsPerDispatch: Math.min(
      tuning.maxStepsPerDispatch,
      meshColliders && !tuning.limitsLoops
        ? MAX_MESH_STEPS
        : Math.max(1, Math.floor(LOOP_BUDGET / freeLoops)),
      anyMoves(scene.colliders) ? strideRowsOf(scene.colliders.length) - 1 : Infinity,
    ),
  };
}
