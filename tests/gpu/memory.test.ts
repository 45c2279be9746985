import { expect, test } from 'vitest';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { withCount } from '../../src/scene/edit.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { gpu, gpuBackend, sceneOf } from '../support/backends.ts';
import { intercept, trackBuffers } from '../support/spies.ts';

const cloud = (count, more = {}) => ({ type: 'cloud', count, speedUnit: 'm/s', ...more });
const refusalOf = (backend, scene) =>
  backend.create(scene).then(
    (simulation) => simulation.dispose(),
    (error) => error,
  );
const countIn = ({ message }) => Number(/^count: found \d+; allowed on .*: at most (\d+)$/.exec(message)[1]);

test('the count in a refusal fits and two more do not, among bodies of other sizes', async () => {
  const small = new GpuBackend(gpu, { maxTotalBytes: 100_000 });
  const listed = { type: 'points', positions: Array.from({ length: 900 }, () => [0, 0, 0]) };
  const scene = sceneOf({ bodies: [listed, cloud(70_000), cloud(30_001, { elasticity: 1 })] });
  const count = countIn(await refusalOf(small, scene));
  expect(await refusalOf(small, withCount(scene, count))).toBeUndefined();
  expect(await refusalOf(small, withCount(scene, count + 2))).toMatchObject({ name: 'InputError' });
});

test('where no count would help, the refusal is of the bodies', async () => {
  const small = new GpuBackend(gpu, { maxTotalBytes: 100_000 });
  const cloth = { type: 'cloth', columns: 100, rows: 100 };
  for (const bodies of [[cloth], [cloth, cloud(5)]])
    expect((await refusalOf(small, sceneOf({ bodies }))).message).toMatch(
      /^bodies: found 1000\d .* about 1\d{3} /,
    );
});

test('when the device runs out, the refusal has a count that fits, and the running scene goes on', async () => {
  const scene = sceneOf({ bodies: [cloud(100)] });
  const [running, undisturbed] = [await gpuBackend.create(scene), await gpuBackend.create(scene)];
  // A software adapter never runs out, so the error scopes are made to report as if it had 30 MiB.
  const { bytes } = trackBuffers(gpu.device);
  const [scopes, failed] = [[], new Set()];
  intercept(gpu.device, 'createBuffer', (create, descriptor) => {
    if (bytes() + descriptor.size <= 30 * 2 ** 20) return create(descriptor);
    failed.add(scopes.findLast(({ filter }) => filter === 'out-of-memory'));
    return create({ ...descriptor, size: 0 });
  });
  intercept(gpu.device, 'pushErrorScope', (push, filter) => scopes.push({ filter }) && push(filter));
  intercept(gpu.device, 'popErrorScope', (pop) =>
    failed.has(scopes.pop()) ? pop().then(() => ({ message: 'Out of memory' })) : pop(),
  );

  const refusal = await refusalOf(gpuBackend, withCount(scene, 1_000_000));
  expect([refusal.name, bytes()]).toEqual(['InputError', 0]);
  expect(48 * countIn(refusal)).toBeGreaterThan(25 * 2 ** 20);
  expect(await refusalOf(gpuBackend, withCount(scene, countIn(refusal)))).toBeUndefined();
  await Promise.all([running.step(10), undisturbed.step(10)]);
  expect(await stateHash(running)).toBe(await stateHash(undisturbed));
});
