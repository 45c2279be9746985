import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { historyFigure } from '../../src/figures/history-figure.ts';
import { sweepFigure } from '../../src/figures/sweep-figure.ts';
import { exportFiles } from '../../src/io/export.ts';
import { historyCsv, historyDocument } from '../../src/io/history-file.ts';
import { mapCsv, mapJson, mapSummary } from '../../src/io/map-file.ts';
import { pngWithProvenance, provenanceOf, svgWithProvenance } from '../../src/io/provenance.ts';
import { decodeLinkJson, decodeShareCode, encodeShareCode } from '../../src/io/share-link.ts';
import { joinScene, packLists, splitScene } from '../../src/io/stored-scene.ts';
import { readStudyFiles } from '../../src/io/study/files.ts';
import { decodeStudies, encodeStudies } from '../../src/io/study/link.ts';
import { fromStoredResult } from '../../src/io/study/results.ts';
import { sweepCsv, sweepDocument } from '../../src/io/sweep-file.ts';
import { sectionTable } from '../../src/io/write/section.ts';
import { historyOf } from '../../src/lab/history.ts';
import { runMap } from '../../src/lab/map/map.ts';
import { planMap } from '../../src/lab/map/plan.ts';
import { solutionOf } from '../../src/lab/sweep/solve.ts';
import { planSweep, sweep, sweepWarnings } from '../../src/lab/sweep/sweep.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount, withSettings } from '../../src/scene/edit.ts';
import { parseScene } from '../../src/scene/parse.ts';

const source = { backend: 'cpu', adapter: 'CPU, f64' };
const scene = withSettings(withCount(builtInScene('edge-jumps'), 12), [
  'duration=4',
  'fates.events=[{"name": "high up", "when": "z > 14", "fate": "escaped"}]',
]);
const GM = 'forces.mobius.gm';
const json = JSON.stringify;
const fixture = (name: string) => readFileSync(`tests/fixtures/v1-studies/${name}`, 'utf8');
const open = (files: Record<string, string | BlobPart[]>, current = scene) =>
  readStudyFiles(
    Object.entries(files).map(([name, parts]) => new File([parts].flat(), name)),
    current,
  );

async function swept(second?) {
  const [plan, rows] = [planSweep(scene, GM, [150, 60, 100], false, second), []];
  for await (const row of sweep(cpuBackend, plan)) rows.push(row);
  return { ...source, plan, rows };
}
const provenanceOfJob = ({ plan: { scene: own, ...job } }) => provenanceOf(source, own, job);

const line = await swept();
const plan = planMap(scene, { path: 'azimuthDeg', from: 0, to: 720 }, { path: GM, from: 50, to: 150 }, 3);
const map = { ...source, plan, outcomes: await runMap(cpuBackend, plan) };
const history = await historyOf(cpuBackend, scene);

describe('a file', () => {
  test.each([
    ['one number', async () => line],
    ['two numbers', () => swept({ path: 'bodies.0.jumpSpeed', values: [4, 7] })],
  ])('of a sweep of %s gives back its figure and its files', async (_, run) => {
    const result = await run();
    const meta = json(await provenanceOfJob(result));
    // A file has no intervals for its quantiles, which only the tooltips of a heat map show.
    const figureOf = (view) => sweepFigure(view).replaceAll(/<title>.*?<\/title>/g, '');
    for (const files of [
      { 'a.json': json(sweepDocument(result)) },
      { 'a.csv': sweepCsv(result), 'b.json': meta },
    ]) {
      const opened = await open(files);
      expect(opened).toMatchObject({
        kind: 'sweep',
        scene,
        settings: { path: GM, values: [150, 60, 100], launches: 12 },
      });
      const again = { ...opened.result, plan: result.plan };
      expect([figureOf(again), sweepCsv(again), json(sweepDocument(again))]).toEqual([
        figureOf(result),
        sweepCsv(result),
        json(sweepDocument(result)),
      ]);
    }
  });

  test("keeps a sweep's doubts, its solution and the rows of its bisection", async () => {
    const document = JSON.parse(json(sweepDocument(line)));
    document.rows[1].exits.jump.roundingSensitive = ['landed'];
    const solution = solutionOf(line.rows, { lostAtMost: 0.5, flyingIsLost: false }, scene);
    const { settings, result } = await open({ 'a.json': json({ ...document, values: [60, 150], solution }) });
    expect([settings.target, result.solution]).toEqual([{ lostAtMost: 0.5, flyingIsLost: false }, solution]);
    expect(result.rows.map(({ value }) => value)).toEqual([60, 150, 100]);
    expect(sweepFigure({ ...line, ...result })).toContain(
      'At 60, rounding decides the landed fraction (jump)',
    );
    expect(sweepWarnings(line.plan, result.rows).map(({ kind }) => kind)).toContain('roundingSensitive');
  });

  test('of a map or a history gives back its results', async () => {
    const meta = json(await provenanceOfJob(map));
    for (const files of [{ 'a.json': [...mapJson(map)] }, { 'a.csv': [...mapCsv(map)], 'b.json': meta }]) {
      const { result, settings } = await open(files);
      expect([[...mapCsv({ ...result, plan })], settings]).toEqual([
        [...mapCsv(map)],
        { x: plan.x, y: plan.y, size: 3 },
      ]);
    }
    for (const files of [
      { 'a.json': json(historyDocument(source, history)) },
      { 'a.csv': historyCsv(history), 'b.json': json(await provenanceOf(source, scene)) },
    ])
      expect((await open(files)).result.rows).toEqual(history.rows);
  });

  test('that a spreadsheet has saved again gives the same results', async () => {
    const resaved = (csv: string) =>
      `\uFEFF${csv.replace(/^.*/, (headings) => headings.toUpperCase()).replaceAll(/^(.+)$/gm, (row) => `"note";"${row.split(',').toReversed().join('";"')}"\r`)}`;
    for (const [result, csv] of [
      [line, sweepCsv(line)],
      [map, [...mapCsv(map)].join('')],
    ]) {
      const meta = json(await provenanceOfJob(result));
      expect(await open({ 'a.csv': resaved(csv), 'b.json': meta })).toEqual(
        await open({ 'a.csv': csv, 'b.json': meta }),
      );
    }
  });

  test('without the numbers gives the scene and the settings', async () => {
    const png = new Uint8Array(PNG.sync.write(new PNG({ width: 1, height: 1 })));
    const section = await provenanceOf(source, scene, { time: 3, section: 'x' });
    const parquet = [];
    for await (const chunk of exportFiles('a.parquet', sectionTable([new Float64Array(9)], 1, 64), section)[0]
      .chunks)
      parquet.push(chunk);
    for (const [files, expected] of [
      [
        { 'a.svg': svgWithProvenance(sweepFigure(line), await provenanceOfJob(line)) },
        { kind: 'sweep', scene },
      ],
      [
        { 'a.svg': svgWithProvenance(historyFigure(history), await provenanceOf(source, scene)) },
        { kind: 'history' },
      ],
      [
        { 'a.png': pngWithProvenance(png, await provenanceOfJob(map)) },
        { kind: 'map', settings: { size: 3 } },
      ],
      [{ 'a.json': json(mapSummary(map)) }, { kind: 'map', scene: { bodies: [{ count: 1 }] } }],
      [{ 'a.parquet': parquet }, { kind: 'section', settings: { seconds: 3, launches: 12 } }],
      [{ 'a.npy': '', 'a.npy.meta.json': json(section) }, { kind: 'section' }],
      [
        { 'a.png': pngWithProvenance(png, await provenanceOf(source, scene, { steps: 1 })) },
        { kind: 'scene', scene },
      ],
    ]) {
      const opened = await open(files);
      expect([opened, opened.result]).toMatchObject([expected, undefined]);
    }
  });

  test('that is a scene or a table of starts is left to its own reader', async () => {
    for (const files of [
      { 'a.json': json(scene) },
      { 'a.csv': 'time,x,y,z\n0,1,2,3\n' },
      { 'a.parquet': 'PAR1' },
    ])
      expect(await open(files)).toBeUndefined();
  });

  test('that cannot be opened says what can', async () => {
    const [text, meta] = [json(sweepDocument(line)), json(await provenanceOfJob(line))];
    const shifted = { ...map, plan: { ...plan, x: { ...plan.x, to: 360 } } };
    for (const [files, message] of [
      [{ 'a.csv': sweepCsv(line) }, /^a\.csv: .*a\.csv\.meta\.json\. Open the two files together/],
      [{ 'a.json': text.slice(0, -9) }, /^a\.json: .*cut short/],
      [{ 'a.json': text.replace('"version":1', '"version":2') }, /newer Halftwist/],
      [{ 'a.json': text.replace('"count":12,"fates"', '"count":13,"fates"') }, /at 150 do not add up/],
      [{ 'a.csv': sweepCsv(line).replace('\n60,', '\n61,'), 'b.json': meta }, /no row for the value 60/],
      [{ 'a.csv': [...mapCsv(shifted)], 'b.json': json(await provenanceOfJob(map)) }, /another map/],
      [{ 'a.csv': sweepCsv(line).replace('turns_median', 'x'), 'b.json': meta }, /no column "turns_median"/],
      [{ 'a.csv': historyCsv(history), 'b.json': meta }, /the files of one study/],
      [{ 'a.svg': '<svg><script>alert(1)</script></svg>' }, /a picture without its scene/],
      [
        { 'a.json': json({ ...source, rows: [{ settings: 'dt=1' }, { settings: 'dt=2' }] }) },
        /Compare tab: dt=1 \| dt=2/,
      ],
      [{ 'a.json': json({ ...source, rechecks: [] }) }, /Can I trust it/],
    ])
      await expect(open(files)).rejects.toThrow(message);
  });

  test('whose provenance has only the hash of a table takes the table from the open scene', async () => {
    const positions = Array.from({ length: 10_001 }, (_, row) => [row, 0, 0]);
    const large = parseScene({ version: 1, bodies: [{ type: 'points', positions }] });
    const files = { 'a.json': json(await provenanceOf(source, large)) };
    await expect(open(files)).rejects.toThrow('Open that table or its scene first');
    expect((await open(files, large)).scene).toEqual(large);
  });
});

describe("a link's studies", () => {
  const settings = { launches: 5 };

  test('keep their own scenes, whatever has been edited since', async () => {
    const edited = withSettings(scene, [
      'forces.drag.linear=0.1',
      'fates.events=null',
      `${GM}=80`,
      'bodies.0.exits=jump',
    ]);
    const studies = { tab: 'map', history: { scene, settings } };
    expect(await decodeStudies(edited, await encodeStudies(edited, studies))).toEqual(studies);
  });

  test.each([
    [async () => (await encodeStudies(scene, { history: { scene, settings } })).slice(0, -4), /cut short/],
    [async () => 'v2.abc', /newer/],
    [() => encodeShareCode({ map: { size: 1e9 } }), /damaged, at map\./],
    [() => encodeShareCode({ history: { launches: 5, changes: [[['dt'], -1]] } }), /dt: found -1/],
  ])('are refused when damaged (%#)', async (code, message) => {
    await expect(decodeStudies(scene, await code())).rejects.toThrow(message);
  });
});

test('a large scene is split into its long lists and a short rest, and joined again', () => {
  const rows = Array.from({ length: 2000 }, (_, row) => row);
  const body = {
    type: 'points',
    positions: rows.map((row) => [row / 3, 0, 1]),
    mass: rows.map((row) => row + 0.1),
    links: [{ pairs: rows.slice(1).map((row) => [row - 1, row]) }],
  };
  const large = parseScene({ version: 1, bodies: [body] });
  const { rest, lists } = splitScene(large);
  expect(json(rest).length).toBeLessThan(1000);
  expect(joinScene(rest, packLists(lists))).toEqual(large);
  expect(() => joinScene(rest, packLists(lists.slice(1)))).toThrow('damaged');
});

test('the stored forms of format 1 open', async () => {
  const fragment = fixture('link.txt').trim();
  const studies = await decodeStudies(
    await decodeShareCode(fragment),
    new URLSearchParams(fragment).get('study'),
  );
  expect(studies).toMatchObject({
    tab: 'map',
    sweep: {
      scene: { duration: 4 },
      settings: { values: [60, 100], launches: 8, target: { lostAtMost: 0.25 } },
    },
    map: { scene: { duration: 5 }, settings: { size: 2, x: { from: 90 }, unzoomed: { x: { from: 0 } } } },
    section: { settings: { formulas: ['z', 'x', 'vx'], seconds: 3, zoom: [{ from: -1 }, { to: 2 }] } },
    history: { settings: { launches: 8 } },
  });

  const { code, scene: entry, result } = JSON.parse(fixture('storage.json'));
  const lists = entry.lists.map(({ width, numbers }) => ({ width, numbers: Float64Array.from(numbers) }));
  const stored = joinScene(await decodeLinkJson(code.replace(/^stored\.\w+\./, '')), { ...entry, lists });
  expect(stored.bodies[0]).toMatchObject({
    positions: [
      [1, 2, 3],
      [4, 5, 6],
    ],
    mass: [7, 8],
  });
  expect(fromStoredResult('history', result).rows).toEqual(result.result.rows);
  expect(fromStoredResult('history', { ...result, version: 2 })).toBeUndefined();

  const opened = await open({ 'map.json': fixture('map.json') });
  expect([
    opened.scene.bodies[0].count,
    opened.settings.colouring,
    opened.result.outcomes.fate.length,
  ]).toEqual([8, 'time', 4]);
});
