import { messageOf } from '../../core/errors.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Session } from '../session.ts';
import type { ExportContext } from './context.ts';
import { copyState } from './copy.ts';
import type { ExportPlan, ExportResult } from './job.ts';
import { download, downloadSink, streamingSink, type Sink } from './sink.ts';

/** The longest that an export blocks the main thread before it yields. */
const YIELD_INTERVAL_MS = 60;

export interface SaveOptions {
  /** The scene for which the export was planned. */
  scene: Scene;
  /** The tile to export, if the scene is a comparison. */
  tile: number;
  fromStart: boolean;
  signal: AbortSignal;
  onProgress: (fraction: number) => void;
  onBytes: (bytes: number) => void;
}

export function describeBytes(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

async function runOnCopy(
  original: ExportContext,
  fromStart: boolean,
  run: (copy: ExportContext) => Promise<ExportResult>,
): Promise<ExportResult> {
  const copy = await original.createTwin().catch((error: unknown) => {
    throw new Error(`This export runs a second copy of the scene, which did not start. ${messageOf(error)}`);
  });
  try {
    if (!fromStart) await copyState(original.simulation, copy.simulation, original.backend.kind);
    return await run(copy);
  } finally {
    copy.simulation.dispose();
  }
}

async function writeToSink(
  session: Session,
  plan: ExportPlan,
  sink: Sink,
  saveOptions: SaveOptions,
): Promise<ExportResult> {
  const { signal, onProgress, onBytes } = saveOptions;
  let [bytes, yieldedAt] = [0, performance.now()];
  async function yieldToUi(): Promise<void> {
    if (performance.now() - yieldedAt > YIELD_INTERVAL_MS) {
      await new Promise((resolve) => setTimeout(resolve));
      yieldedAt = performance.now();
    }
    signal.throwIfAborted();
  }
  const write: Sink['write'] = async (chunk, position) => {
    await yieldToUi();
    await sink.write(chunk, position);
    onBytes((bytes = Math.max(bytes, (position ?? bytes) + chunk.length)));
  };
  let result!: ExportResult;
  await session.withExportContext(async (context) => {
    signal.throwIfAborted();
    if (session.scene !== saveOptions.scene) throw new Error('The scene changed before the export began.');
    const run = (own: ExportContext): Promise<ExportResult> =>
      plan.run({ ...own, name: sink.name, signal, onProgress, write, yieldToUi });
    result = await (plan.takesSteps ? runOnCopy(context, saveOptions.fromStart, run) : run(context));
  }, saveOptions.tile);
  return { ...result, summary: `${result.summary}; ${describeBytes(bytes)}` };
}

/** Runs an export and returns the message for the user. The file appears only once it is complete. */
export async function save(session: Session, plan: ExportPlan, saveOptions: SaveOptions): Promise<string> {
  const sink = plan.large ? await streamingSink(plan.name) : downloadSink(plan.name);
  let result: ExportResult;
  try {
    result = await writeToSink(session, plan, sink, saveOptions);
    saveOptions.signal.throwIfAborted();
    await sink.commit();
  } catch (error) {
    await sink.discard().catch(() => undefined);
    throw saveOptions.signal.aborted ? error : new Error(`Nothing was saved. ${messageOf(error)}`);
  }
  const { summary, sidecars = [] } = result;
  for (const sidecar of sidecars) await download(sidecar);
  const sidecarNotes = sidecars.map(({ name }) => ` Its scene and provenance are in the download ${name}.`);
  return `Saved ${sink.name}: ${summary}.${sidecarNotes.join('')}`;
}
