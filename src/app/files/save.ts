import { messageOf } from '../../core/errors.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Session } from '../session.ts';
import type { Plan, Written } from './job.ts';
import { download, downloadSink, streamingSink, type Sink } from './sink.ts';

/** The longest that an export keeps the page from answering. */
const BREATH_MS = 60;

export interface Saving {
  /** The scene that was planned for. */
  scene: Scene;
  /** Of a comparison. */
  tile: number;
  fromStart: boolean;
  signal: AbortSignal;
  onProgress: (share: number) => void;
  onBytes: (bytes: number) => void;
}

export function describeBytes(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

async function fill(session: Session, plan: Plan, sink: Sink, saving: Saving): Promise<Written> {
  const { signal, onProgress, onBytes } = saving;
  let [bytes, breathedAt] = [0, performance.now()];
  async function breathe(): Promise<void> {
    if (performance.now() - breathedAt > BREATH_MS) {
      await new Promise((resolve) => setTimeout(resolve));
      breathedAt = performance.now();
    }
    signal.throwIfAborted();
  }
  const write: Sink['write'] = async (chunk, position) => {
    await breathe();
    await sink.write(chunk, position);
    onBytes((bytes = Math.max(bytes, (position ?? bytes) + chunk.length)));
  };
  let written!: Written;
  await session.lend(async (loan) => {
    signal.throwIfAborted();
    if (session.scene !== saving.scene) throw new Error('The scene changed before the export began.');
    if (saving.fromStart) loan.simulation.reset();
    written = await plan.run({ ...loan, name: sink.name, signal, onProgress, write, breathe });
  }, saving.tile);
  return { ...written, summary: `${written.summary}; ${describeBytes(bytes)}` };
}

/** Returns what to tell the user. A file appears only if it is whole. */
export async function save(session: Session, plan: Plan, saving: Saving): Promise<string> {
  const sink = plan.large ? await streamingSink(plan.name) : downloadSink(plan.name);
  let written: Written;
  try {
    written = await fill(session, plan, sink, saving);
    saving.signal.throwIfAborted();
    await sink.commit();
  } catch (error) {
    await sink.discard().catch(() => undefined);
    throw saving.signal.aborted ? error : new Error(`Nothing was saved. ${messageOf(error)}`);
  }
  const { summary, sidecars = [] } = written;
  for (const sidecar of sidecars) await download(sidecar);
  const beside = sidecars.map(({ name }) => ` Its scene and origin are in the download ${name}.`);
  return `Saved ${sink.name}: ${summary}.${beside.join('')}`;
}
