import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { halftwist } from '../support/command.ts';
import { COLOURS, pixelAt } from '../support/picture.ts';

const cwd = mkdtempSync(join(tmpdir(), 'halftwist-'));
afterAll(() => rmSync(cwd, { recursive: true }));

/** A particle rests at the origin, and the camera slides 32 pixels to the right in a second. */
const SCENE = {
  version: 1,
  name: 'a=b; #c',
  dt: 0.05,
  duration: 1,
  bodies: [{ type: 'points', positions: [[0, 0, 0]] }],
  view: {
    colorBy: 'plain',
    camera: { distance: 1 / Math.tan(Math.PI / 9), azimuthDeg: -90, elevationDeg: 0 },
    cameraKeyframes: [
      { time: 0, target: [0, 0, 0] },
      { time: 1, target: [1, 0, 0] },
    ],
  },
};
writeFileSync(join(cwd, 'scene.json'), JSON.stringify(SCENE));

test('a video follows the keyframes, holds its provenance, and leaves the other outputs as they are', () => {
  const { status, stderr } = halftwist('run scene.json --out=-a:b.mp4 --out end.csv --size 128x64 --fps 4', {
    cwd,
  });
  expect([status, stderr]).toEqual([0, expect.not.stringContaining('warning')]);
  const file = `file:${join(cwd, '-a:b.mp4')}`;
  const probed = execFileSync('ffprobe', [
    '-v',
    'error',
    '-of',
    'json',
    '-show_streams',
    '-show_format',
    file,
  ]);
  const { streams, format } = JSON.parse(String(probed));
  expect(streams).toMatchObject([
    { codec_name: 'h264', pix_fmt: 'yuv420p', width: 128, height: 64, r_frame_rate: '4/1', nb_frames: '5' },
  ]);
  expect(JSON.parse(format.tags.comment)).toMatchObject({ stepsPerFrame: 5, scene: { name: SCENE.name } });

  const data = execFileSync('ffmpeg', ['-v', 'error', '-i', file, '-f', 'rawvideo', '-pix_fmt', 'rgba', '-']);
  for (let frame = 0; frame < 5; frame++) {
    const row = Array.from({ length: 128 }, (_, x) => pixelAt({ width: 128, data }, x, 64 * frame + 32));
    const lit = [...row.keys()].filter((x) => row[x][0] > 120);
    expect(Math.abs((lit[0] + lit.at(-1) + 1) / 2 - (64 - 8 * frame))).toBeLessThanOrEqual(1);
    expect(row.some((pixel) => COLOURS.orange(...pixel))).toBe(true);
  }
  expect(readdirSync(cwd).toSorted()).toEqual(['-a:b.mp4', 'end.csv', 'end.csv.meta.json', 'scene.json']);
});

test.each([
  ['--out a.mp4 --size 101x100', 'even numbers from 16 to 4096'],
  ['--out a.mp4 --backend cpu', 'a .mp4 is drawn on the GPU'],
  ['--out a.mp4 --out b.mp4', 'found 2 videos'],
  ['--out a.mp4 --time 1e6', 'allowed: at most 3600'],
  ['--out a.png --fps 30', '--fps needs --out'],
])('%s is refused', (options, message) => {
  expect(halftwist(`run scene.json ${options}`, { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test('without ffmpeg the run says how to get it, and an ffmpeg that fails leaves the old file', () => {
  const folder = join(cwd, 'failing');
  mkdirSync(folder);
  writeFileSync(join(folder, 'a.mp4'), 'old');
  const run = (PATH) =>
    halftwist('run ../scene.json --out a.mp4 --size 128x64', { cwd: folder, env: { ...process.env, PATH } });
  expect(run(folder)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/needs ffmpeg, which is not on the PATH.*--every N/),
  });

  const script =
    '#!/bin/sh\ncase "$*" in *-encoders) echo " V libx264 ";; *) echo "No space left" >&2; exit 1;; esac\n';
  writeFileSync(join(folder, 'ffmpeg'), script, { mode: 0o755 });
  const { status, stderr } = run(`${folder}:${process.env.PATH}`);
  expect([status > 0, stderr]).toEqual([
    true,
    expect.stringContaining('ffmpeg did not finish the video: No space left'),
  ]);
  expect([readFileSync(join(folder, 'a.mp4'), 'utf8'), readdirSync(folder).toSorted()]).toEqual([
    'old',
    ['a.mp4', 'ffmpeg'],
  ]);
});
