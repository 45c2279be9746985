import { expect, test } from 'vitest';
import { topologyOf } from '../../src/scene/bodies/index.ts';
import { forestGraphOf } from '../../src/scene/constraints/direct/forest-graph.ts';
import { NO_PARENT } from '../../src/scene/constraints/direct/forest.ts';
import { MAX_TREE_LINKS } from '../../src/scene/constraints/direct/spanning-forests.ts';
import { parseScene } from '../../src/scene/parse.ts';

const range = (length) => Array.from({ length }, (_, at) => at);
const path = (links) => range(links).map((at) => [at, at + 1]);
const ring = (links) => range(links).map((at) => [at, (at + 1) % links]);
const complete = (size) => range(size).flatMap((a) => range(a).map((b) => [a, b]));

function forestsOf(pairs, pinned = []) {
  const count = pairs.reduce((most, pair) => Math.max(most, ...pair), 0) + 1;
  const positions = range(count).map((at) => [at, 0, 0]);
  const [body] = parseScene({
    version: 1,
    bodies: [{ type: 'points', positions, pinned, links: [{ pairs }] }],
  }).bodies;
  return [...new Set(forestGraphOf(topologyOf(body), count).sweep)];
}

test.each([
  ['a chain', path(500), [0], 1],
  ['a chain between two pins', path(500), [0, 500], 1],
  ['a binary tree', range(1000).map((at) => [at + 1, at >> 1]), [], 1],
  ['a ring through a pin', ring(40), [7], 1],
  ['a pinned hub with 3,000 spokes', range(3000).map((at) => [0, at + 1]), [0], 1],
  ['a ring', ring(40), [], 2],
  [
    'a link that is listed twice',
    [
      [0, 1],
      [1, 0],
    ],
    [],
    2,
  ],
  ['a chain of 5,000', path(5000), [0], 2],
])('%s takes few forests', (_, pairs, pinned, forests) => {
  expect(forestsOf(pairs, pinned)).toHaveLength(forests);
});

test.each([
  ['a complete graph', complete(30), [3, 4]],
  ['a long ring', ring(3000), [10]],
])(
  'the forests of %s cover every link that can move, and their trees share only pins',
  (_, pairs, pinned) => {
    const covered = new Set();
    for (const { particles, parents, links, treeEnds } of forestsOf(pairs, pinned)) {
      const free = particles.filter((particle) => !pinned.includes(particle));
      expect(new Set(free).size).toBe(free.length);
      for (const [tree, end] of treeEnds.entries()) {
        const first = treeEnds[tree - 1] ?? 0;
        expect([parents[end - 1], end - first - 1 <= MAX_TREE_LINKS]).toEqual([NO_PARENT, true]);
        const isSound = (node) =>
          first + parents[node] > node &&
          [node, first + parents[node]].every((at) => pairs[links[node]].includes(particles[at]));
        expect(range(end - first - 1).every((at) => isSound(first + at))).toBe(true);
        for (const link of links.slice(first, end - 1)) covered.add(link);
      }
    }
    expect(covered.size).toBe(pairs.filter((pair) => !pair.every((end) => pinned.includes(end))).length);
  },
);

test('links that need too many forests are refused, with the solver that takes them', () => {
  expect(() => forestsOf(range(300).map(() => [0, 1]))).toThrow(/linkSolver: found "direct".*"iterative"/);
});
