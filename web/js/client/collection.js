// A collection's calls. Its rows stay in the worker.

/** @import { Collection, CollectionOptions, Source } from "../asked-before.d.ts" */
/** @import { Send } from "./connection.js" */
/** @import { Platform } from "./model.js" */
import { checkFormat, toSaved } from "./results.js";
import { toChoice, toFile, toFiles } from "./sources.js";

/**
 * Each collection's worker, and its number there.
 *
 * @type {WeakMap<Collection, { send: Send, handle: number }>}
 */
const homes = new WeakMap();

/**
 * @param {Platform} platform
 * @param {Send} send
 * @param {Source} source
 * @param {CollectionOptions} options
 */
export async function openCollection(platform, send, source, options) {
  const withChoice = (/** @type {import("../protocol.d.ts").FileSource} */ file, /** @type {number} */ place) => ({
    file,
    choice: toChoice({ ...options, ...options.choices?.[place] }),
  });
  const { handle, summary } = await send({ call: "open", files: (await toFiles(platform, source)).map(withChoice) }, options);

  /** @param {Collection} other */
  function handleOf(other) {
    const home = homes.get(other);
    if (home?.send !== send) throw new TypeError("against takes another collection of the same model");
    return home.handle;
  }

  /** @type {Collection} */
  const collection = {
    ...summary,
    chosenColumns: [summary.readings[0]?.question, summary.readings[0]?.body].filter(Boolean),

    async search(text, { top = 5, all = false } = {}) {
      const { question, body, id } = typeof text === "object" && text !== null ? text : { question: text };
      if (typeof question !== "string") throw new TypeError("search takes a string, or an object with a question");
      if (!Number.isInteger(top) || top < 1 || top > 1000) throw new RangeError("top must be from 1 to 1000");
      return send({ call: "search", handle, query: { question, body: body ?? "", id: id?.toString() }, options: { top, all } });
    },

    rows: async (places) => send({ call: "rows", handle, places: [...places] }),

    async duplicates({ threshold, related = false, decisions = [], ...job } = {}) {
      const groups = await send({ call: "group", handle, criterion: { threshold, related }, decisions }, job);
      return groups.map((/** @type {unknown[]} */ rows) => ({ representative: rows[0], rows }));
    },

    against: async (other, { threshold, related = false, ...job } = {}) =>
      send({ call: "against", handle, other: handleOf(other), criterion: { threshold, related } }, job),

    async save({ threshold, related = false, decisions = [], against, format = "csv", ...job } = {}) {
      checkFormat(format);
      const other = against && handleOf(against);
      return toSaved(await send({ call: "write", handle, other, criterion: { threshold, related }, decisions, format }, job), format);
    },

    async csv({ rejected = [], decisions = [], ...options } = {}) {
      const apart = rejected.map(([first, second]) => ({ first, second, duplicate: false }));
      return (await collection.save({ ...options, decisions: [...decisions, ...apart], format: "csv" })).file;
    },

    readDecisions: async (file) => send({ call: "readDecisions", handle, file: await toFile(platform, file) }),

    async saveDecisions(decisions, { format = "csv" } = {}) {
      checkFormat(format);
      return toSaved(await send({ call: "writeDecisions", handle, decisions, format }), format);
    },

    close: () => void send({ call: "close", handle }).catch(() => {}),
  };
  homes.set(collection, { send, handle });
  return collection;
}
