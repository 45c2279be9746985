import { unzipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { ALL_FORMATS, BufferSource, EncodedPacketSink, Input } from 'mediabunny';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { readParticles } from '../support/tables.ts';
import { readScene } from '../../src/io/scene-file.ts';
import { pvdEntries } from '../../src/io/write/vtk.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount, withSettings } from '../../src/scene/edit.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { filesOf } from '../support/downloads.ts';
import { startApp, POLLING } from '../support/page.ts';
import { colourFractions } from '../support/picture.ts';

const pages = { GPU: await startApp({ webgpu: true }), CPU: await startApp({ webgpu: false }) };
const PAUSED = { reducedMotion: 'reduce' };
const small = withCount(builtInScene('orbits'), 300);
/** One particle that crosses the view along +X at 10 m/s. */
const glider = parseScene({
  version: 1,
  name: 'A <glider>/..',
  dt: 0.01,
  bodies: [{ type: 'points', positions: [[-5, 0, 0]], velocities: [[10, 0, 0]] }],
  view: { plot: 'off', camera: { distance: 20, azimuthDeg: -90, elevationDeg: 90 } },
});
const column = (csv, name) => {
  const [header, ...rows] = String(csv)
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return rows.map((row) => Number(row[header.indexOf(name)]));
};
const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));

/** Plays a video in the page, and finds the column of the brightest pixel at each of some times. */
async function brightestColumns([base64, times]) {
  const video = document.createElement('video');
  const event = (type) => new Promise((resolve) => video.addEventListener(type, resolve, { once: true }));
  video.src = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]));
  await event('loadeddata');
  const columns = [];
  for (const time of times) {
    video.currentTime = time;
    await event('seeked');
    const context = new OffscreenCanvas(video.videoWidth, video.videoHeight).getContext('2d');
    // The event can come before there is a frame to draw, which leaves the canvas clear.
    for (let tries = 0; tries < 100 && context.getImageData(0, 0, 1, 1).data[3] === 0; tries++) {
      await new Promise((resolve) => setTimeout(resolve, 100));
      context.drawImage(video, 0, 0);
    }
    const { data } = context.getImageData(0, video.videoHeight / 2, video.videoWidth, 1);
    const reds = data.filter((_, at) => at % 4 === 0);
    const lit = [...reds.keys()].filter((x) => reds[x] > 0.6 * Math.max(...reds));
    columns.push((lit[0] + lit.at(-1) + 1) / 2);
  }
  return columns;
}

describe.each(Object.entries(pages))('on the %s', (kind, open) => {
  test('the state in every format, the strip, the scene and the picture are of one instant', async () => {
    const app = await open(small);
    await expect.poll(app.time, POLLING).toBeGreaterThan(0);
    const { save, read, close } = filesOf(app);
    const tables = [];
    for (const format of ['.npy', '.parquet', '.csv']) {
      const { body } = await readParticles(format, new Blob([await save('State', { format })]));
      tables.push(Float32Array.from(body.positions.flat()));
    }
    expect([tables[0].length, tables[1], tables[2]]).toEqual([900, tables[0], tables[0]]);
    const { steps, scene, backend } = JSON.parse(await read('orbits-and-escapes.csv.meta.json'));
    expect([steps > 0, scene, backend]).toEqual([true, small, kind.toLowerCase()]);
    for (const format of ['.ply', '.vtp'])
      expect(String(await save('State', { format }))).toContain(`"steps":${steps},`);
    expect(String(await save('Strip', { format: '.ply' }))).toMatch(/element face [1-9]/);
    expect(readScene(await save('Scene'))).toEqual(small);

    const png = await save('Picture', { width: '701', height: '400' });
    const picture = PNG.sync.read(png);
    expect([picture.width, picture.height, String(png).includes(`"steps":${steps},`)]).toEqual([
      701,
      400,
      true,
    ]);
    expect(colourFractions(picture).violet).toBeGreaterThan(0.002);
    await close();
    await expect.poll(app.time, POLLING).toBeGreaterThan(steps * small.dt + 0.1);
  });

  test('snapshots, trajectories and a video run a copy of the scene on by fixed steps', async () => {
    const app = await open(glider, PAUSED);
    const { save, begin, outcome, names, close } = filesOf(app);
    const zipped = unzipSync(await save('Snapshots', { format: '.vtp', seconds: '0.2', every: '10' }));
    const entries = pvdEntries(String(Buffer.from(zipped['a-glider.pvd'])));
    expect(entries.map(({ time }) => time)).toEqual(near([0, 0.1, 0.2]));
    expect(Object.keys(zipped)).toEqual([...entries.map(({ file }) => file), 'a-glider.pvd']);
    await close();
    await app.click('Step');
    await expect.poll(app.time, POLLING).toBe(0.01);
    const csv = await save('Trajectories', { format: '.csv', seconds: '0.1', every: '5' });
    expect([column(csv, 'step'), column(csv, 'x')]).toEqual([[1, 6, 11], near([-4.9, -4.4, -3.9])]);

    await app.page.getByLabel('From the start').check();
    const video = await save('Video', { width: '320', height: '180', length: '1', rate: '10' });
    const input = new Input({ source: new BufferSource(video), formats: ALL_FORMATS });
    const times = [];
    for await (const { timestamp } of new EncodedPacketSink(await input.getPrimaryVideoTrack()).packets())
      times.push(timestamp);
    expect(times.toSorted((one, other) => one - other)).toEqual(
      near(Array.from({ length: 10 }, (_, frame) => frame / 10)),
    );
    expect(JSON.parse((await input.getMetadataTags()).comment)).toMatchObject({
      stepsPerFrame: 10,
      scene: glider,
    });
    // A frame is 1 m of the flight.
    const pixelsPerMetre = 90 / (20 * Math.tan(Math.PI / 9));
    expect(await app.page.evaluate(brightestColumns, [video.toString('base64'), [0.05, 0.45, 0.95]])).toEqual(
      near(
        [-5, -1, 4].map((x) => 160 + x * pixelsPerMetre),
        -0.6,
      ),
    );
    expect(names()).toEqual([expect.stringMatching(/^a-glider\.(mp4|webm)$/)]);

    await begin('Video', { length: '3000' });
    await app.page.locator('#files-progress[value]').waitFor();
    await app.click('Cancel');
    expect(await outcome()).toBe('Cancelled. Nothing was saved.');
    expect(column(await save('State', { format: '.csv' }), 'x')).toEqual(near([-4.9]));
  });

  test("saving a comparison's trajectories leaves every tile's run as it was", async () => {
    const compare = ['bodies.0.velocities.0.0=10', 'bodies.0.velocities.0.0=20'];
    const app = await open({ ...glider, view: { ...glider.view, compare } }, PAUSED);
    const { save } = filesOf(app);
    await app.click('Step');
    await expect.poll(app.time, POLLING).toBe(0.01);
    await app.click('Files');
    await app.page.locator('#files-tile').selectOption({ index: 1 });
    const csv = await save('Trajectories', { format: '.csv', seconds: '0.1', every: '10' });
    expect(column(csv, 'x')).toEqual(near([-4.8, -2.8]));
    expect(column(await save('State', { format: '.csv' }), 'x')).toEqual(near([-4.8]));
  });

  test('a checkpoint goes on as the run did, and a cut one is refused', async () => {
    const app = await open(small, PAUSED);
    const { save, drop } = filesOf(app);
    const series = { format: '.csv', ids: '0-299', seconds: '1', every: '50' };
    for (let steps = 0; steps < 3; steps++) await app.click('Step');
    await expect.poll(app.time, POLLING).toBe(0.06);
    const checkpoint = await save('Checkpoint');
    const unbroken = await save('Trajectories', series);

    await drop('cut.checkpoint', checkpoint.subarray(0, -1));
    await expect
      .poll(() => app.text('notices'), POLLING)
      .toContain('cut.checkpoint: found a damaged checkpoint');
    await drop('whole.checkpoint', checkpoint);
    await expect.poll(() => app.text('notices'), POLLING).toContain('paused at t = 0.060 s (step 3)');
    expect(String(await save('Trajectories', series))).toBe(String(unbroken));
  });
});

test('a table replaces the bodies and is framed, a scene file replaces all, and a bad one changes nothing', async () => {
  const app = await pages.GPU(small, PAUSED);
  const { page, text, click, sharedScene } = app;
  const { drop } = filesOf(app);
  await drop('<b>far.csv', 'X;Y;Z\r\n9000,5;0;0\r\n9010;0;1\r\n9020;3;0\r\n');
  await expect.poll(() => text('flying'), POLLING).toBe('3');
  const { bodies, forces, view } = await sharedScene();
  expect([await text('scene-name'), bodies[0].positions[0], forces, view.camera.target]).toEqual([
    '<b>far.csv',
    [9000.5, 0, 0],
    small.forces,
    [9010, 0, 0],
  ]);
  for (const [name, contents, message] of [
    ['bad.csv', 'x,y,z\n1,2,oops\n', /bad\.csv: .*oops/],
    ['bad.json', '{"version": 1, "bodys": []}', /bad\.json: .*bodies/s],
    ['cat.gif', 'GIF89a', /cat\.gif: found an unknown extension/],
  ]) {
    await drop(name, contents);
    await expect.poll(() => text('notices'), POLLING).toMatch(message);
    expect(await text('scene-name')).toBe('<b>far.csv');
  }

  const columnData = ['x', 'y', 'z'].map((name) => ({ name, data: [30.5, 40.5] }));
  await drop('two.parquet', Buffer.from(parquetWriteBuffer({ columnData })));
  await expect.poll(() => text('flying'), POLLING).toBe('2');

  await click('Files');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), click('Open…')]);
  await chooser.setFiles({
    name: 'glider.json',
    mimeType: 'application/json',
    buffer: Buffer.from(JSON.stringify(glider)),
  });
  await expect.poll(() => text('scene-name'), POLLING).toBe(glider.name);
  expect(await sharedScene()).toEqual(glider);
});

test('a large export streams to the chosen file, and a cancelled one leaves that file as it was', async () => {
  const beforeLoad = () => {
    globalThis.chosen = async () =>
      (await navigator.storage.getDirectory()).getFileHandle('mine.npy', { create: true });
    globalThis.showSaveFilePicker = globalThis.chosen;
  };
  const app = await pages.GPU(withSettings(withCount(small, 60_000), ['fates=null']), {
    ...PAUSED,
    beforeLoad,
  });
  const { begin, outcome, names } = filesOf(app);
  const size = () => app.page.evaluate(async () => (await (await globalThis.chosen()).getFile()).size);
  await begin('Trajectories', { format: '.npy', ids: '0-59999', seconds: '0.18', every: '1' });
  expect(await outcome()).toMatch(/^Saved mine\.npy: 600,000 rows/);
  const whole = await size();
  expect(whole).toBeGreaterThan(600_000 * 40);

  await begin('Trajectories', { seconds: '200' });
  await expect.poll(() => app.text('files-bytes'), POLLING).toMatch(/MB/);
  await app.click('Cancel');
  expect([await outcome(), await size(), names()]).toEqual([
    'Cancelled. Nothing was saved.',
    whole,
    ['mine.npy.meta.json'],
  ]);
});
