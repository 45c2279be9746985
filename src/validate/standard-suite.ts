import { parseScene } from '../scene/parse.ts';
import type { Scene, SceneInput } from '../scene/schema.ts';
import { accumulatedRounding } from './checks/accumulated-rounding.ts';
import { adaptiveFlights } from './checks/adaptive-flights.ts';
import { angularMomentum } from './checks/angular-momentum.ts';
import { bookkeeping } from './checks/bookkeeping.ts';
import { collisionSteps } from './checks/collisions.ts';
import { diagnostics } from './checks/diagnostics.ts';
import { closestApproaches, holding } from './checks/interaction.ts';
import { fateMap, ensembleStatistics, perturbedCopies } from './checks/laboratory.ts';
import { longFates } from './checks/long-fates.ts';
import { oneStep, oneStepAfter } from './checks/one-step.ts';
import { repeatability } from './checks/repeatability.ts';
import { shortFlights } from './checks/short-flights.ts';
import {
  BY_FORMULA,
  COLLIDERS,
  COLLIDING,
  EMITTERS,
  EVERY_FUNCTION,
  everyBody,
  GUN_PAST_THE_STRIP,
  LARGE_CLOTH,
  linkedBodies,
  MATERIALS,
  ROPES_AT_THE_STRIP,
  SHAKEN_ROPE,
} from './fixtures.ts';
import { TEARING_BODIES } from './tearing-bodies.ts';
import { solidsScene } from './solid-cases.ts';
import { ADAPTIVE_FLIGHTS, LONG_STEPS, MOMENTUM_STEPS, SHORT_STEPS, type ValidationCase } from './suite.ts';

/** The scenes that `validate` runs when it is given none. */
export function standardSuite(): ValidationCase[] {
  const sceneOf = (scene: Omit<SceneInput, 'version'>): Scene => parseScene({ version: 1, ...scene });
  const runningJumps = (gm: number, count: number): ValidationCase => ({
    name: `running jumps, gm ${gm}`,
    scene: sceneOf({
      forces: { mobius: { gm } },
      bodies: [{ type: 'edge-launch', count, exits: ['running-jump'] }],
      fates: {},
    }),
    checks: [longFates(count, LONG_STEPS)],
  });
  const bodies = everyBody(800);
  const shortRunChecks = [oneStep, shortFlights(SHORT_STEPS), repeatability, bookkeeping];
  return [
    {
      name: 'Newton, stop',
      scene: sceneOf({ forces: { mobius: {} }, bodies, fates: { escapeRadius: 40 } }),
      checks: [
        ...shortRunChecks,
        angularMomentum(MOMENTUM_STEPS),
        ensembleStatistics,
        perturbedCopies,
        holding,
      ],
    },
    {
      name: 'Newton, respawn',
      scene: sceneOf({
        seed: 2,
        forces: { mobius: { gm: 113 } },
        bodies,
        fates: { escapeRadius: 40, after: 'respawn' },
      }),
      checks: shortRunChecks,
    },
    {
      name: 'Hooke and gravity, continue',
      scene: sceneOf({
        seed: 3,
        forces: { mobius: { law: 'hooke', hookeRate: 0.1 }, gravity: { acceleration: [0.2, -0.3, -1] } },
        bodies,
        fates: { escapeRadius: 40, after: 'continue' },
      }),
      checks: shortRunChecks,
    },
    {
      name: 'drag, tethers and pins',
      scene: sceneOf({
        seed: 4,
        forces: { mobius: {}, drag: { linear: 0.1, quadratic: 0.05, wind: [3, -2, 1] } },
        bodies: [
          ...bodies.map((body, index) => ({ ...body, ...MATERIALS[index % MATERIALS.length] })),
          {
            type: 'points',
            positions: [
              [30, 0, 0],
              [0, 31, 2],
              [-3, 4, 9],
            ],
            mass: [1, 0.2, 5],
            elasticity: 2,
            pinned: [0],
          },
        ],
        fates: { escapeRadius: 40, after: 'respawn' },
      }),
      checks: shortRunChecks,
    },
    {
      name: 'Sun, attractors and thrust',
      scene: sceneOf({
        seed: 5,
        forces: {
          mobius: {},
          sun: { gm: 20_000, distance: 150 },
          attractors: [
            { position: [0, 0, 30], gm: 80, softening: 2 },
            { position: [45, 0, -9], gm: -20, softening: 1 },
          ],
          thrust: { acceleration: 1.5, start: 0.501, duration: 1 },
          drag: { quadratic: 0.002, wind: [1, 2, 0] },
        },
        bodies,
        fates: { escapeRadius: 40, after: 'respawn' },
      }),
      checks: shortRunChecks,
    },
    {
      name: 'emitters',
      scene: sceneOf({
        forces: { mobius: {} },
        bodies: EMITTERS,
        fates: { escapeRadius: 40 },
      }),
      checks: shortRunChecks,
    },
    {
      name: 'moving pins',
      scene: sceneOf({ forces: { gravity: {} }, bodies: [SHAKEN_ROPE] }),
      checks: [oneStep, shortFlights(SHORT_STEPS), repeatability],
    },
    {
      name: 'formulas',
      scene: sceneOf({
        forces: { custom: EVERY_FUNCTION },
        bodies: [{ type: 'cloud', count: 100, shape: 'shell', radius: 3, thickness: 2, scatterDeg: 60 }],
      }),
      checks: [oneStepAfter([0, 100])],
    },
    {
      name: 'starts, events and records by formula',
      scene: sceneOf({
        records: ['energy', 'lyapunov'],
        forces: { mobius: {}, custom: { potential: 'abs(z)/9', acceleration: ['vy/5', '-vx/5', 0] } },
        bodies: [BY_FORMULA],
        fates: {
          events: [
            { name: 'outer', when: 'r > 29 + sin(t)' },
            { name: 'inner', when: 'r < 13', fate: 'landed' },
          ],
        },
      }),
      checks: [shortFlights(SHORT_STEPS), diagnostics],
    },
    {
      name: 'boxes',
      scene: sceneOf({
        forces: { gravity: {} },
        colliders: [
          { type: 'box', center: [0, 0, -3], size: [7, 5, 1], kineticFriction: 0.3, restitution: 0.4 },
          {
            type: 'box',
            center: [1, 0, 0],
            size: [2, 1.5, 0.2],
            rotationDeg: [20, 35, 50],
            restitution: 0.8,
          },
        ],
        bodies: [
          {
            type: 'cloud',
            count: 600,
            shape: 'shell',
            radius: 2,
            thickness: 3,
            speedUnit: 'm/s',
            speed: 3,
            scatterDeg: 180,
            particleRadius: 0.1,
          },
        ],
      }),
      checks: [oneStepAfter([0, 100, 300]), shortFlights(SHORT_STEPS)],
    },
    {
      name: 'a solid strip, a mesh and colliders that move',
      scene: sceneOf(solidsScene()),
      checks: [oneStep, shortFlights(SHORT_STEPS)],
    },
    ...(['stop', 'continue'] as const).map((after) => ({
      name: `colliders, ${after}`,
      scene: sceneOf({
        forces: { gravity: {}, drag: { linear: 0.05 } },
        colliders: COLLIDERS,
        bodies: [
          {
            type: 'cloud',
            // Those that continue come to rest, where every step has contact.
            count: after === 'stop' ? 3000 : 1000,
            shape: 'shell',
            radius: 4,
            thickness: 6,
            speedUnit: 'm/s',
            speed: 3,
            speedSpread: 3,
            scatterDeg: 180,
            particleRadius: 0.1,
            rolls: after === 'continue',
          },
          {
            type: 'gun',
            count: 300,
            position: [-4, 0, 2],
            speed: 6,
            speedSpread: 2,
            elevationDeg: 20,
            spreadDeg: 30,
          },
        ],
        fates: { after },
      }),
      checks: shortRunChecks,
    })),
    ...[1, 3].map((iterations) => ({
      name: `ropes, cloth and a graph, ${iterations === 1 ? 'one iteration' : 'three iterations'}`,
      scene: sceneOf({
        dt: 0.002,
        iterations,
        forces: { gravity: {}, drag: { linear: 0.01, wind: [2, 3, 0] } },
        colliders: COLLIDERS,
        bodies: linkedBodies(iterations === 1 ? 35 : 9),
        fates: {},
      }),
      checks: shortRunChecks,
    })),
    {
      name: 'ropes, cloth and a graph, direct',
      scene: sceneOf({
        dt: 0.002,
        linkSolver: 'direct',
        forces: { gravity: {}, drag: { linear: 0.01, wind: [2, 3, 0] } },
        colliders: COLLIDERS,
        bodies: linkedBodies(20),
        fates: {},
      }),
      checks: [oneStepAfter([0, 300, 600]), shortFlights(SHORT_STEPS / 2), bookkeeping],
    },
    {
      name: 'ropes at the strip, direct',
      scene: sceneOf({
        linkSolver: 'direct',
        forces: { mobius: {} },
        bodies: ROPES_AT_THE_STRIP,
        fates: { escapeRadius: 40 },
      }),
      checks: shortRunChecks,
    },
    {
      name: 'ropes at the strip',
      scene: sceneOf({ forces: { mobius: {} }, bodies: ROPES_AT_THE_STRIP, fates: { escapeRadius: 40 } }),
      checks: shortRunChecks,
    },
    ...(['iterative', 'direct'] as const).map((linkSolver) => ({
      name: `a large undamped cloth, ${linkSolver}`,
      scene: sceneOf({ dt: 0.001, linkSolver, forces: { gravity: {} }, bodies: [LARGE_CLOTH] }),
      checks: [oneStepAfter([30], Infinity)],
    })),
    ...(['iterative', 'direct'] as const).map((linkSolver) => ({
      name: `a mesh, and links that break, ${linkSolver}`,
      scene: sceneOf({
        dt: 0.002,
        linkSolver,
        forces: { gravity: {}, drag: { wind: [2, 3, 0] } },
        bodies: TEARING_BODIES,
      }),
      checks: [oneStepAfter([0, 60, 200]), shortFlights(SHORT_STEPS / 4)],
    })),
    {
      name: 'over a million',
      scene: sceneOf({
        forces: { mobius: {} },
        bodies: [{ type: 'edge-launch', count: 1_100_003 }],
        fates: {},
      }),
      checks: [shortFlights(128, 300_001)],
    },
    {
      name: 'edge launches',
      scene: sceneOf({
        duration: 10,
        forces: { mobius: {} },
        bodies: [{ type: 'edge-launch', headingDeg: 40 }],
        fates: { escapeRadius: 40 },
      }),
      checks: [fateMap],
    },
    {
      name: 'shots past a target',
      scene: sceneOf({ forces: { mobius: {} }, bodies: [GUN_PAST_THE_STRIP], fates: {} }),
      checks: [closestApproaches],
    },
    {
      // Each step adds under half an ULP to a position and to a velocity, so a compiler that drops the compensation fails.
      name: 'extended precision',
      scene: sceneOf({
        precision: 'extended',
        dt: 0.0001,
        forces: { drag: { linear: 0.00025 } },
        bodies: [
          {
            type: 'points',
            positions: [
              [300, -700, 500],
              [0, 0, 0],
            ],
            velocities: [
              [0.1, 0.2, -0.05],
              [1.1, 0, 0],
            ],
          },
        ],
      }),
      checks: [accumulatedRounding(2 ** 17)],
    },
    {
      name: 'edge launches, adaptive',
      scene: sceneOf({
        flights: { stepping: 'adaptive' },
        forces: { mobius: {} },
        bodies: [{ type: 'edge-launch', count: ADAPTIVE_FLIGHTS, spreadDeg: 2, speedSpread: 0.1 }],
        fates: {},
      }),
      checks: [adaptiveFlights(ADAPTIVE_FLIGHTS, LONG_STEPS)],
    },
    {
      name: 'close passes, thrust and colliders, adaptive',
      scene: sceneOf({
        flights: { stepping: 'adaptive' },
        forces: {
          sun: { gm: 20_000, distance: 150 },
          attractors: [{ position: [0, 0, 9], gm: 80 }],
          thrust: { acceleration: 1.5, start: 0.501, duration: 1 },
          drag: { quadratic: 0.002, wind: [1, 2, 0] },
        },
        colliders: COLLIDERS,
        bodies: [
          {
            type: 'gun',
            count: ADAPTIVE_FLIGHTS,
            position: [-4, 0, 6],
            speed: 3,
            speedSpread: 2,
            spreadDeg: 85,
          },
        ],
        fates: { escapeRadius: 40 },
      }),
      checks: [adaptiveFlights(ADAPTIVE_FLIGHTS, 2500)],
    },
    { name: 'collisions', scene: sceneOf(COLLIDING), checks: [collisionSteps(120), repeatability] },
    runningJumps(100, 1000),
    runningJumps(113, 1000),
  ];
}
