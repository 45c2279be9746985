import { createStore, get, promisifyRequest, update, type UseStore } from 'idb-keyval';
import * as z from 'zod';
import { messageOf } from '../../core/errors.ts';

/** The key of the list of all other keys and their sizes in bytes, from the most recently used. */
const INDEX_KEY = 'index';
const indexSchema = z.array(z.tuple([z.string(), z.number()])).catch([]);

/** Why the browser did not store something, as the end of a sentence. */
export function describeStorageFault(error: unknown): string {
  const name = (error as Error | null)?.name;
  if (name === 'QuotaExceededError') return "the browser's storage is full";
  return name === 'RangeError' ? messageOf(error) : "the browser's storage is blocked";
}

/** An IndexedDB database that drops its least recently used entries to stay within its limits. */
export class BoundedStore {
  private readonly store: UseStore;
  private readonly limits: { entries: number; bytes: number };

  constructor(name: string, limits: { entries: number; bytes: number }) {
    this.store = createStore(name, 'entries');
    this.limits = limits;
  }

  async get(key: string): Promise<unknown> {
    const value = await get<unknown>(key, this.store);
    const moveToFront = (index: unknown): unknown =>
      indexSchema.parse(index).toSorted(([one], [other]) => Number(other === key) - Number(one === key));
    // A full disk must not keep an entry from being read.
    await update(INDEX_KEY, moveToFront, this.store).catch(() => undefined);
    return value;
  }

  /** One transaction writes the entry, the index and the deletions, so a failure or a second tab loses nothing. */
  async set(key: string, value: unknown, bytes: number): Promise<void> {
    const { limits } = this;
    if (bytes > limits.bytes) throw new RangeError(`it is over ${limits.bytes / 1e6} MB`);
    await this.store('readwrite', async (entries) => {
      const others = indexSchema
        .parse(await promisifyRequest(entries.get(INDEX_KEY)))
        .filter(([other]) => other !== key);
      const index: typeof others = [[key, bytes]];
      let total = bytes;
      for (const [other, size] of others) {
        total += size;
        if (index.length < limits.entries && total <= limits.bytes) index.push([other, size]);
        else entries.delete(other);
      }
      entries.put(value, key);
      entries.put(index, INDEX_KEY);
      await promisifyRequest(entries.transaction);
    });
  }
}
