const EXIT_STATUSES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };
/** npx forwards a Ctrl-C that the terminal has also sent, so a second signal within this time is the same key press. */
const DUPLICATE_SIGNAL_MS = 1000;

/** Ends the command with the signal's exit status. */
export class Interruption extends Error {
  readonly status: number;
  readonly at = performance.now();

  constructor(status: number) {
    super('Interrupted.');
    this.status = status;
  }
}

let deferred: AbortController | undefined;

/** Turns signals into `process.exit`, so that the exit handlers remove half-written files. */
export function exitOnSignals(): void {
  for (const [name, status] of Object.entries(EXIT_STATUSES)) {
    process.on(name, () => {
      const earlier = deferred?.signal.reason as Interruption | undefined;
      if (!deferred || (earlier && performance.now() - earlier.at > DUPLICATE_SIGNAL_MS))
        process.exit(status);
      deferred.abort(new Interruption(status));
    });
  }
}

/**
 * From this call on, the first Ctrl-C only aborts the returned signal, with an Interruption. A second exits at once.
 */
export function deferSignals(): AbortSignal {
  deferred = new AbortController();
  return deferred.signal;
}
