import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { PNG } from 'pngjs';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { StripCoordinates } from '../../src/cpu/forces/strip.ts';
import { Vec3 } from '../../src/cpu/common/vector.ts';
import { exportFiles } from '../../src/io/export.ts';
import { readParticles } from '../support/tables.ts';
import { pngWithProvenance, provenanceOf, svgWithProvenance } from '../../src/io/provenance.ts';
import { formatFloat32 } from '../../src/io/write/csv.ts';
import { stateTable } from '../../src/io/write/state.ts';
import { stripTable } from '../../src/io/write/strip.ts';
import { parseIds } from '../../src/io/write/trajectories.ts';
import { pvdEntries, pvdText } from '../../src/io/write/vtk.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { emptySnapshot } from '../../src/simulation/snapshot.ts';

const ORIGIN = { backend: 'cpu', adapter: 'a --> b' };
const scene = parseScene({
  version: 1,
  name: 'Möbius ]]> --- <b a="&">\nend_header\n',
  seed: 77,
  forces: { mobius: {} },
  bodies: [
    { type: 'cloud', count: 2 },
    { type: 'cloth', columns: 3, rows: 2, mass: 0.1 },
    { type: 'ropes', count: 7, particlesPerRope: 3 },
    {
      type: 'points',
      positions: [
        [1, 2, 30],
        [3, 2, 30],
      ],
      mass: [2, 3],
      rolls: true,
      radius: 1,
      links: [{ pairs: [[1, 0]] }],
    },
  ],
});
const simulation = await cpuBackend.create(scene);
await simulation.step(5);
const whole = await simulation.read();
const blocks = await Promise.all(
  [
    { firstId: 0, count: 4 },
    { firstId: 4, count: 13 },
  ].map((range) => simulation.read(range)),
);
const state = stateTable({ scene, count: 17, blocks: () => blocks });
const provenance = await provenanceOf(ORIGIN, scene, { steps: 5, time: 0.02 });

async function written(name: string, table = state) {
  const files = [];
  for (const { chunks } of exportFiles(name, table, provenance)) {
    const parts = [];
    for await (const chunk of chunks) parts.push(chunk);
    files.push(new Blob(parts));
  }
  return files;
}

const ENDINGS = ['.csv', '.npy', '.parquet'];

test.each(
  ENDINGS.flatMap((ending) => [
    [ending, Float32Array],
    [ending, Float64Array],
  ]),
)('%s reads back exactly (%#)', async (ending, Reals) => {
  const parts = [0, 5000].map((firstId) =>
    emptySnapshot({ firstId, count: 5000 }, 8 * Reals.BYTES_PER_ELEMENT, { bodies: [] }),
  );
  for (const { position, velocity, firstId } of parts) {
    position.set(position.map((_, at) => Math.sin(firstId + at + 1) * 10 ** ((at % 41) - 20)));
    velocity.set(position.toReversed());
  }
  const cloud = parseScene({ version: 1, bodies: [{ type: 'cloud', count: 10_000 }] });
  const [file] = await written(ending, stateTable({ scene: cloud, count: 10_000, blocks: () => parts }));
  const { body } = await readParticles(ending, file);
  expect([...Reals.from(body.positions.flat())]).toEqual(parts.flatMap(({ position }) => [...position]));
  expect([...Reals.from(body.velocities.flat())]).toEqual(parts.flatMap(({ velocity }) => [...velocity]));
});

test.each(ENDINGS)('%s keeps the masses, and says which columns do not read back', async (ending) => {
  const { body, warnings } = await readParticles(ending, (await written(ending))[0]);
  expect(body.mass).toEqual([1, 1, ...Array(6).fill(0.1), ...Array(7).fill(1), 2, 3]);
  expect(warnings).toEqual([expect.stringContaining('not read: "fate", "fate_time", "qx"')]);
});

test('any f32 is written in at most nine digits that read back as it', () => {
  const edges = [0.1, 1e-45, 9.9999999e-5, 0.001, 1e7, 16777217, 3.4e38].map(Math.fround);
  const values = [...edges, ...fc.sample(fc.noBias(fc.float()), { seed: 1, numRuns: 50_000 })];
  const wrong = values.filter((value) => {
    const text = formatFloat32(value);
    return (
      !Object.is(Math.fround(Number(text)), value + 0) || /[1-9](\.?\d){8}0*[1-9]/.test(text.split('e')[0])
    );
  });
  expect([wrong, formatFloat32(edges[0])]).toEqual([[], '0.1']);
});

test('provenance has the scene, seed, release and adapter, and stands beside CSV and NPY', async () => {
  expect(provenance).toMatchObject({ ...ORIGIN, halftwist: version, seed: 77, scene, steps: 5 });
  for (const name of ['a.csv', 'a.NPY']) {
    expect(exportFiles(name, state, provenance)[1].name).toBe(`${name}.meta.json`);
    expect(JSON.parse(await (await written(name))[1].text())).toEqual(provenance);
  }
});

test('provenance has a digest in place of a very long list', async () => {
  const positions = Array.from({ length: 10_001 }, (_, at) => [at, 0.1, 0]);
  const listed = await provenanceOf(
    ORIGIN,
    parseScene({ version: 1, bodies: [{ type: 'points', positions }] }),
  );
  const sha256 = createHash('sha256').update(Float64Array.from(positions.flat())).digest('hex');
  expect(listed.scene.bodies[0].positions).toEqual({ entries: 10_001, sha256 });
});

test('NPY has an aligned header that names the fields', async () => {
  const bytes = Buffer.from(await (await written('.npy'))[0].arrayBuffer());
  const end = 10 + bytes.readUInt16LE(8);
  expect(end % 64).toBe(0);
  expect(bytes.toString('latin1', 10, end)).toMatch(
    /^\{'descr': \[\('id', '<u4'\), \('x', '<f8'\), .*\('fate', '\|u1'\).*'shape': \(17,\), \} *\n$/,
  );
});

test('Parquet has the fates as words, nulls for what is absent, and its provenance', async () => {
  const file = await (await written('.parquet'))[0].arrayBuffer();
  const rows = await parquetReadObjects({ file });
  expect(rows[0]).toMatchObject({ id: 0, fate: 'flying', fate_time: null, qw: null });
  expect(rows[16]).toMatchObject({
    id: 16,
    qw: 1,
    max_distance: whole.maxDistance[16],
    turns: whole.turns[16],
  });
  expect(JSON.parse(parquetMetadata(file).key_value_metadata[0].value)).toEqual(provenance);
});

test('PLY opens in three.js with its velocities and faces, and holds its edges and provenance', async () => {
  const bytes = await (await written('.ply'))[0].arrayBuffer();
  const loader = new PLYLoader();
  loader.setCustomPropertyNameMapping({ velocity: ['vx', 'vy', 'vz'] });
  const { attributes, index } = loader.parse(bytes);
  expect(Float32Array.from(attributes.position.array)).toEqual(Float32Array.from(whole.position));
  expect(Float32Array.from(attributes.velocity.array)).toEqual(Float32Array.from(whole.velocity));
  expect([...index.array]).toEqual([2, 5, 6, 2, 6, 3, 3, 6, 7, 3, 7, 4]);
  const [header] = Buffer.from(bytes).toString('latin1').split('end_header');
  expect(header).toContain('element edge 5\n');
  expect([...new Int32Array(bytes.slice(-40))]).toEqual([8, 9, 9, 10, 11, 12, 12, 13, 16, 15]);
  const comments = [...header.matchAll(/^comment halftwist (\S+)$/gm)].map(([, part]) => part);
  expect(JSON.parse(comments.join(''))).toEqual(provenance);
});

describe('VTK', () => {
  function arrayIn(text: string, section: string, name: string) {
    const pattern = new RegExp(`<${section}[ >][^]*?type="(\\w+)" Name="${name}"[^>]*>([^<]*)`);
    const [, type, base64] = pattern.exec(text);
    const { buffer } = Uint8Array.from(Buffer.from(base64, 'base64'));
    expect(new DataView(buffer).getBigUint64(0, true)).toBe(BigInt(buffer.byteLength - 8));
    return [...new globalThis[`${type.replace('UI', 'Ui')}Array`](buffer, 8)];
  }

  test('a VTP has the state, with ropes as lines and cloth as faces', async () => {
    const text = await (await written('.vtp'))[0].text();
    expect(text).toContain('NumberOfPoints="17" NumberOfVerts="5" NumberOfLines="3" NumberOfPolys="2"');
    expect(arrayIn(text, 'Points', 'position')).toEqual([...whole.position]);
    expect(arrayIn(text, 'PointData', 'velocity')).toEqual([...whole.velocity]);
    expect(arrayIn(text, 'PointData', 'fate_time')).toEqual([...whole.fateTime]);
    const cells = (section) =>
      ['connectivity', 'offsets'].map((name) => arrayIn(text, section, name).join(' '));
    expect(cells('Verts')).toEqual(['0 1 14 15 16', '1 2 3 4 5']);
    expect(cells('Lines')).toEqual(['8 9 10 11 12 13 16 15', '3 6 8']);
    expect(cells('Polys')).toEqual(['2 5 6 3 3 6 7 4', '4 8']);
    const codes = /Name="halftwist"[^>]*>([^<]*) 0</.exec(text)[1].split(' ');
    expect(JSON.parse(Buffer.from(codes).toString())).toEqual(provenance);
  });

  test("a PVD keeps times and names, and users' text stays text", () => {
    const entries = [{ time: 1 / 3, file: '<a> & "b"\n.vtp' }];
    const text = pvdText(entries, provenance);
    expect(pvdEntries(text)).toEqual(entries);
    expect(text).toContain('file="&#60;a&#62; &#38; &#34;b&#34;&#10;.vtp"');
    expect(JSON.parse(/<!-- halftwist ((?:(?!--)[^<>&])*) -->/.exec(text)[1])).toEqual(provenance);
  });
});

test('pictures take their provenance and stay whole', () => {
  const png = new PNG({ width: 1, height: 1 });
  png.data.set([1, 2, 3, 4]);
  const tagged = Buffer.concat(pngWithProvenance(PNG.sync.write(png), provenance));
  expect([...PNG.sync.read(tagged).data]).toEqual([1, 2, 3, 4]);
  const end = 41 + tagged.readUInt32BE(33);
  expect(JSON.parse(tagged.toString('latin1', 37, end).replace('tEXthalftwist\0', ''))).toEqual(provenance);
  expect(tagged.readUInt32BE(end)).toBe(crc32(tagged.subarray(37, end)));
  const [, json] = /^<svg><metadata>([^<>&]*)<\/metadata><\/svg>$/.exec(
    svgWithProvenance('<svg></svg>', provenance),
  );
  expect(JSON.parse(json)).toEqual(provenance);
});

test("the strip's mesh lies on the field's strip, and has one edge", () => {
  const {
    rowGroups,
    cells: [faces],
  } = stripTable(scene);
  const [
    {
      rows,
      attributes: [{ values }],
    },
  ] = rowGroups();
  const places = Array.from({ length: rows }, (_, row) => {
    const [x, y, z] = values.subarray(3 * row);
    return new StripCoordinates().locate(scene.forces.mobius, new Vec3(x, y, z), Math.atan2(y, x));
  });
  expect(Math.max(...places.map(({ height }) => Math.abs(height)))).toBeLessThan(1e-5);
  expect(Math.max(...places.map(({ distance }) => distance))).toBeCloseTo(5, 4);

  const border = new Set<string>();
  for (let side = 0; side < 4 * faces.count; side++) {
    const ends = [side, side + 1]
      .map((corner) => faces.rowAt(side >> 2, corner % 4))
      .sort((a, b) => a - b)
      .join();
    if (!border.delete(ends)) border.add(ends);
  }
  const reached = new Set(['0']);
  for (const row of reached)
    for (const ends of [...border].map((each) => each.split(',')))
      if (ends.includes(row)) reached.add(ends[0]).add(ends[1]);
  expect([border.size, reached.size]).toEqual([512, 512]);
});

test('ids are sorted and joined, and refused when there is no such particle', () => {
  expect(parseIds('9, 0,3-5,4,6', 10)).toEqual([
    { firstId: 0, count: 1 },
    { firstId: 3, count: 4 },
    { firstId: 9, count: 1 },
  ]);
  for (const text of ['10', '5-3', '', '1,,2', '-1', '1.5'])
    expect(() => parseIds(text, 10)).toThrow('ids below 10');
});
