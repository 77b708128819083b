// Shares a long job among further workers, each with its own copy of the engine and the model.

/** @import { JobProgress } from "../asked-before.d.ts" */
/** @import { StartWorker } from "../client/connection.js" */
/** @import { Loaded } from "./files.js" */
/** @import { Task } from "./jobs.js" */
import { connect } from "../client/connection.js";
import { pause } from "./jobs.js";

/** About as much text as one worker gets through while another starts. */
const BYTES_FOR_A_HELPER = 120_000;
/** Each takes about 50 MB, and past this many the one worker that hands out the orders is the limit. */
const MOST_HELPERS = 5;
/** So that a helper has work while this worker is too busy to hand it more. */
const ORDERS_AHEAD = 3;
/** Results are taken in order. When this many wait behind one, its helper is given up on. */
const LONGEST_QUEUE = 64;

/** @typedef {{ startWorker: StartWorker, cores: number }} Machine */
/** @typedef {{ bytes: number, nextOrder(): unknown, supply(result: any): JobProgress }} Shared */

/**
 * Fills all of a job's orders. It never waits for a helper, so one that fails costs only time.
 *
 * @param {Task} task
 * @param {Shared} job
 * @param {Loaded} loaded
 * @param {Machine} machine
 */
export async function share(task, job, { engine, copy }, { startWorker, cores }) {
  const count = Math.min(cores - 1, MOST_HELPERS, Math.floor(job.bytes / BYTES_FOR_A_HELPER));
  /** @type {{ send: import("../client/connection.js").Send, stop(error: Error): void, room: number }[]} */
  const helpers = [];
  /** @type {{ order: unknown, result?: unknown }[]} */
  const queue = [];

  async function hire() {
    const helper = { ...connect(startWorker), room: 0 };
    helpers.push(helper);
    await helper.send({ call: "adopt", version: VERSION, copy });
    helper.room = ORDERS_AHEAD;
  }

  function next() {
    const order = job.nextOrder();
    return order ? queue[queue.push({ order }) - 1] : undefined;
  }

  /** @param {(typeof helpers)[number]} helper */
  function handOut(helper) {
    while (helper.room) {
      const waiting = next();
      if (!waiting) return;
      helper.room--;
      const take = (/** @type {unknown} */ result) => {
        waiting.result = result;
        helper.room++;
      };
      helper.send({ call: "fill", order: waiting.order }).then(take, () => {});
    }
  }

  for (let hired = 0; hired < count; hired++) hire().catch(() => {});
  try {
    for (;;) {
      await pause(task);
      helpers.forEach(handOut);
      const own = (queue.length < LONGEST_QUEUE && next()) || queue[0];
      if (!own) return;
      own.result ??= engine.fill(own.order);
      let progress;
      while (queue[0]?.result) progress = job.supply(queue.shift()?.result);
      if (progress) task.report(progress);
    }
  } finally {
    for (const { stop } of helpers) stop(new Error("the job is over"));
  }
}
