import { describe, expect, it } from 'vitest';
import { pivotOf, poseAt, posed } from '../../src/scene/motion/pose.ts';
import { motionSchema, type Motion } from '../../src/scene/motion/schema.ts';

const motionOf = (input: object): Motion => motionSchema.parse(input)!;
const problemOf = (input: object): string => {
  const [{ path, message }] = motionSchema.safeParse(input).error!.issues as [{ path: []; message: string }];
  return `${path.join('.')}: ${message}`;
};

describe('a motion', () => {
  it('adds its keyframes to its formulas, and holds the first and the last', () => {
    const motion = motionOf({
      offset: ['v*t', 0, 1],
      parameters: { v: 2 },
      keyframes: [
        { time: 1, offset: [0, 1, 0] },
        { time: 2, rotationDeg: [0, 0, 0] },
        { time: 3, offset: [0, 5, 0] },
      ],
    });
    expect([-1, 0.5, 2, 10].map((time) => poseAt(motion, time).offset)).toEqual([
      [0, 1, 1],
      [1, 1, 1],
      [4, 3, 1],
      [20, 5, 1],
    ]);
  });

  it('comes to a smooth halt at a turning point, unless it is linear', () => {
    const keyframes = [0, 1, 0].map((x, time) => ({ time, offset: [x, 0, 0] }));
    const speedOf = (motion: Motion): number => (1 - poseAt(motion, 1 - 1e-6).offset[0]) / 1e-6;
    expect(speedOf(motionOf({ keyframes }))).toBeCloseTo(0, 4);
    expect(speedOf(motionOf({ keyframes, interpolation: 'linear' }))).toBeCloseTo(1, 6);
  });

  it('turns about X, Y and then Z at its pivot, and then moves', () => {
    const motion = motionOf({ offset: [0, 0, 7], rotationDeg: ['90*t', 0, '90*t'], pivot: [1, 0, 0] });
    expect(posed(poseAt(motion, 1), pivotOf(motion, [2, 0, 0]), [4, 2, 0])).toEqual([3, 1, 9]);
  });

  it('names what is wrong with it', () => {
    expect(problemOf({ offset: ['x', 0, 0] })).toMatch(
      /^offset.0: found the unknown name "x".*Allowed: t, pi/,
    );
    expect(problemOf({ rotationDeg: [0, '1/t', 0] })).toMatch(/^rotationDeg.1: .*no finite value at t = 0 s/);
    expect(problemOf({ keyframes: [{ time: 1 }, { time: 1 }] })).toMatch(/^keyframes.1.time: found 1/);
    expect(() => poseAt(motionOf({ offset: [0, 0, 'sqrt(1 - t)'] }), 2)).toThrow(
      /^motion.offset.2: .*no finite value at t = 2 s/,
    );
  });
});
