// Faults to plant in the linked WGSL. Each has the smallest scene that shows it, since every body compiles kernels.
import { parseScene } from '../../src/scene/parse.ts';
import { adaptiveFlights } from '../../src/validate/checks/adaptive-flights.ts';
import { angularMomentum } from '../../src/validate/checks/angular-momentum.ts';
import { bookkeeping } from '../../src/validate/checks/bookkeeping.ts';
import { collisionSteps } from '../../src/validate/checks/collisions.ts';
import { diagnostics } from '../../src/validate/checks/diagnostics.ts';
import { closestApproaches, holding } from '../../src/validate/checks/interaction.ts';
import { fateMap, ensembleStatistics, perturbedCopies } from '../../src/validate/checks/laboratory.ts';
import { longFates } from '../../src/validate/checks/long-fates.ts';
import { oneStep, oneStepAfter } from '../../src/validate/checks/one-step.ts';
import { repeatability } from '../../src/validate/checks/repeatability.ts';
import { shortFlights } from '../../src/validate/checks/short-flights.ts';
import {
  BY_FORMULA,
  COLLIDERS,
  COLLIDING,
  EVERY_FUNCTION,
  everyBody,
  GUN_PAST_THE_STRIP,
  linkedBodies,
} from '../../src/validate/fixtures.ts';

const sceneOf = (body, rest) => parseScene({ version: 1, bodies: [body], ...rest });

const [edgeLaunch, , shell, escapeRing, , fastRing, runawayPoint] = everyBody(200);
const AT_THE_STRIP = { duration: 10, forces: { mobius: {} }, fates: { escapeRadius: 40 } };
const cloud = sceneOf(shell, AT_THE_STRIP);
const fastCloud = sceneOf(fastRing, AT_THE_STRIP);
const nearEscape = sceneOf(escapeRing, AT_THE_STRIP);
const launches = sceneOf(edgeLaunch, AT_THE_STRIP);
const shots = sceneOf(GUN_PAST_THE_STRIP, AT_THE_STRIP);
const formulas = sceneOf({ ...shell, radius: 3, thickness: 2 }, { forces: { custom: EVERY_FUNCTION } });
const recording = sceneOf(BY_FORMULA, {
  records: ['energy', 'lyapunov'],
  forces: { mobius: {} },
  fates: { events: [{ name: 'outer', when: 'r > 29' }] },
});
const runaway = sceneOf(runawayPoint, AT_THE_STRIP);
const loneEscape = sceneOf(
  { type: 'points', positions: [[0, 0, 0]], velocities: [[90, 0, 0]] },
  { fates: {} },
);
const runningJumps = sceneOf(
  { type: 'edge-launch', count: 200, exits: ['running-jump'] },
  { forces: { mobius: { gm: 113 } }, fates: {} },
);
const dragged = sceneOf(
  { ...shell, mass: 0.5, stepDamping: 0.002, holdBack: 0.001 },
  { forces: { mobius: {}, drag: { linear: 0.1, quadratic: 0.05, wind: [3, -2, 1] } } },
);
const sliding = sceneOf(
  { ...shell, radius: 4, thickness: 6, speed: 3, speedSpread: 3, particleRadius: 0.1 },
  { forces: { gravity: {} }, colliders: COLLIDERS },
);

const [ropeBody, clothBody] = linkedBodies(10);
const IN_THE_WIND = { dt: 0.002, forces: { gravity: {}, drag: { linear: 0.01, wind: [2, 3, 0] } } };
const rope = sceneOf(ropeBody, IN_THE_WIND);
const cloth = sceneOf(clothBody, IN_THE_WIND);
const iteratedCloth = sceneOf(clothBody, { ...IN_THE_WIND, iterations: 3 });
const directRope = sceneOf(
  { ...ropeBody, springConstant: undefined },
  { ...IN_THE_WIND, linkSolver: 'direct' },
);
const directCloth = sceneOf(clothBody, { ...IN_THE_WIND, linkSolver: 'direct' });

const flights = shortFlights(500);
const adaptiveLaunches = { ...launches, flights: { stepping: 'adaptive', accuracy: 0.02 } };
const adaptive = adaptiveFlights(200, 10_000);
const [colliding, collisions] = [parseScene({ version: 1, ...COLLIDING }), collisionSteps(8)];
const NAMES_A_PARTICLE = /worst: particle \d+/;

/** Every occurrence of `text` becomes `replacement`. The check must then fail, with a finding that matches `report`. */
function fault(name, scene, check, text, replacement, report = NAMES_A_PARTICLE) {
  return { name, scene, check, text, replacement, report };
}

export const FLIPPED_SIGN = fault('a flipped sign', cloud, oneStep, 'up - point.offset', 'up + point.offset');

export const STRONGER_FIELD = fault(
  'gm off by 1%',
  runningJumps,
  longFates(200, 25_000),
  'mobius.gm * inverseRange',
  '1.01 * mobius.gm * inverseRange',
);

export const FAULTS = [
  FLIPPED_SIGN,
  fault(
    'a restitution that is 1% too high',
    colliding,
    collisions,
    '(1.0 + material.restitution)',
    '(1.0 + 1.01 * material.restitution)',
  ),
  fault(
    'a cell that the search leaves out',
    colliding,
    collisions,
    'size.x * size.y * size.z',
    'size.x * size.y * size.z - 1u',
  ),
  fault(
    'a crossing that is not interpolated',
    recording,
    diagnostics,
    'part -= select(0.0, width,',
    'part -= select(0.0, 0.0,',
    /crossings agree/,
  ),
  fault('a wrong Jacobian', recording, flights, '-3.0 * newton', '-2.0 * newton', /Lyapunov exponent off/),
  fault(
    'an event that is not interpolated',
    recording,
    flights,
    'part -= select(0.0, width,',
    'part -= select(0.0, 0.0,',
  ),
  fault(
    'an adaptive step over the torus wall',
    adaptiveLaunches,
    adaptive,
    'lesser(toWall, toAxis)',
    'toAxis',
  ),
  fault(
    'a change of step that alters velocities',
    adaptiveLaunches,
    adaptive,
    '(before.record.stepLength - choice.length)',
    '0.0',
  ),
  fault(
    'the mirror-image strip',
    cloud,
    oneStep,
    'vec2f(longer, -planar.y), vec2f(planar.y, -longer)',
    'vec2f(longer, planar.y), vec2f(planar.y, longer)',
  ),
  fault('gm off by 0.1%', cloud, oneStep, 'mobius.gm * inverseRange', '1.001 * mobius.gm * inverseRange'),
  fault('first-order drag', cloud, oneStep, 'meanDecay(drag)', '1.0'),
  fault('a first-order start', cloud, flights, '(0.5 * dt)', '0.0'),
  fault('a fate time that is not interpolated', cloud, flights, '+ outcome.fraction)', '+ 1.0)'),
  fault('uncounted laps', cloud, flights, 'record.windings +=', '_ ='),
  fault(
    'no landing for a crossing within one step',
    fastCloud,
    flights,
    'crossed & (withinWall >= 0.0)',
    'false',
  ),
  fault('a runaway that goes unnoticed', runaway, flights, 'OUT_OF_RANGE, outOfRange', 'OUT_OF_RANGE, false'),
  fault('another random number generator', cloud, flights, '1664525u', '1664527u'),
  fault(
    'a change of dt that alters velocities',
    cloud,
    bookkeeping,
    'velocity, args.newDt)',
    '1.001 * velocity, args.newDt)',
  ),
  fault(
    'swapped colours for bound and unbound',
    cloud,
    bookkeeping,
    'select(0u, UNBOUND,',
    'select(UNBOUND, 0u,',
  ),
  fault(
    'swapped fate counts',
    cloud,
    bookkeeping,
    'vec4u(0u, 1u, 2u, 3u)',
    'vec4u(0u, 2u, 1u, 3u)',
    /fate counts differ/,
  ),
  fault(
    'a torque',
    cloud,
    angularMomentum(2000),
    'vector.x * outward',
    'vector.x * (outward + 0.01 * vec2f(-outward.y, outward.x))',
  ),
  fault(
    'state that depends on the batch',
    cloud,
    repeatability,
    'motions[slot].displacement = particle.displacement',
    'motions[slot].displacement = 1.0000002 * particle.displacement',
    /hash/,
  ),
  fault(
    'a syntax error',
    cloud,
    oneStep,
    'stepsTaken++',
    'stepsTakn++',
    /The shader kernels\/step did not compile[^]*stepsTakn/,
  ),

  fault(
    'escapes that ignore the energy',
    nearEscape,
    longFates(200, 3000),
    '(world.escapeEnergy - (forces.potential + forces.externalPotential))',
    '-1.0',
    /fractions of the fates differ[^]*worst: particle \d+/,
  ),
  fault(
    'one wrong fate in a scene of one particle',
    loneEscape,
    longFates(1, 1000),
    'select(0u, ESCAPING,',
    'select(0u, 0u,',
    /worst: particle 0/,
  ),

  fault(
    'drag that ignores the mass',
    dragged,
    oneStep,
    'drag.quadratic * airSpeed) * inverseMass',
    'drag.quadratic * airSpeed)',
  ),
  fault(
    'first-order quadratic drag',
    dragged,
    oneStep,
    'velocity.base + velocity.leadTime * others.acceleration',
    'velocity.base',
  ),
  fault(
    'a forgotten holdBack',
    dragged,
    oneStep,
    'material.holdBackFactor, material.lostFraction',
    '1.0, material.lostFraction',
  ),
  fault('quadratic drag at the speed of the start', dragged, oneStep, '0.5 * (speed + endSpeed)', 'speed'),
  fault(
    'friction off by 1%',
    sliding,
    oneStep,
    'collider.kineticFriction)',
    '1.01 * collider.kineticFriction)',
  ),

  fault(
    'springs that are 1% too stiff',
    rope,
    oneStep,
    'params.stiffness * stretch',
    '1.01 * params.stiffness * stretch',
  ),
  fault(
    'no axial damping',
    rope,
    oneStep,
    'params.damping * (dot(relativeMove, span) * inverseLength)',
    '0.0',
  ),
  fault('no inner friction', rope, oneStep, '(scale * params.friction) * relativeMove', 'vec3f()'),
  fault('links in another order', rope, oneStep, 'each % 2u == eachParity', 'each % 2u != eachParity'),
  fault('a forgotten multiplier', iteratedCloth, oneStep, 'params.compliance * before.lambda', '0.0'),
  fault('a direct solve without its reduction', directRope, oneStep, 'row.z + row.x * earlier.z', 'row.z'),
  fault(
    'direct cloth that ignores the wind',
    directCloth,
    oneStep,
    'meanMove - solver.cloth.windStep',
    'meanMove',
  ),
  fault(
    "direct shear with the other diagonal's length",
    directCloth,
    oneStep,
    'upward, SHEAR_UP',
    'upward, SHEAR_DOWN',
  ),
  fault('cloth that ignores the wind', cloth, oneStep, 'meanMove - windStep', 'meanMove'),
  fault('cloth whose last row is not solved', cloth, oneStep, 'rows == nearRows', 'rows < vec3i(size.y - 1)'),
  fault(
    'links that are stepped only in short batches',
    cloth,
    shortFlights(200),
    'stepsSolved == args.steps)',
    'stepsSolved == args.steps || stepsSolved == 3u)',
  ),

  fault(
    'a compaction that drops flights',
    launches,
    ensembleStatistics,
    'atomicLoad(&activeList.count)',
    'atomicLoad(&activeList.count) / 2u',
    /as an ensemble|counted/,
  ),
  fault(
    'a shifted histogram',
    launches,
    ensembleStatistics,
    'sqrt(record.maxDistanceSquared))',
    '1.1 * sqrt(record.maxDistanceSquared))',
    /as an ensemble|counted/,
  ),
  fault(
    'a logarithm to another base',
    formulas,
    oneStepAfter([0]),
    'return f32(twos) * LN_2',
    'return f32(twos) * 0.69',
  ),
  fault('a map whose rows are all alike', launches, fateMap, '/ 16u)', '/ 256u)', /flights, of which/),
  fault(
    'copies that start at rest',
    fastCloud,
    perturbedCopies,
    'motions[copy] = motion',
    '_ = motion',
    /copies/,
  ),
  fault(
    'a throw that is 1% too fast',
    cloud,
    holding,
    'position, args.velocity)',
    'position, 1.01 * args.velocity)',
  ),
  fault(
    'misses that are 0.1% too long',
    shots,
    closestApproaches,
    'ClosestApproach(sqrt(',
    'ClosestApproach(1.001 * sqrt(',
  ),
];
