/** Runs asynchronous tasks one at a time, in the order in which they were added. */
export class SerialQueue {
  private tail: Promise<unknown> = Promise.resolve();

  /** A task that fails rejects its own promise, and does not stop the later ones. */
  add<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    const result = this.tail.then(task);
    this.tail = result.catch(() => undefined);
    return result;
  }

  /** Resolves once every task added so far has finished or failed. */
  async idle(): Promise<void> {
    await this.tail;
  }
}
