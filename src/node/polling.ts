// Dawn polls for every pending promise in a busy loop. That takes a whole core from a software adapter, or from the
// threads that compile pipelines.

/** A sleep lasts this fraction of the wait so far, which bounds the delay that it adds, within these limits in ms. */
const SLEEP = { fraction: 0.02, min: 0.2, max: 1 };

/** Makes the thread sleep between Dawn's polls, for as long as it waits for the queue or for a pipeline. */
export function sleepBetweenPolls(device: GPUDevice): void {
  const neverSignalled = new Int32Array(new SharedArrayBuffer(4));
  let pendingWaits = 0;
  let waitingSince = 0;
  let isSleeping = false;

  const sleep = (): void => {
    isSleeping = pendingWaits > 0;
    if (!isSleeping) return;
    const waited = performance.now() - waitingSince;
    Atomics.wait(neverSignalled, 0, 0, Math.min(Math.max(SLEEP.fraction * waited, SLEEP.min), SLEEP.max));
    setImmediate(sleep);
  };
  const sleepingUntil = <Result>(promise: Promise<Result>): Promise<Result> => {
    pendingWaits++;
    waitingSince = performance.now();
    if (!isSleeping) sleep();
    return promise.finally(() => {
      pendingWaits--;
      waitingSince = performance.now();
    });
  };

  const { queue } = device;
  const workDone = queue.onSubmittedWorkDone.bind(queue);
  const createPipeline = device.createComputePipelineAsync.bind(device);
  queue.onSubmittedWorkDone = () => sleepingUntil(workDone());
  device.createComputePipelineAsync = (descriptor) => sleepingUntil(createPipeline(descriptor));
}
