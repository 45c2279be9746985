import { expect, test } from 'vitest';
import { builtInScene, SCENE_NAMES } from '../../src/scene/catalogue.ts';
import { describeAllowed, sceneJsonSchema } from '../../src/scene/json-schema.ts';

const INTRODUCTION = `<!-- Generated from the schema. Update with: npx vitest run tests/scene -u -->

# Scenes

A scene is one JSON document, used alike by the page, its links and the command line. Only \`version\` and
\`bodies\` are required. An unknown key is an error. Units are SI and Z is up; [the model](model.md) gives the
equations, and the README [the terms](../README.md#terms). Defaults and the random generator are part of
format version 1.

\`\`\`json
{
  "version": 1,
  "forces": { "mobius": { "gm": 113 } },
  "bodies": [{ "type": "edge-launch", "count": 100000, "exits": ["running-jump"] }],
  "fates": { "after": "stop" }
}
\`\`\`

A file may be UTF-8 or UTF-16, and may have comments and trailing commas. [File formats](formats.md#limits) has the limits
on its size. For completion in an editor, set \`$schema\` to the path of [scene.schema.json](../scene.schema.json). No number
may be beyond ±1e38.
`;

/** The heading under which each table was first written, so that one that many objects share stands once. */
const written = new Map<string, string>();

function section(heading: string, schema): string[] {
  const first = written.get(JSON.stringify(schema.properties));
  if (first)
    return [
      `## \`${heading}\``,
      '',
      `${schema.description ?? ''} Its fields are those of \`${first}\`.`.trim(),
      '',
    ];
  written.set(JSON.stringify(schema.properties), heading);
  const fields = Object.entries(schema.properties).filter(([key]) => key !== 'type');
  const rows = fields
    .filter(([, field]) => !field.properties && !field.items?.oneOf && !field.items?.properties)
    .map(([key, field]) => {
      const initial = schema.required?.includes(key)
        ? 'required'
        : field.default === undefined
          ? ''
          : `\`${JSON.stringify(field.default)}\``;
      return `| \`${key}\` | ${initial} | ${describeAllowed(field)} | ${field.description} |`;
    });
  const table =
    rows.length > 0 ? ['| field | default | allowed | meaning |', '|---|---|---|---|', ...rows, ''] : [];
  const path = (key) => (schema === sceneJsonSchema() ? key : `${heading}.${key}`);
  return [
    `## ${schema === sceneJsonSchema() ? heading : `\`${heading}\``}`,
    '',
    ...(schema.description ? [schema.description, ''] : []),
    ...table,
    ...fields.flatMap(([key, field]) => {
      if (field.properties) return section(path(key), field);
      if (field.items?.properties) return section(path(key), field.items);
      return (field.items?.oneOf ?? []).flatMap((member) =>
        section(`${key}: ${member.properties.type.const}`, member),
      );
    }),
  ];
}

test('docs/scenes.md is what the schema says', async () => {
  const builtIn = SCENE_NAMES.map((name) => `| \`${name}\` | ${builtInScene(name).description} |`);
  const page = [
    INTRODUCTION,
    '## Built in',
    '',
    '| name | shows |',
    '|---|---|',
    ...builtIn,
    '',
    ...section('Top level', sceneJsonSchema()),
  ];
  await expect(page.join('\n')).toMatchFileSnapshot('../../docs/scenes.md');
});
