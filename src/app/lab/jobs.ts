import type { TaskOptions } from '../../core/task.ts';
import type { Session } from '../session.ts';
import type { Jobs, Reply, Request } from './worker.ts';

type Parts<Job extends keyof Jobs> =
  Required<Parameters<Jobs[Job]>> extends [unknown, ...infer Own, TaskOptions]
    ? Own
    : [Parameters<Jobs[Job]>[1]];
type ResultOf<Job extends keyof Jobs> =
  ReturnType<Jobs[Job]> extends AsyncGenerator<infer Each> ? Each : Awaited<ReturnType<Jobs[Job]>>;

/** Runs the laboratory's work in a worker with a device of its own, so that the page stays responsive. */
export class JobRunner {
  private readonly worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  private readonly listeners = new Map<number, (reply: Reply) => void>();
  private readonly session: Session;
  private lastId = 0;
  private broken = false;

  constructor(session: Session) {
    this.session = session;
    this.worker.addEventListener('message', ({ data }: MessageEvent<Reply>) =>
      this.listeners.get(data.id)?.(data),
    );
    this.worker.addEventListener('error', () => {
      this.broken = true;
      for (const [id, listener] of this.listeners)
        listener({ id, problem: 'The laboratory has stopped. Reload the page.' });
    });
  }

  /** Nothing reaches `onResult` once the signal has been given. */
  run<Job extends keyof Jobs>(
    job: Job,
    parts: Parts<Job>,
    { signal, onProgress }: TaskOptions,
    onResult: (result: ResultOf<Job>) => void,
  ): Promise<void> {
    const id = ++this.lastId;
    const send = (request: Request): void => this.worker.postMessage(request);
    return new Promise<void>((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.broken) throw new Error('The laboratory did not start. Reload the page.');
      signal?.addEventListener('abort', () => {
        this.listeners.delete(id);
        send({ id, cancel: true });
        reject(signal.reason);
      });
      this.listeners.set(id, (reply) => {
        if ('share' in reply) onProgress?.(reply.share);
        else if ('result' in reply) onResult(reply.result as ResultOf<Job>);
        else if ('problem' in reply) reject(new Error(reply.problem));
        else resolve();
      });
      send({ id, job, parts, onGpu: this.session.engine.kind !== 'cpu' });
    }).finally(() => this.listeners.delete(id));
  }
}
