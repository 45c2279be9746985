import { expose, wrap } from 'comlink';
import { expect, onTestFinished, test } from 'vitest';
import { WorkerClient } from '../../src/app/worker-client.ts';
import { InputError } from '../../src/core/errors.ts';

/** A message channel stands in for the worker. */
function connect(createApi, callbacks = {}) {
  const { port1: worker, port2: scope } = new MessageChannel();
  onTestFinished(() => worker.close());
  expose(createApi(wrap(scope)), scope);
  return { worker, client: new WorkerClient(worker, 'It stopped.', callbacks) };
}

test("a worker's callbacks arrive in order, before its result", async () => {
  const received = [];
  const { client } = connect(
    (page) => ({
      count() {
        for (const value of [1, 2, 3]) void page.onValue(value);
        return 'done';
      },
    }),
    { onValue: (value) => void received.push(value) },
  );
  received.push(await client.call((api) => api.count()));
  expect(received).toEqual([1, 2, 3, 'done']);
});

test.each([InputError, Error])('an error keeps its class and message: %o', async (Class) => {
  const { client } = connect(() => ({ fail: () => Promise.reject(new Class('dt: found 0')) }));
  const error = await client.call((api) => api.fail()).catch((thrown) => thrown);
  expect([error.constructor, error.message]).toEqual([Class, 'dt: found 0']);
});

test('a worker that fails rejects the pending calls and all later ones', async () => {
  const { worker, client } = connect(() => ({ hang: () => new Promise(() => {}) }));
  const pending = client.call((api) => api.hang());
  worker.dispatchEvent(new Event('error'));
  await expect(pending).rejects.toThrow('It stopped.');
  await expect(client.call((api) => api.hang())).rejects.toThrow('It stopped.');
});
