import { expect, test } from 'vitest';
import { renderPicture } from '../../src/render/gpu/picture.ts';
import { legendOf } from '../../src/render/palettes.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { gpu, gpuBackend, sceneOf } from '../support/backends.ts';
import { COLOURS, pixelAt } from '../support/picture.ts';

const SIZE = { width: 128, height: 64 };
const camera = { distance: 8, azimuthDeg: -90, elevationDeg: 90 };

/** Two particles start at x = −2 and 2. The result names the colours that each half of the picture has. */
function halves({ velocities, view, ...rest }, steps: number) {
  const bodies = [
    {
      type: 'points',
      positions: [
        [-2, 0, 0],
        [2, 0, 0],
      ],
      velocities,
    },
  ];
  return withSimulation(
    gpuBackend,
    sceneOf({ dt: 0.01, bodies, view: { camera, ...view }, ...rest }),
    async (simulation) => {
      await simulation.step(steps);
      const picture = await renderPicture(gpu, simulation, SIZE);
      return [0, 64].map((left) => {
        const pixels = Array.from({ length: 64 * 64 }, (_, at) =>
          pixelAt(picture, left + (at % 64), at / 64),
        );
        return ['blue', 'orange']
          .filter((name) => pixels.filter((pixel) => COLOURS[name](...pixel)).length > 3)
          .join();
      });
    },
  );
}

test('particles that have swapped sides take the colours of their events, where they ended or where they began', async () => {
  const fates = {
    events: [
      { name: 'east', when: 'x > 2.1' },
      { name: 'west', when: 'x < -2.1' },
    ],
  };
  const scene = {
    velocities: [
      [5, 0, 0],
      [-5, 0, 0],
    ],
    fates,
  };
  expect(await halves({ ...scene, view: { colorBy: 'event' } }, 100)).toEqual(['orange', 'blue']);
  expect(await halves({ ...scene, view: { colorBy: 'event', endedAtStart: true } }, 100)).toEqual([
    'blue',
    'orange',
  ]);
});

test('a particle on a saddle is drawn hot, and one in a well cold', async () => {
  const forces = { custom: { potential: '(abs(x) - 2)^2/2 - sign(x)*y^2/2 + z^2/2' } };
  const view = { colorBy: 'lyapunov', colorFrom: -0.2, colorTo: 0.9 };
  expect(await halves({ forces, records: ['lyapunov'], view }, 1000)).toEqual(['blue', 'orange']);
});

test("the legend names a colour's formula, and has the digits that a narrow range needs", () => {
  const { view } = sceneOf({
    bodies: [],
    view: { colorBy: 'formula', colorFormula: 'energy', colorFrom: -1.503, colorTo: -1.5 },
  });
  expect(legendOf(view).map(({ label }) => label)).toEqual([
    'energy = −1.503',
    '−1.502',
    '−1.501',
    '−1.5',
    '',
  ]);
});
