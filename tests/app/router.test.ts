import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Router } from '../../src/app/router.ts';
import { decodeShareCode } from '../../src/io/share-link.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';

// The notices need a page.
vi.mock('../../src/app/ui/notices.ts', () => ({ notify: () => {} }));

const scene = builtInScene('edge-jumps');
const routerOf = () =>
  new Router(Object.assign(new EventTarget(), { scene, isCountUserSet: true, settled: async () => {} }));

beforeEach(() => {
  vi.stubGlobal('location', new URL('https://example.org/#orbits'));
  vi.stubGlobal('history', { replaceState: (_, __, link) => (location.hash = link) });
});
afterEach(() => vi.unstubAllGlobals());

test('saving writes the running scene into the address', async () => {
  expect(await routerOf().save()).toBe(location.href);
  expect(await decodeShareCode(location.hash.slice(1))).toEqual(scene);
});

test('an address that the user enters during a save stays', async () => {
  const saving = routerOf().save();
  location.hash = '#rope';
  expect(await decodeShareCode(new URL(await saving).hash.slice(1))).toEqual(scene);
  expect(location.hash).toBe('#rope');
});
