// Keeps a scene that is too large for a link. Its code is `stored.KEY.REST`: the key of its long lists, and the rest as a
// share code. So a move of the camera changes only the URL.
import { sum } from 'd3-array';
import { InputError } from '../../core/errors.ts';
import { decodeLinkJson, encodeShareCode, STORED_PREFIX } from '../../io/share-link.ts';
import { joinScene, packLists, splitScene, type LongList } from '../../io/stored-scene.ts';
import { isListed, listedLinkCount } from '../../scene/bodies/index.ts';
import { firstDifference } from '../../scene/difference.ts';
import type { Scene } from '../../scene/schema.ts';
import { notify } from '../ui/notices.ts';
import { BoundedStore, describeStorageFault } from './bounded-store.ts';

/** The largest table, of five million rows, takes 280 MB. */
const store = new BoundedStore('halftwist-scenes', { entries: 20, bytes: 600e6 });

const KEPT_NOTICE =
  'This scene is too large for a link, so it is kept in this browser only. To share it, save the scene under Files.';

/** The most listed particles and links in a share link. More would exceed the browsers' limits on a URL's length. */
const MAX_LISTED = 10_000;

function listedCount({ bodies }: Scene): number {
  return bodies.reduce(
    (sum, body) => sum + (isListed(body) ? body.positions.length : 0) + listedLinkCount(body),
    0,
  );
}

let latest: { lists: LongList[]; key: string; notice: Promise<string> } | undefined;

function lossNotice(fault: string): string {
  return `A reload will lose this scene: it is too large for a link, and ${fault}. Save the scene under Files.`;
}

function storeLists(key: string, lists: LongList[]): Promise<string> {
  const packed = packLists(lists);
  const bytes = sum(packed.lists, ({ numbers }) => numbers.byteLength);
  return store.set(key, packed, bytes).then(
    () => KEPT_NOTICE,
    (error: unknown) => lossNotice(describeStorageFault(error)),
  );
}

/** Returns the scene's code. For each new table, a notice says whether it was stored. */
async function storeScene(scene: Scene): Promise<string> {
  const { rest, lists } = splitScene(scene);
  const isNewTable = !latest || lists.some((list, index) => list !== latest!.lists[index]);
  if (!latest || firstDifference(latest.lists, lists, []) !== undefined) {
    const key = crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36);
    latest = { lists, key, notice: storeLists(key, lists) };
  }
  const { key, notice } = Object.assign(latest, { lists });
  const message = await notice;
  if (isNewTable) notify(message === KEPT_NOTICE ? 'count' : 'storage', message);
  const code = await encodeShareCode(rest as object).catch((error: unknown) => {
    notify('storage', lossNotice('it has too many bodies to be stored'));
    throw error;
  });
  return `${STORED_PREFIX}${key}.${code}`;
}

/** The scene's share code, or if it is too large for one, its code in this browser. */
export async function encodeOrStore(scene: Scene): Promise<string> {
  return listedCount(scene) > MAX_LISTED
    ? storeScene(scene)
    : encodeShareCode(scene).catch(() => storeScene(scene));
}

export async function loadScene(code: string): Promise<Scene> {
  const [, key = '', ...rest] = code.split('.');
  const packed = await store.get(key).catch(() => undefined);
  if (packed === undefined)
    throw new InputError(
      "This scene was too large for a link, so it stayed in the sender's browser. Ask them to save it under Files and send you the file. If it is your own, this browser no longer has it: open its file again.",
    );
  const scene = joinScene(await decodeLinkJson(rest.join('.')), packed);
  latest = { lists: splitScene(scene).lists, key, notice: Promise.resolve(KEPT_NOTICE) };
  return scene;
}
