import { version } from '../../package.json';
import type { Backend } from '../simulation/backend.ts';
import type { Checkpoint } from './checkpoint.ts';

/** Says why a run may not resume bit for bit on this backend, in a clause. It is undefined if the run will. */
export function describeOtherOrigin({ release, adapter }: Checkpoint, backend: Backend): string | undefined {
  if (release === version && adapter === backend.adapter) return undefined;
  return `from Halftwist ${release} on ${adapter}, and this is ${version} on ${backend.adapter}, so the run may differ from an uninterrupted one`;
}
