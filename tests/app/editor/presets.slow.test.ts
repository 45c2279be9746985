import { expect, test } from 'vitest';
import { forcePreset } from '../../../src/app/editor/presets/forces.ts';
import { PRESETS } from '../../../src/app/editor/presets/index.ts';
import { withPreset } from '../../../src/app/editor/presets/insert.ts';
import { compactSceneText } from '../../../src/app/editor/text/compact.ts';
import { CpuSimulation } from '../../../src/cpu/simulation.ts';
import { projectPath } from '../../../src/render/paths.ts';
import { builtInScene, SCENE_NAMES } from '../../../src/scene/catalogue.ts';
import { valueAt } from '../../../src/scene/json-schema.ts';
import { parseScene } from '../../../src/scene/parse.ts';
import { placementOf } from '../../../src/scene/placement.ts';
import { sceneWarnings } from '../../../src/scene/warnings/index.ts';

const ALL = Object.values(PRESETS).flatMap((group) => Object.entries(group));

/** Where the last entry of a list is: its particles' starts, or else its middle. */
async function placesOf(scene, list) {
  // A solid strip has no place of its own, and goes where the field's is.
  if (list[0] !== 'bodies')
    return [placementOf(scene, [...list, valueAt(scene, list).length - 1])?.centre ?? [0, 0, 0]];
  const simulation = new CpuSimulation({ ...scene, bodies: scene.bodies.slice(-1) });
  // An emitter has no particle before its first step.
  if (simulation.particles[0].absent) await simulation.step(1);
  const { position, count, absent } = await simulation.read();
  const places = Array.from({ length: count }, (_, id) => [...position.subarray(3 * id, 3 * id + 3)]);
  return places.filter((_, id) => !absent?.[id]);
}

test.each(SCENE_NAMES)(
  'in %s, everything that Add offers starts in view and draws no warning',
  async (name) => {
    const scene = builtInScene(name);
    const faults = [];
    for (const [label, preset] of ALL.filter(([, { requires }]) => !requires || requires in scene.forces)) {
      const added = withPreset(scene, label, preset, 200);
      const points = projectPath(added, await placesOf(added, preset.list), { width: 1, height: 1 });
      const inView = points.filter(({ x, y }) => x > 0 && x < 1 && y > 0 && y < 1).length / points.length;
      if (!(inView >= 0.75)) faults.push(`${label}: ${inView} in view`);
      // The warning that a Sun's orbit leaves attractors out is true of any.
      faults.push(
        ...sceneWarnings(added)
          .filter((text) => !text.startsWith("The Sun's"))
          .map((text) => `${label}: ${text}`),
      );
    }
    expect(faults).toEqual([]);
  },
);

test.each(SCENE_NAMES)('the text of %s is short, and reads back as the same scene', (name) => {
  const scene = builtInScene(name);
  const text = compactSceneText(scene);
  expect(text).not.toContain('"holdBack": 0,');
  expect(parseScene(JSON.parse(text))).toEqual(scene);
});

test.each(SCENE_NAMES)('the drag that is added to %s has an effect', (name) => {
  expect(forcePreset(builtInScene(name), 'drag').linear).toBeGreaterThan(0);
});

test('rigid shear links stay rigid in the text, although their default is a spring', () => {
  const scene = parseScene({
    version: 1,
    bodies: [{ type: 'cloth', shear: {} }],
    fates: {},
    forces: { drag: {} },
  });
  expect(parseScene(JSON.parse(compactSceneText(scene)))).toEqual(scene);
});
