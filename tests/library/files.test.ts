import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createSimulation, readTable, resume, writeCheckpoint, writeTable } from '../../src/library/node.ts';
import { gpu } from '../support/backends.ts';

const { device } = gpu;
const cloud = { version: 1, forces: { mobius: {} }, bodies: [{ type: 'cloud', count: 20 }] };
const ignoring = { onWarning() {} };
const collector = (warnings = []) => ({ warnings, onWarning: (warning) => warnings.push(warning) });

describe.each([{ device }, { backend: 'cpu' }])('with options %#', (options) => {
  test('a checkpoint resumes bit for bit, without a warning', async () => {
    const first = await createSimulation(cloud, options);
    await first.step(30);
    const { warnings, onWarning } = collector();
    const bytes = await (await writeCheckpoint(first)).arrayBuffer();
    const second = await resume(bytes, { device: options.device, onWarning });
    for (const simulation of [first, second]) await simulation.step(30);
    expect([second.backend, second.steps, warnings]).toEqual([first.backend, 60, []]);
    expect(await second.read()).toEqual(await first.read());
  });

  test.each(['csv', 'state.NPY'])('a state comes back from %s as it was', async (format) => {
    const simulation = await createSimulation(cloud, options);
    await simulation.step(5);
    const { position, velocity } = await simulation.read();
    const { positions, velocities } = await readTable(await writeTable(simulation, format), format, ignoring);
    expect([
      position.constructor.from(positions.flat()),
      velocity.constructor.from(velocities.flat()),
    ]).toEqual([position, velocity]);
  });

  test('a file is refused if the simulation changes while it is written', async () => {
    const simulation = await createSimulation(cloud, options);
    const files = Promise.allSettled([writeTable(simulation, 'ply'), writeCheckpoint(simulation)]);
    await simulation.step();
    expect((await files).map(({ reason }) => reason?.message)).toEqual(
      Array(2).fill('The simulation changed while it was being saved.'),
    );
  });
});

test('a checkpoint from another adapter resumes with a warning', async () => {
  const { warnings, onWarning } = collector();
  await resume(readFileSync('tests/fixtures/v1/gpu.checkpoint'), { backend: 'cpu', onWarning });
  expect(warnings).toContainEqual(
    expect.objectContaining({ kind: 'checkpoint', message: expect.stringContaining('may differ') }),
  );
});

test('what a reader converted or skipped is a warning', async () => {
  const { warnings, onWarning } = collector();
  const body = await readTable(Buffer.from('x (km),y (km),z (km),colour\n1,2,3,red\n'), 'stars.csv', {
    onWarning,
  });
  expect(body.positions).toEqual([[1000, 2000, 3000]]);
  expect(warnings.map(({ kind }) => kind)).toEqual(['table', 'table']);
  expect(warnings.map(({ message }) => message).join()).toMatch(/^stars\.csv: (?=.*km)(?=.*colour)/);
});

test.each([
  [() => resume('run.checkpoint'), 'checkpoint: found "run.checkpoint"; allowed: a file\'s contents'],
  [() => resume(new Uint8Array()), 'found an empty file'],
  [() => readTable(new Blob(['1,2,3'])), 'format: found nothing; allowed: csv'],
  [() => readTable(new Blob(['x,y,z\n1,2,q']), 'csv'), 'table.csv: '],
  [() => writeCheckpoint(cloud), 'simulation: found an object'],
  [async () => writeTable(await createSimulation(cloud, { backend: 'cpu' }), 'xlsx'), 'format: found "xlsx"'],
])('bad input is an InputError (%#)', async (call, message) => {
  await expect(call()).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});
