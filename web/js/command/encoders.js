// Encodes texts on every core, with a worker and a copy of the model for each.

import { availableParallelism } from "node:os";
import { startModel } from "../client/model.js";
import { node } from "../client/node.js";
import { joined } from "../download.js";

/** About as many as one thread encodes while another starts. */
const TEXTS_FOR_A_WORKER = 1000;
/** Few enough that the threads finish together. */
const BATCH = 100;

/**
 * Gives the codes of all the texts, end to end. This thread takes its share, with `engine`.
 *
 * @param {{ encode(texts: string[]): Int8Array<ArrayBuffer> }} engine
 * @param {string | undefined} model
 * @param {string[]} texts
 */
export async function encodeAll(engine, model, texts) {
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const batches = [];
  let next = 0;

  /** @param {(texts: string[]) => Promise<Int8Array<ArrayBuffer>>} encode */
  async function takeBatches(encode) {
    while (next * BATCH < texts.length) {
      const place = next++;
      batches[place] = new Uint8Array((await encode(texts.slice(place * BATCH, (place + 1) * BATCH))).buffer);
    }
  }

  async function inWorker() {
    const { send, close } = await startModel(node, { model });
    // Several at a time, so that it has work while this thread is too busy to hand it more.
    await Promise.all([1, 2, 3].map(() => takeBatches((texts) => send({ call: "encode", texts })))).finally(close);
  }

  const here = takeBatches((texts) => new Promise((resolve) => setImmediate(resolve)).then(() => engine.encode(texts)));
  const workers = Math.min(availableParallelism() - 1, Math.floor(texts.length / TEXTS_FOR_A_WORKER));
  await Promise.all([here, ...Array.from({ length: workers }, inWorker)]);
  return new Int8Array(joined(batches).buffer);
}
