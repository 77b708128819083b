// Long work, taken in steps so that other calls are answered meanwhile and it can be cancelled.

/** @import { JobProgress } from "../asked-before.d.ts" */

/**
 * A call that is under way.
 *
 * @typedef {{ id: number, isCancelled: boolean, report(progress: any): void }} Task
 */

/** Lets waiting messages in. A timer would add milliseconds each time. */
const breathe = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });

/** @param {Task} task */
export async function pause(task) {
  await breathe();
  if (task.isCancelled) throw new Error("it was cancelled");
}

/**
 * Takes all of a job's steps, after its `opening`. Its memory is freed if it does not get to the end.
 *
 * @template {{ free(): void }} Job
 * @param {Task} task
 * @param {Job} job
 * @param {(job: Job) => JobProgress} step
 * @param {(job: Job) => Promise<void>} [opening]
 */
export async function complete(task, job, step, opening) {
  try {
    await opening?.(job);
    for (let isDone = false; ; ) {
      await pause(task);
      if (isDone) return job;
      const progress = step(job);
      task.report(progress);
      isDone = progress.done === progress.total;
    }
  } catch (error) {
    job.free();
    throw error;
  }
}

/**
 * Keeps the last job that was completed, since a review asks for the same groups after each
 * decision. Another call may still be using the one before, so the garbage collector frees that.
 */
export function lastResult() {
  /** @type {{ key: string, result: any } | undefined} */
  let last;
  return async (/** @type {unknown} */ question, /** @type {() => Promise<unknown>} */ work) => {
    const key = JSON.stringify(question);
    if (last?.key !== key) last = { key, result: await work() };
    return last.result;
  };
}
