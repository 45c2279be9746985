interface Request {
  rank: number;
  share: number;
  admit(): void;
}

/**
 * The work that is queued on a device, for jobs that run side by side. Together they keep within one limit, so that
 * stopping is prompt, and the oldest goes first, so that the others fill only the time in which it waits.
 */
export class WorkQueue {
  private readonly queued = new Set<Request>();
  private readonly waiting: Request[] = [];
  private jobs = 0;

  nextRank(): number {
    return this.jobs++;
  }

  /** Calls `submit` once there is room. Its `share` of the limit is taken until its promise, `done`, is settled. */
  async add(
    rank: number,
    share: number,
    submit: () => Promise<unknown>,
  ): Promise<{ done: Promise<unknown> }> {
    const request: Request = { rank, share, admit: () => {} };
    await new Promise<void>((admit) => {
      this.waiting.push(Object.assign(request, { admit }));
      this.admitOne();
    });
    const leave = (): void => {
      this.queued.delete(request);
      this.admitOne();
    };
    try {
      const done = submit();
      done.then(leave, leave);
      return { done };
    } catch (error) {
      leave();
      throw error;
    }
  }

  /** Only one, since its job may ask again at once and then outranks the rest. */
  private admitOne(): void {
    if ([...this.queued].reduce((sum, { share }) => sum + share, 0) > 1) return;
    const first = this.waiting.sort((one, other) => one.rank - other.rank).shift();
    if (!first) return;
    this.queued.add(first);
    first.admit();
  }
}
