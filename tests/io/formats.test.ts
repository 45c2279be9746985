import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readScene, sceneText } from '../../src/io/scene-file.ts';
import { decodeShareCode, encodeShareCode } from '../../src/io/share-link.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withSettings } from '../../src/scene/edit.ts';

const scene = withSettings(builtInScene('orbits'), [
  'dt=1/240',
  'forces.mobius.gm=113.37',
  'name=Möbius [\n 1,  2 ] <b>',
]);

describe('a scene file', () => {
  const text = sceneText(scene);

  test.each([
    ['as printed', Buffer.from(text)],
    ['with a byte-order mark and CRLF', Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
    ['in UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['in big-endian UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['with a comment and a trailing comma', Buffer.from(`// mine\n${text.replace(/\n}$/, ',\n}')}`)],
  ])('reads back %s', (_, bytes) => {
    expect(readScene(bytes)).toEqual(scene);
  });

  test.each([
    ['', 'line 1, column 1: not JSON (value expected) at the end'],
    ['{\n  "version": 1\n  "bodies": []\n}', 'line 3, column 3: not JSON (comma expected)'],
    ['{"version": 1, "bodies": [], "dt": 1, "dt": 2}', 'line 1, column 39: found "dt" a second time'],
    ['['.repeat(200_000), 'nested too deeply'],
    ['\xff\xd8\xff', 'not text'],
    // In Windows-1252, which a lenient decoder would read with a replacement character for the ö.
    ['{"version": 1, "name": "M\xf6bius", "bodies": []}', 'not text'],
  ])('is refused when broken (%#)', (broken, message) => {
    expect(() => readScene(Buffer.from(broken, 'latin1'))).toThrow(message);
  });
});

describe('a share link', () => {
  test('restores the scene exactly, and needs no escaping', async () => {
    const code = await encodeShareCode(scene);
    expect(code).toMatch(/^v1\.[\w-]+$/);
    expect(await decodeShareCode(code)).toEqual(scene);
  });

  test('is refused when cut, altered, too large or too new', async () => {
    const code = await encodeShareCode(scene);
    const altered = code.slice(0, 200) + (code[200] === 'A' ? 'B' : 'A') + code.slice(201);
    for (const damaged of [code.slice(0, -6), altered, 'v1.', 'v1.%%%'])
      await expect(decodeShareCode(damaged)).rejects.toThrow('damaged');
    await expect(
      decodeShareCode(`v1.${deflateSync(Buffer.alloc(2 ** 25, ' ')).toString('base64url')}`),
    ).rejects.toThrow('over 16 MB');
    await expect(decodeShareCode('v2.abc')).rejects.toThrow('newer');
  });
});
