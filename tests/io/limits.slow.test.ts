import { readFileSync } from 'node:fs';
import { constants, deflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { decodeShareCode, encodeShareCode } from '../../src/io/share-link.ts';
import { LIMITS } from '../../src/scene/limits.ts';
import { parseScene } from '../../src/scene/parse.ts';

const points = (body) => parseScene({ version: 1, bodies: [{ type: 'points', ...body }] });

test('a link that would inflate to 1.4 GB is refused in little memory', async () => {
  const megabyte = deflateRawSync(Buffer.alloc(1e6, ' '), { finishFlush: constants.Z_FULL_FLUSH });
  const bomb = Buffer.concat([Buffer.of(0x78, 0x9c), ...Array(1400).fill(megabyte)]);
  // The process's own peak is no measure, as earlier tests have raised it.
  gc();
  const samples = [process.memoryUsage.rss()];
  const sampler = setInterval(() => samples.push(process.memoryUsage.rss()), 1);
  onTestFinished(() => clearInterval(sampler));
  await expect(decodeShareCode(`v1.${bomb.toString('base64url')}`)).rejects.toThrow('over 16 MB');
  expect((Math.max(...samples, process.memoryUsage.rss()) - samples[0]) / 1e6).toBeLessThan(200);
});

test('a link that is too long is neither opened nor made', async () => {
  await expect(decodeShareCode(`v1.${'A'.repeat(2e6)}`)).rejects.toThrow('over 2,000,000 characters');
  const noise = fc.sample(fc.noBias(fc.integer()), { seed: 1, numRuns: 450_000 });
  const positions = Array.from({ length: 150_000 }, (_, at) => noise.slice(3 * at, 3 * at + 3));
  await expect(encodeShareCode(points({ positions }))).rejects.toThrow('characters long. Share the scene as');
  await expect(encodeShareCode(points({ positions: Array(2.1e6).fill([0, 0, 0]) }))).rejects.toThrow('16 MB');
});

test('listed links are limited over all their groups', () => {
  const group = { pairs: Array(LIMITS.listedLinks / 2).fill([0, 1]) };
  const positions = Array(2).fill([0, 0, 0]);
  expect(() => points({ positions, links: [group, group, { pairs: [[0, 1]] }] })).toThrow(
    'found 10000001 listed links; allowed: at most 10000000',
  );
});

test('the manual states each limit, in order', () => {
  const [, table] = /^## Limits$([^]*?)(?:^## |$(?![^]))/m.exec(readFileSync('docs/formats.md', 'utf8'));
  const stated = Array.from(
    table.matchAll(/\| ([\d,]+)( MB)? \|$/gm),
    ([, digits, megabytes]) => Number(digits.replaceAll(',', '')) * (megabytes ? 1e6 : 1),
  );
  expect(stated).toEqual(Object.values(LIMITS));
});
