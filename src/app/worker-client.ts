import { expose, wrap, type Remote } from 'comlink';
import { InputError } from '../core/errors.ts';

/** Calls a worker through Comlink. Comlink alone would leave calls pending for ever if the worker failed. */
export class WorkerClient<Api> {
  private readonly worker: Worker;
  private readonly remote: Remote<Api>;
  private readonly pending = new Set<(error: Error) => void>();
  private failure: Error | undefined;

  /**
   * The worker reaches `callbacks` with `wrap(self)`. Unlike Comlink's proxied arguments, they use the worker's own
   * port, so they arrive before the call's result and leave nothing to release.
   */
  constructor(worker: Worker, failureMessage: string, callbacks?: object) {
    this.worker = worker;
    this.remote = wrap<Api>(worker);
    if (callbacks) expose(callbacks, worker);
    worker.addEventListener('error', () => {
      this.failure = new Error(failureMessage);
      for (const reject of this.pending) reject(this.failure);
      this.pending.clear();
    });
  }

  call<Result>(request: (remote: Remote<Api>) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      const result = request(this.remote);
      this.pending.add(reject);
      result
        .finally(() => this.pending.delete(reject))
        // Comlink keeps an error's name but not its class.
        .then(resolve, (error: Error) =>
          reject(error.name === 'InputError' ? new InputError(error.message) : error),
        );
    });
  }

  /** Stops the worker at once. Calls that are pending never settle. */
  terminate(): void {
    this.worker.terminate();
  }
}
