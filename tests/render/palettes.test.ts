import {
  differenceCiede2000,
  filterDeficiencyDeuter,
  filterDeficiencyProt,
  filterDeficiencyTrit,
} from 'culori';
import { expect, test } from 'vitest';
import { legendOf, PALETTES } from '../../src/render/palettes.ts';

const VISIONS = {
  normal: (colour) => colour,
  protan: filterDeficiencyProt(1),
  deutan: filterDeficiencyDeuter(1),
  tritan: filterDeficiencyTrit(1),
};
const difference = differenceCiede2000();

// About 2 is just noticeable. The two colours of the default view must be unmistakable.
const LEAST_DIFFERENCE = { energy: 40, fate: 15, speed: 15, exit: 10 };

test.each(Object.keys(PALETTES))('the colours of %s stay apart under colour blindness', (palette) => {
  const tooClose = Object.entries(LEAST_DIFFERENCE).flatMap(([colorBy, least]) => {
    const legend = legendOf({ palette, colorBy, topSpeed: 6 });
    expect(legend.length).toBeGreaterThan(1);
    const pairs = legend.flatMap((one, at) =>
      legend.slice(at + 1).map((other) => [one.colour, other.colour]),
    );
    return Object.entries(VISIONS).flatMap(([vision, see]) =>
      pairs
        .map((pair) => [colorBy, vision, ...pair, difference(...pair.map((colour) => see(colour)))])
        .filter((row) => row[4] < least),
    );
  });
  expect(tooClose).toEqual([]);
});
