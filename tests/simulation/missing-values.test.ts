// Both backends call markMissing, so comparing them cannot check it.
import { expect, test } from 'vitest';
import { parseScene } from '../../src/scene/parse.ts';
import { ESCAPED, FLYING, INVALID, LANDED } from '../../src/simulation/fates.ts';
import { emptySnapshot, markMissing } from '../../src/simulation/snapshot.ts';

const scene = parseScene({
  version: 1,
  bodies: [{ type: 'cloud', count: 3, particleRadius: 1, rolls: true }],
});

test.each([
  ['flying', FLYING, 0, ['fateTime']],
  ['landed', LANDED, 1, []],
  ['escaped', ESCAPED, 1, []],
  ['invalid and respawned', INVALID, 0, ['maxDistance', 'turns']],
  ['invalid and stopped', INVALID, 1, ['position', 'velocity', 'maxDistance', 'turns', 'orientation']],
])('a particle that is %s has NaN for just what is unknown', (_, fate, stopped, missing) => {
  const snapshot = emptySnapshot({ firstId: 0, count: 3 }, 64, scene);
  snapshot.orientation.fill(0);
  snapshot.fate.set([LANDED, fate, LANDED]);
  snapshot.stopped.set([1, stopped, 1]);
  const { firstId: _firstId, count, ...columns } = markMissing(snapshot);
  for (const [name, values] of Object.entries(columns)) {
    const expected = [false, missing.includes(name), false].flatMap((isMissing) =>
      Array(values.length / count).fill(isMissing),
    );
    expect([name, Array.from(values, Number.isNaN)]).toEqual([name, expected]);
  }
});
