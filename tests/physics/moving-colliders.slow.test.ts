// Every expected value is a closed form, or the same scene seen from another frame.
import { describe, expect, test } from 'vitest';
import { openCheckpoint, resumeSimulation } from '../../src/io/checkpoint.ts';
import { withSettings } from '../../src/scene/edit.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { readRows } from '../../src/validate/sample.ts';
import { BACKENDS, distance, sceneOf, simulate } from '../support/backends.ts';
import { checkpointOf } from '../support/checkpoints.ts';

const G = 9.8;
const FAR_BOX = { type: 'box', center: [0, 0, 900] };
const FAR_SPHERE = { type: 'sphere', center: [0, 900, 900] };
const balls = (positions, velocities = positions.map(() => [0, 0, 0]), radius = 0.1) => [
  { type: 'points', positions, velocities, radius, rolls: true },
];

/** Every scene has three colliders with a box among them, gravity and drag, so that all share one kernel. */
const documentOf = (colliders, bodies, { gravity = 0, drag = 0, dt = 0.01 } = {}) => ({
  dt,
  forces: { gravity: { acceleration: [0, 0, -gravity] }, drag: { linear: drag } },
  colliders: [...colliders, FAR_BOX, FAR_SPHERE].slice(0, 3),
  bodies,
  fates: { after: 'continue' },
});

describe.each(BACKENDS)('$kind', (backend) => {
  const run = (colliders, bodies, seconds, settings?) =>
    simulate(backend, documentOf(colliders, bodies, settings), seconds);
  const flagsOf = (colliders, bodies, steps) =>
    withSimulation(backend, sceneOf(documentOf(colliders, bodies)), async (simulation) => {
      await simulation.step(steps);
      return { rows: await readRows(simulation), flagged: (await simulation.countFates()).stepTooLong };
    });

  test.each([
    ['a formula', { offset: ['10*t', 0, 0] }],
    ['keyframes', { keyframes: [0, 2].map((time) => ({ time, offset: [10 * time, 0, 0] })) }],
  ])(
    'a sphere at 10 m/s by %s sends a resting ball off at 20, and the ball lands then',
    async (_, motion) => {
      const [ball] = await run([{ type: 'sphere', restitution: 1, motion }], balls([[3.137, 0, 0]]), 1);
      expect(distance(ball.velocity, [20, 0, 0])).toBeLessThan(1e-4);
      expect(distance(ball.position, [3.137 + 20 * (1 - 0.2037), 0, 0])).toBeLessThan(2e-4);
      expect(ball.fateTime).toBeCloseTo(0.2037, 5);
    },
  );

  test('a ball that is struck in a fluid goes the speed over the drag rate', async () => {
    const motion = { offset: ['10*min(t, 0.25)', 0, 0] };
    const sphere = { type: 'sphere', restitution: 1, motion };
    const [{ position }] = await run([sphere], balls([[3.137, 0, 0]]), 6, { drag: 2 });
    expect((position.x - 3.137) / 10).toBeCloseTo(1, 1.5);
  });

  test('a plate of 1 mm at 100 m/s misses nothing, and sends it into a wall that was out of its reach', async () => {
    const plate = {
      type: 'box',
      size: [0.001, 2, 2],
      restitution: 1,
      motion: { offset: ['100*min(t, 0.03)', 0, 0] },
    };
    const wall = { type: 'plane', point: [3.5, 0, 0], normal: [-1, 0, 0] };
    const rows = await run(
      [plate, wall],
      balls(
        [
          [2.1, 0, 0],
          [2.9, 0, 0],
        ],
        undefined,
        0.01,
      ),
      0.05,
    );
    for (const { position, velocity } of rows)
      expect([position.x, velocity.length()]).toEqual([expect.closeTo(3.49, 4), expect.closeTo(0, 4)]);
  });

  test('a scene that moves steadily as a whole does what it does at rest', async () => {
    const drift = [3, -2, 1.5];
    const colliders = (speeds) =>
      [
        { type: 'plane', normal: [0.3, 0, 1], staticFriction: 0.2, kineticFriction: 0.1, restitution: 0.5 },
        { type: 'plane', point: [0, 1, 0], normal: [0.2, -1, 1], kineticFriction: 0.05 },
        { type: 'box', center: [3, 0, -1], size: [1, 9, 4], restitution: 0.4 },
      ].map((collider) => ({ ...collider, motion: { offset: speeds.map((speed) => `${speed}*t`) } }));
    const [[still], [moved]] = await Promise.all(
      [[0, 0, 0], drift].map((speeds) =>
        run(colliders(speeds), balls([[0, 0, 1]], [speeds.with(1, speeds[1] + 2)]), 2, { gravity: G }),
      ),
    );
    const expected = [still.position.x, still.position.y, still.position.z].map(
      (value, axis) => value + 2 * drift[axis],
    );
    expect(distance(moved.position, expected)).toBeLessThan(1e-3);
  });

  test('a belt brings a ball to its speed in v/(μ g), and the ball then stops turning', async () => {
    const belt = { type: 'plane', kineticFriction: 0.25, motion: { offset: ['2*t', 0, 0] } };
    const scene = sceneOf(documentOf([belt], balls([[0, 0, 0.1]]), { gravity: G, dt: 0.002 }));
    await withSimulation(backend, scene, async (simulation) => {
      await simulation.step(750);
      const { position, velocity, orientation } = await simulation.read();
      expect(position[0]).toBeCloseTo(3 - 2 ** 2 / (2 * 0.25 * G), 2);
      expect(distance({ x: 2, y: 0, z: 0 }, [...velocity])).toBeLessThan(1e-5);
      await simulation.step(100);
      expect([...(await simulation.read()).orientation]).toEqual(
        [...orientation].map((part) => expect.closeTo(part, 4)),
      );
    });
  });

  test.each([
    [0.49 * G, 0.49 * G],
    [0.51 * G, 0.3 * G],
  ])('a floor that speeds up at %d m/s² gives %d to what lies on it', async (given, taken) => {
    const motion = { offset: ['a*t^2/2', 0, 0], parameters: { a: given } };
    const floor = { type: 'plane', staticFriction: 0.5, kineticFriction: 0.3, motion };
    const [{ position, fate }] = await run([floor], balls([[0, 0, 0.1]]), 1, { gravity: G, dt: 0.002 });
    expect(distance(position, [taken / 2, 0, 0.1])).toBeLessThan(0.005 * taken);
    expect(fate).toBe(0);
  });

  test('a floor that swings up and down lets go when it falls faster than g', async () => {
    const [amplitude, rate] = [0.5, 6];
    const motion = { offset: [0, 0, `${amplitude}*(1 - cos(${rate}*t))`] };
    const parting = Math.acos(-G / (amplitude * rate ** 2));
    const [height, speed] = [amplitude * (1 - Math.cos(parting)), amplitude * rate * Math.sin(parting)];
    const flight = 0.8 - parting / rate;
    const floor = { type: 'plane', restitution: 0.9, motion };
    const [{ position }] = await run([floor], balls([[0, 0, 0.1]]), 0.8, { gravity: G, dt: 0.002 });
    expect(position.z).toBeCloseTo(0.1 + height + speed * flight - (G * flight ** 2) / 2, 3);
  });

  test('a turntable carries a ball round while ω² r is under μ g, and throws off one further out', async () => {
    const table = {
      type: 'plane',
      staticFriction: 0.5,
      kineticFriction: 0.4,
      motion: { rotationDeg: [0, 0, '2*t*180/pi'] },
    };
    const radii = [0.97, 1.03].map((part) => (part * 0.5 * G) / 4);
    const starts = balls(
      radii.map((r) => [r, 0, 0.1]),
      radii.map((r) => [0, 2 * r, 0]),
    );
    const [inner, outer] = await run([table], starts, 5, { gravity: G });
    expect(distance(inner.position, [radii[0] * Math.cos(10), radii[0] * Math.sin(10), 0.1])).toBeLessThan(
      0.01,
    );
    expect(outer.position.length()).toBeGreaterThan(5);
  });

  test('a bat that turns about its end strikes at twice the speed of the point that hits', async () => {
    const motion = { rotationDeg: [0, 0, '20*t*180/pi - 52'], pivot: [-2, 0, 0] };
    const bat = { type: 'box', center: [2, 0, 0], size: [4, 0.002, 1], restitution: 1, motion };
    const [{ velocity }] = await run([bat], balls([[3, 0.101, 0]]), 0.1);
    expect(distance(velocity, [0, 120, 0])).toBeLessThan(2e-3);
  });

  test('a ball on a smooth paddle slides out as cosh ωt', async () => {
    const paddle = { type: 'box', size: [40, 0.002, 1], motion: { rotationDeg: [0, 0, 't*180/pi'] } };
    const [{ position }] = await run([paddle], balls([[1, 0.011, 0]], [[0, 1, 0]], 0.01), 2, { dt: 0.002 });
    const along = Math.cosh(2);
    const expected = [
      along * Math.cos(2) - 0.011 * Math.sin(2),
      along * Math.sin(2) + 0.011 * Math.cos(2),
      0,
    ];
    expect(distance(position, expected)).toBeLessThan(0.02 * along);
  });

  test('a wedge that closes squeezes a ball out, and a vice flags it without flinging it', async () => {
    const press = (lean) => [
      { type: 'plane' },
      {
        type: 'plane',
        point: [0, 0, 0.3],
        normal: [lean, 0, -1],
        motion: { offset: [0, 0, '-min(t, 0.15)'] },
      },
    ];
    const wedge = await flagsOf(press(0.5), balls([[0, 0, 0.1]]), 30);
    expect([wedge.rows[0].velocity.x, wedge.flagged]).toEqual([expect.closeTo(2, 4), 0]);
    for (const lean of [0.01, 0]) {
      const vice = await flagsOf(press(lean), balls([[0, 0, 0.1]]), 30);
      expect(vice.flagged).toBe(1);
      expect(vice.rows[0].velocity.length()).toBeLessThan(20);
    }
  });

  test('the motion keeps its time through any batches, a checkpoint and a change of dt', async () => {
    const motion = { offset: ['sin(3*t)', 0, '0.3*t'], rotationDeg: ['9*sin(2*t)', 0, '40*t'] };
    const floor = { type: 'plane', kineticFriction: 0.3, restitution: 0.6, motion };
    const scene = sceneOf(
      documentOf(
        [floor],
        balls([
          [1, 0, 1],
          [-2, 1, 0.1],
        ]),
        { gravity: G },
      ),
    );
    const after = (batches) =>
      withSimulation(backend, scene, async (simulation) => {
        for (const steps of batches) await simulation.step(steps);
        return simulation.read();
      });
    const [whole, parts] = [await after([150]), await after([1, 2, 30, 0, 31, 33, 53])];
    expect([parts.position, parts.velocity]).toEqual([whole.position, whole.velocity]);

    const file = await withSimulation(backend, scene, async (simulation) => {
      await simulation.step(77);
      return checkpointOf(simulation, backend);
    });
    const resumed = await resumeSimulation(backend, await openCheckpoint(file));
    await resumed.step(73);
    expect((await resumed.read()).position).toEqual(whole.position);
    resumed.dispose();

    const lift = sceneOf(
      documentOf([{ type: 'plane', motion: { offset: [0, 0, 't^2'] } }], balls([[0, 0, 0.1]])),
    );
    await withSimulation(backend, lift, async (simulation) => {
      await simulation.step(100);
      simulation.update(withSettings(lift, ['dt=0.004']));
      await simulation.step(250);
      expect((await simulation.read()).position[2]).toBeCloseTo(4.1, 4);
    });
  });

  test('a formula that becomes undefined stops the run with its field and the time', async () => {
    const sphere = { type: 'sphere', motion: { offset: ['sqrt(0.505 - t)', 0, 0] } };
    await expect(run([sphere], balls([[5, 0, 0]]), 1)).rejects.toThrow(
      'motion.offset.0: found "sqrt(0.505 - t)", which has no finite value at t = 0.51 s',
    );
  });
});
