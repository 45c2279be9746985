import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { encodeShareCode } from '../../src/io/share-link.ts';
import { encodeStudies } from '../../src/io/study/link.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { filesOf } from '../support/downloads.ts';
import { startApp, POLLING } from '../support/page.ts';
import { colourFractions } from '../support/picture.ts';

const pages = { GPU: await startApp({ webgpu: true }), CPU: await startApp({ webgpu: false }) };
/** Each of these tests has a browser context, and so a storage, of its own. */
const OWN = { reducedMotion: 'reduce', viewport: { width: 1100, height: 800 }, locale: 'en' };

/** Particles leave the origin at v, which is from 1 to 3 m/s, and end at x = 4 if the wind a lets them. */
const race = parseScene({
  version: 1,
  name: 'Race',
  dt: 0.1,
  duration: 2,
  forces: { custom: { acceleration: ['a', '0', '0'], parameters: { a: 0.5 } } },
  bodies: [
    {
      type: 'formula',
      count: 50,
      position: ['u', 0, 0],
      velocity: ['v', 0, 0],
      parameters: { u: 0, v: 2 },
      uniformSpread: { u: 0.5, v: 1 },
    },
  ],
  fates: { events: [{ name: 'finish', when: 'x > 4', fate: 'escaped' }] },
  view: { controls: ['forces.custom.parameters.a', 'duration'] },
});
const A = 'forces.custom.parameters.a';
const STUDIES = {
  sweep: { scene: race, settings: { path: A, values: [-2, 0, 2], launches: 40 } },
  map: {
    scene: race,
    settings: {
      x: { path: 'bodies.0.parameters.u', from: -1, to: 2 },
      y: { path: 'bodies.0.parameters.v', from: 0, to: 4 },
      size: 16,
    },
  },
  section: { scene: race, settings: { formulas: ['x - 1', 't', 'vx'], launches: 7, seconds: 1.5 } },
  history: { scene: race, settings: { launches: 30 } },
};
const DONE = { sweep: /^(3 values|Solved)/, map: /^Click a pixel/, section: /^Followed/, history: /energy/ };
const TAB_NAMES = { map: 'Fate map', section: 'Section', history: 'History', sweep: 'Sweep' };

async function openStudies(open, tab: string, options = {}) {
  const app = await open(
    `${await encodeShareCode(race)}&study=${await encodeStudies(race, { ...STUDIES, tab })}&later=1`,
    {
      ...OWN,
      ...options,
    },
  );
  const until = (id: string, pattern: RegExp) => expect.poll(() => app.text(id), POLLING).toMatch(pattern);
  return {
    ...app,
    ...filesOf(app),
    until,
    value: (id: string) => app.page.locator(`#${id}`).inputValue(),
    edit: async (name: string, value: string) => {
      await app.click('Parameters');
      await app.type(name, value);
      await app.click('Parameters');
    },
    /** From now on the laboratory's worker answers nothing, so whatever is shown was not computed. */
    reloadWithoutWorker: async () => {
      await app.page.route(/\/worker-(?!client)[^/]*\.js$/, (route) =>
        route.fulfill({ contentType: 'text/javascript', body: '' }),
      );
      await app.page.reload();
    },
    visit: async (kind: string) => {
      await app.page
        .locator('#laboratory')
        .getByRole('button', { name: TAB_NAMES[kind], exact: true })
        .click();
      await until(`${kind}-status`, DONE[kind]);
    },
  };
}

describe.each(Object.entries(pages))('on the %s', (_kind, open) => {
  test("a link's studies run, go out of date with an edit, and are all there after a reload", async () => {
    const { page, click, text, until, value, visit, edit, reloadWithoutWorker } = await openStudies(
      open,
      'sweep',
    );
    await until('sweep-status', DONE.sweep);
    expect(await text('sweep-settings')).toMatch(
      /^40 launches at each of 3 values of a from -2 to 2, on .*\nRace: Duration 2 s/,
    );
    await page.locator('#solve-percent').fill('50');
    await page.locator('#solve-flying').uncheck();
    await click('Solve');
    await until('sweep-status', /^Solved/);
    for (const kind of ['map', 'section', 'history']) await visit(kind);

    await edit('Duration', '3');
    await until('history-changes', /^Out of date\. Duration was 2 s and is now 3 s\.$/);
    // A section has a duration of its own.
    const changes = () => Promise.all(Object.keys(STUDIES).map((kind) => text(`${kind}-changes`)));
    expect((await changes()).map(Boolean)).toEqual([true, true, false, true]);
    expect(await text('sweep-status')).toBe('');

    const shown = async () => {
      const all = [];
      for (const [kind, name] of Object.entries(TAB_NAMES)) {
        await page.locator('#laboratory').getByRole('button', { name, exact: true }).click();
        await page.locator(`#${kind}-csv`).waitFor();
        await page.locator(`#${kind}-cancel`).waitFor({ state: 'hidden' });
        all.push(await page.locator(`#${kind}-section`).innerText());
      }
      return all;
    };
    const before = await shown();
    await click('Copy link');
    await page.locator('#notices .link').waitFor();
    await reloadWithoutWorker();
    expect(await shown()).toEqual(before);
    expect(await Promise.all(['solve-percent', 'map-y-to', 'section-orbits'].map(value))).toEqual([
      '50',
      '4',
      '7',
    ]);
  });
});

test("a zoom keeps the map's own scene, Zoom out gives the user's range, and Update takes the edit", async () => {
  const { page, click, text, until, value, edit } = await openStudies(pages.CPU, 'map');
  await until('map-status', DONE.map);
  const first = await text('map-summary');
  await edit('Duration', '1');
  for (const range of [/u from -0.25 to 1.25/, /u from 0.125 to 0.875/]) {
    await page.locator('#map-area').press('+');
    await until('map-settings', range);
  }
  expect(await text('map-settings')).toContain('Duration 2 s');
  await click('Zoom out');
  await until('map-settings', /u from -1 to 2 and v from 0 to 4/);
  expect([await value('map-x-to'), await text('map-summary')]).toEqual(['2', first]);
  await click('Update');
  await until('map-settings', /Duration 1 s/);
  expect([await text('map-changes'), (await text('map-summary')) === first]).toEqual(['', false]);

  await click('Compare');
  expect(await Promise.all([0, 1, 2, 3].map((index) => value(`compare-${index}`)))).toEqual(
    [0.4, 0.5, 0.6, 0.7].map((each) => `a = ${each}`),
  );
});

test('a click on a sweep keeps a typed count, and loads a swept one', async () => {
  const { page, click, text, until, edit, sharedScene } = await openStudies(pages.CPU, 'sweep');
  await edit('Particles', '77');
  await until('sweep-status', DONE.sweep);
  await page.locator('[data-value="2"]').click();
  await until('sweep-status', /^a = 2 is in the live view/);
  const { forces, bodies } = await sharedScene();
  expect([forces.custom.parameters.a, bodies[0].count, await text('sweep-changes')]).toEqual([2, 77, '']);

  await page.locator('#sweep-path').selectOption('bodies.0.count');
  await page.locator('#sweep-path-from').fill('10');
  await page.locator('#sweep-path-to').fill('30');
  await click('Run');
  await page.locator('[data-value="30"]').click();
  await until('flying', /^30$/);
  expect((await sharedScene()).bodies[0].count).toBe(30);
});

test('what each tab saves opens again, and so do the files of the command line', async () => {
  const app = await openStudies(pages.CPU, 'sweep', { viewport: { width: 390, height: 800 } });
  const { page, click, text, until, visit, read, drop } = app;
  const saved = {};
  await until('sweep-status', DONE.sweep);
  await page.locator('#solve-percent').fill('100');
  await click('Solve');
  await until('sweep-status', /^Solved/);
  await click('Can I trust it?');
  await until('sweep-status', /^Checked/);
  for (const name of ['sweep.json', 'map.png', 'map.json', 'section.png', 'history.svg']) {
    const [kind, extension] = name.split('.');
    if (kind !== 'sweep') await visit(kind);
    await page.locator(`#${kind}-${extension}`).click();
    saved[name] = { bytes: await read(name), shown: await page.locator(`#${kind}-section`).textContent() };
  }
  expect(JSON.parse(saved['sweep.json'].bytes)).toMatchObject({
    solution: { lostAtMost: 1, ranges: [{ from: -2, to: 2 }] },
    trust: [{ value: -2 }, { value: 0 }, { value: 2 }],
  });
  expect(colourFractions(PNG.sync.read(saved['map.png'].bytes)).blue).toBeGreaterThan(0.1);

  const shard = (index: number) => readFileSync(`tests/fixtures/v1-shards/sweep-${index}.json`);
  for (const [name, { bytes, shown }] of Object.entries(saved)) {
    await drop('0.json', shard(0), { '1.json': shard(1) });
    await until('sweep-status', /^2 values/);
    await drop(name, bytes);
    await expect
      .poll(() => page.locator(`#${name.split('.')[0]}-section`).textContent(), POLLING)
      .toContain(/\d[^\n]*\nRace: .*Seed 1\./.exec(shown.replace(/^[^]*Update/, ''))[0]);
    expect(await text('scene-name')).toBe('Race');
  }

  await drop('0.json', shard(0));
  await until('notices', /no file for shard 1\/2.*together/);
  const isOnTop = (element: Element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
  };
  for (const selector of ['#notices .problem', '#pause', '#reset'])
    expect([selector, await page.locator(selector).evaluate(isOnTop)]).toEqual([selector, true]);
});

const MANY = `x,y,z\n${'3,0,9\n'.repeat(10_000)}1.25,2,3\n`;

test("a large table survives a reload, and its URL says elsewhere that it stayed in the sender's browser", async () => {
  const app = await pages.CPU(race, OWN);
  const { page, text, click } = app;
  const { drop, save } = filesOf(app);
  await drop('many.csv', MANY);
  await expect.poll(() => text('notices'), POLLING).toContain('kept in this browser only');
  await click('Copy link');
  await expect.poll(() => text('notices'), POLLING).toContain('Save the scene under Files');
  const before = JSON.parse(await save('Scene'));
  await page.reload();
  await expect.poll(() => text('flying'), POLLING).toBe('10,001');
  expect(JSON.parse(await save('Scene'))).toEqual(before);

  const other = await pages.CPU(new URL(page.url()).hash.slice(1), OWN);
  expect(await other.text('notices')).toContain("it stayed in the sender's browser");

  // Once the first table is said to fill the store, a second one takes its place.
  const storedKeys = (bytes?: number) =>
    new Promise((resolve) => {
      indexedDB.open('halftwist-scenes').onsuccess = ({ target }) => {
        const entries = target.result.transaction('entries', 'readwrite').objectStore('entries');
        entries.getAllKeys().onsuccess = ({ target: { result } }) => {
          const keys = result.filter((key) => key !== 'index');
          if (bytes) entries.put([[keys[0], bytes]], 'index');
          resolve(keys);
        };
      };
    });
  const keyInUrl = () => /#stored\.(\w+)/.exec(page.url())?.[1];
  const first = keyInUrl();
  expect(await page.evaluate(storedKeys, 600e6)).toEqual([first]);
  await drop('more.csv', `${MANY}4,5,6\n`);
  await expect.poll(() => keyInUrl() ?? first, POLLING).not.toBe(first);
  expect(await page.evaluate(storedKeys)).toEqual([keyInUrl()]);
});

test('a full storage is reported for a result and for a table', async () => {
  const beforeLoad = () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('', 'QuotaExceededError');
    };
  };
  const { text, until, drop } = await openStudies(pages.CPU, 'history', { beforeLoad });
  await until('history-storage', /^A reload will run this again, since the browser's storage is full/);
  expect(await text('history-plot')).toContain('Race: 30 flights');
  await drop('many.csv', MANY);
  await until('notices', /A reload will lose this scene.*storage is full/);
});
