import { expect, test } from 'vitest';
import { decodeEdits, encodeEdits } from '../../src/io/link-edits.ts';
import { encodeShareCode } from '../../src/io/share-link.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withSettings } from '../../src/scene/edit.ts';

test('the edits lead from any scene of the run back to its start, and on through each of the others', async () => {
  const scenes = [builtInScene('galaxy')];
  for (const settings of [
    ['forces.custom.parameters.bar=-0.4', 'dt=0.01'],
    ['forces.custom.parameters={"omega": 0.55, "bar": -0.25, "core": 0.3, "spare": 2}'],
    ['flights.stepping=adaptive', 'bodies.0.uniformSpread.a=1'],
    ['flights.accuracy=0.001', 'dt=0.02'],
  ])
    scenes.push(withSettings(scenes.at(-1), settings));
  const made = scenes.slice(1).map((after, step) => ({ step, time: step / 50, before: scenes[step], after }));
  const { start, edits } = await decodeEdits(await encodeEdits(made));
  for (const scene of scenes) expect(withSettings(scene, start)).toEqual(scenes[0]);
  expect(edits.map(({ set }, step) => withSettings(scenes[step], set))).toEqual(scenes.slice(1));
});

test('a stored link of format 1 opens', async () => {
  expect(
    await decodeEdits(
      'v1.eJxtyzsOgCAQBcC7vJoYMMaCxJMYCj-roUAMu9oQ7u4ewH6m4qXCMV_wzoBlKQI_48hlI-5SXuPD3ZkmZy2CAe1RWEFVSjf8aK2BxETae_30vwfNLbQPqh4jZA',
    ),
  ).toEqual({
    version: 1,
    start: ['forces.mobius.gm=100'],
    edits: [{ step: 600, time: 12, set: ['forces.mobius.gm=40'] }],
  });
});

test.each([
  { version: 2, start: [], edits: [] },
  { version: 1, start: [], edits: [{ step: -1, time: 0, set: [] }] },
])('%j is refused', async (document) => {
  await expect(decodeEdits(await encodeShareCode(document))).rejects.toThrow('damaged, or from a newer');
});
