import { readBlocks } from './blocks.ts';
import { columnsFor } from './columns.ts';
import type { Simulation } from './simulation.ts';
import type { Snapshot } from './snapshot.ts';

const HASH_BYTES = 8;

function digest(data: BufferSource): Promise<ArrayBuffer> {
  return crypto.subtle.digest('SHA-256', data);
}

/** A SHA-256 chain over the blocks that `readBlocks` yields. */
class StateHash {
  private chain = new Uint8Array(32);

  async add(block: Snapshot): Promise<void> {
    const columns = columnsFor('hash').flatMap(({ name }) => block[name] ?? []);
    const digests = await Promise.all(columns.map(digest));
    const joined = Uint8Array.from([this.chain, ...digests].flatMap((part) => [...new Uint8Array(part)]));
    this.chain = new Uint8Array(await digest(joined));
  }

  toString(): string {
    return Array.from(this.chain.subarray(0, HASH_BYTES), (byte) => byte.toString(16).padStart(2, '0')).join(
      '',
    );
  }
}

export async function stateHash(simulation: Simulation): Promise<string> {
  const hash = new StateHash();
  for await (const block of readBlocks(simulation)) await hash.add(block);
  return hash.toString();
}
