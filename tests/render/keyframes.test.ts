import { expect, test } from 'vitest';
import { withCameraAt } from '../../src/render/keyframes.ts';
import { parseScene } from '../../src/scene/parse.ts';

const sceneWith = (cameraKeyframes) =>
  parseScene({ version: 1, bodies: [], view: { camera: { elevationDeg: 12 }, cameraKeyframes } });
const cameraAt = (keyframes, time) => withCameraAt(sceneWith(keyframes), time).view.camera;

test('two keyframes give an even turn and an even zoom, which rest before and after', () => {
  const keyframes = [
    { time: 2, azimuthDeg: 0, distance: 100 },
    { time: 6, azimuthDeg: 720, distance: 1 },
  ];
  const path = [0, 3, 4, 9].map((time) => cameraAt(keyframes, time));
  expect(path.map(({ azimuthDeg }) => azimuthDeg)).toEqual([0, 180, 360, 720]);
  expect(path.map(({ distance }) => distance)).toEqual(
    [100, Math.sqrt(1000), 10, 1].map((each) => expect.closeTo(each, 9)),
  );
  expect(path[1]).toMatchObject({ elevationDeg: 12, target: [0, 0, 0] });
});

test('the path passes through each keyframe without a kink, and never beyond the pole', () => {
  const elevations = [
    [0, 0],
    [1, 60],
    [1.5, 90],
    [4, 90],
    [5, 10],
  ];
  const keyframes = elevations.map(([time, elevationDeg]) => ({ time, elevationDeg }));
  const at = (time) => cameraAt(keyframes, time).elevationDeg;
  for (const [time, elevation] of elevations) expect(at(time)).toBeCloseTo(elevation, 9);
  for (const time of [1, 1.5, 4])
    expect((at(time + 1e-6) - 2 * at(time) + at(time - 1e-6)) / 1e-6).toBeCloseTo(0, 2);
  expect(Math.max(...Array.from({ length: 100 }, (_, index) => at(index / 20)))).toBe(90);
});

test('a parabola is followed exactly between inner keyframes', () => {
  const keyframes = [1, 2, 3.5, 4].map((time) => ({ time, target: [time ** 2, 0, 0] }));
  expect(cameraAt(keyframes, 2.6).target[0]).toBeCloseTo(2.6 ** 2, 9);
});

test('keyframes out of order are refused', () => {
  expect(() => sceneWith([{ time: 2 }, { time: 2 }])).toThrow(
    'view.cameraKeyframes.1.time: found 2; allowed: a time after',
  );
});
