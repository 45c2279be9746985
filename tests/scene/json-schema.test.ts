import { readFileSync } from 'node:fs';
import { format } from 'oxfmt';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { readScene } from '../../src/io/scene-file.ts';
import { builtInScene, SCENE_NAMES } from '../../src/scene/catalogue.ts';
import { sceneJsonSchema } from '../../src/scene/json-schema.ts';

/** Without the panel's own keywords, which strict validators refuse. */
function standard(_, field) {
  if (typeof field?.title !== 'string') return field;
  const { unit, slider: _slider, toggle: _toggle, advanced: _advanced, ...others } = field;
  const { isAim: _isAim, onlyWith: _onlyWith, ...rest } = others;
  return unit ? { ...rest, description: `${rest.description} (${unit})` } : rest;
}

// Update with: npx vitest run tests/scene -u
test('scene.schema.json is what the schema says', async () => {
  const text = JSON.stringify({ title: 'Halftwist scene', ...sceneJsonSchema() }, standard);
  const { code } = await format('scene.schema.json', text, JSON.parse(readFileSync('.oxfmtrc.json', 'utf8')));
  await expect(code).toMatchFileSnapshot('../../scene.schema.json');
});

test('it accepts the built-in scenes and a file that names it, and refuses a wrong one', () => {
  const schema = z.fromJSONSchema(JSON.parse(readFileSync('scene.schema.json', 'utf8')));
  const named = { $schema: './scene.schema.json', version: 1, bodies: [] };
  for (const scene of [named, ...SCENE_NAMES.map(builtInScene)])
    expect(schema.safeParse(scene).error).toBeUndefined();
  expect(readScene(Buffer.from(JSON.stringify(named))).bodies).toEqual([]);
  for (const wrong of [
    { dt: -1 },
    { td: 1 },
    { bodies: [{ type: 'points' }] },
    { bodies: [{ type: 'points', positions: [[1]] }] },
  ])
    expect(schema.safeParse({ ...named, ...wrong }).success).toBe(false);
});
