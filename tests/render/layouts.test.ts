import { expect, test } from 'vitest';
import '../../src/gpu/constraints/shader-files.ts';
import { StructArray } from '../../src/gpu/device/struct-array.ts';
import '../../src/gpu/shaders/draw-files.ts';
import { linkShader } from '../../src/gpu/shaders/loader.ts';
import { reflect } from '../../src/gpu/shaders/reflect.ts';
import { particleLayouts } from '../../src/gpu/shaders/storage-layouts.ts';
import { Renderer } from '../../src/render/gpu/renderer.ts';
import { accumulatedColumnsOf } from '../../src/simulation/columns.ts';
import { gpu, gpuBackend, sceneOf } from '../support/backends.ts';
import { offscreen } from '../support/picture.ts';

test("drawing finds the cloth and the link groups where the solver's uniform has them", () => {
  const constants = { GROUP_COUNT: '3u', STAGE_COUNT: '2u' };
  const { Solver } = reflect(linkShader({ root: 'constraints/bindings', constants })).structs;
  const { SolverPrefix } = reflect(linkShader({ root: 'draw/solids/cloth' })).structs;
  expect(Object.keys(SolverPrefix.fields)).toEqual(['cloth', 'groups']);
  for (const [name, { offset }] of Object.entries(SolverPrefix.fields))
    expect(offset).toBe(Solver.fields[name].offset);
});

test('rolling balls look the same whatever else their records hold', async () => {
  const scene = sceneOf({
    bodies: [
      {
        type: 'points',
        positions: [
          [-1.2, 0, 0],
          [0, 0, 0],
          [1.2, 0, 0],
        ],
        radius: 0.5,
        rolls: true,
      },
    ],
    view: { camera: { azimuthDeg: -90, elevationDeg: 0, distance: 4 } },
  });
  const [renderer, target] = [await Renderer.create(gpu), offscreen(gpu.device, 128, 64)];
  const pictureWith = async (layout, orientations) => {
    const simulation = await gpuBackend.create(scene);
    const [partition] = simulation.partitions;
    const records = new StructArray(layout, partition.count);
    records.writeMember('orientation', Float32Array.from(orientations.flat()), 4, 0);
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    const buffer = gpu.device.createBuffer({ size: records.words.byteLength, usage });
    gpu.device.queue.writeBuffer(buffer, 0, records.words);
    partition.records.destroy();
    Object.assign(partition, { records: buffer, layouts: { ...partition.layouts, Record: layout } });
    renderer.draw(target.texture, simulation, scene.view);
    simulation.dispose();
    return (await target.read()).data;
  };
  const usual = particleLayouts(accumulatedColumnsOf(scene.bodies[0], scene)).Record;
  const { orientation } = usual.fields;
  // As if a vector had been added before the orientation, and another after it.
  const wider = {
    size: usual.size + 32,
    fields: { orientation: { ...orientation, offset: orientation.offset + 16 } },
  };
  const turned = [
    [0.6, 0, 0, 0.8],
    [0, 0.6, 0, 0.8],
    [0.5, 0.5, 0.5, 0.5],
  ];

  const expected = await pictureWith(usual, turned);
  expect(await pictureWith(wider, turned)).toEqual(expected);
  expect(await pictureWith(usual, turned.toReversed())).not.toEqual(expected);
});
