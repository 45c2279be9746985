interface Request {
  priority: number;
  load: number;
  admit(): void;
}

/**
 * Limits the work that concurrent tasks have queued on one device, so that an abort takes effect promptly. The oldest
 * task goes first, so the others only fill the time in which it waits for a result.
 */
export class WorkQueue {
  private readonly submitted = new Set<Request>();
  private readonly waiting: Request[] = [];
  private tasks = 0;

  /** The priority of a new task. Lower numbers go first. */
  nextPriority(): number {
    return this.tasks++;
  }

  /**
   * Calls `submit` once the queued work is within the limit. The work counts as `load`, a fraction of the limit, until
   * the promise from `submit` is settled. That promise is returned as `done`.
   */
  async add(
    priority: number,
    load: number,
    submit: () => Promise<unknown>,
  ): Promise<{ done: Promise<unknown> }> {
    const request: Request = { priority, load, admit: () => {} };
    await new Promise<void>((admit) => {
      this.waiting.push(Object.assign(request, { admit }));
      this.admitOne();
    });
    const finish = (): void => {
      this.submitted.delete(request);
      this.admitOne();
    };
    try {
      const done = submit();
      done.then(finish, finish);
      return { done };
    } catch (error) {
      finish();
      throw error;
    }
  }

  /** It admits only one request, since that one's task may ask again at once and then goes before the rest. */
  private admitOne(): void {
    if ([...this.submitted].reduce((sum, { load }) => sum + load, 0) > 1) return;
    const first = this.waiting.sort((a, b) => a.priority - b.priority).shift();
    if (!first) return;
    this.submitted.add(first);
    first.admit();
  }
}
