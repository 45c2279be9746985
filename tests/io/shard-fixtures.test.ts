import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mapCsv } from '../../src/io/map-file.ts';
import { mergeShards, readShard } from '../../src/io/shards.ts';
import { sweepCsv } from '../../src/io/sweep-file.ts';

const stored = (name: string) => readFileSync(`tests/fixtures/v1-shards/${name}`);

test.each([
  ['sweep', sweepCsv],
  ['map', (result) => [...mapCsv(result)].join('')],
])('the stored shards of a %s merge to the table that they gave', (kind, toCsv) => {
  const shards = [`${kind}-0.json`, `${kind}-1.json`].map((name) => readShard(name, stored(name)));
  expect(toCsv(mergeShards(shards))).toBe(String(stored(`${kind}.csv`)));
});
