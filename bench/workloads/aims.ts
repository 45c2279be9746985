import { Renderer } from '../../src/render/gpu/renderer.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount } from '../../src/scene/edit.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { offscreen } from '../../tests/support/picture.ts';
import { figure, race, type Bench, type Row } from '../measure.ts';
import { orbiting, squareCloth, tidalRopes } from '../scenes.ts';
import { FRAME_BATCH, requireAllMoving, stepping } from './stepping.ts';

const [WIDTH, HEIGHT] = [1920, 1080];

/** What a hardware GPU should manage. */
export async function* aimRows({ backend, count }: Bench): AsyncGenerator<Row> {
  const { gpu } = backend;
  const renderer = await Renderer.create(gpu);
  const { texture } = offscreen(gpu.device, WIDTH, HEIGHT);
  const frames = [
    ['the default scene', withCount(builtInScene('orbits'), 16 * count), FRAME_BATCH],
    ['ropes', tidalRopes(count), 30],
    ['cloth', squareCloth(count), 30],
  ] as const;
  for (const [name, scene, steps] of frames) {
    const simulation = await backend.create(scene);
    const step = (): void => simulation.enqueueSteps(steps);
    const frame = (): void => {
      step();
      renderer.draw(texture, simulation, scene.view);
    };
    const sides = [step, frame].map((run) => ({ run, work: 1 }));
    const { rates, findings: hash } = await race(gpu, sides, () => stateHash(simulation));
    await requireAllMoving(simulation);
    simulation.dispose();
    const [stepped, drawn] = rates.map((rounds) => rounds.map((rate) => 1000 / rate));
    yield {
      workload: `a frame of ${name}: ${simulation.count} particles, ${steps} steps, ${WIDTH} × ${HEIGHT}`,
      figures: [
        figure('the steps alone', 'ms', stepped),
        figure('stepped and drawn', 'ms', drawn, { atMost: 16 }),
      ],
      hash,
    };
  }
  renderer.dispose();

  const simulation = await backend.create(orbiting(16 * count));
  const steps = simulation.efficientSteps;
  const { rates, findings: hash } = await race(gpu, [stepping(simulation, steps)], () =>
    stateHash(simulation),
  );
  await requireAllMoving(simulation);
  simulation.dispose();
  yield {
    workload: `${simulation.count} free particles, ${steps} steps a batch`,
    figures: [figure('Halftwist', 'particle-steps/s', rates[0], { atLeast: 1e11 })],
    hash,
    notes: ["the target is an H100's"],
  };
}
