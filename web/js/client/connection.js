// Calls to a worker, as promises.

/** @import { Call, Reply, Request } from "../protocol.d.ts" */

/**
 * What a browser and Node each make of a worker.
 *
 * @typedef {object} Port
 * @property {(request: Request) => void} post
 * @property {() => void} terminate
 * @property {(isBusy: boolean) => void} [setBusy] Told whether any call awaits its answer.
 */
/** @typedef {(receive: (reply: Reply) => void, fail: (error: Error) => void) => Port} StartWorker */
/** @typedef {{ signal?: AbortSignal, onProgress?(progress: any): void }} Watcher */
/** @typedef {ReturnType<typeof connect>["send"]} Send */

/** @param {StartWorker} startWorker */
export function connect(startWorker) {
  /** @type {Map<number, Watcher & { resolve(value: any): void, reject(error: unknown): void }>} */
  const pending = new Map();
  const worker = startWorker(receive, stop);
  let nextId = 0;
  /** @type {Error | undefined} */
  let stopped;

  /** @param {number} id */
  function take(id) {
    const waiting = pending.get(id);
    pending.delete(id);
    worker.setBusy?.(pending.size > 0);
    return waiting;
  }

  /** @param {Reply} reply */
  function receive(reply) {
    if ("progress" in reply) pending.get(reply.id)?.onProgress?.(reply.progress);
    else if ("error" in reply) take(reply.id)?.reject(Object.assign(new Error(reply.error), reply.details));
    else take(reply.id)?.resolve(reply.result);
  }

  /** @param {Error} error */
  function stop(error) {
    stopped ??= error;
    for (const id of [...pending.keys()]) take(id)?.reject(stopped);
    worker.terminate();
  }

  /**
   * @param {Call} request
   * @param {Watcher} [watcher]
   * @returns {Promise<any>}
   */
  function send(request, { signal, onProgress } = {}) {
    const id = nextId++;
    const answer = new Promise((resolve, reject) => {
      if (stopped) throw stopped;
      signal?.throwIfAborted();
      worker.post({ id, request });
      pending.set(id, { resolve, reject, onProgress });
      worker.setBusy?.(true);
    });
    if (!signal) return answer;
    const cancel = () => {
      if (pending.has(id)) worker.post({ id, request: { call: "cancel" } });
      take(id)?.reject(signal.reason);
    };
    signal.addEventListener("abort", cancel);
    return answer.finally(() => signal.removeEventListener("abort", cancel));
  }

  return { send, stop };
}
