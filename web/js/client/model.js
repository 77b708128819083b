// A model's calls. It runs in a worker, and nothing typed leaves the machine.

/** @import { LoadOptions, Model } from "../asked-before.d.ts" */
/** @import { FileSource, Modules } from "../protocol.d.ts" */
/** @import { StartWorker } from "./connection.js" */
import { openCollection } from "./collection.js";
import { connect } from "./connection.js";
import { checkFormat, toSaved } from "./results.js";
import { toChoice, toFile } from "./sources.js";

/**
 * All that differs between a browser and Node.
 *
 * @typedef {object} Platform
 * @property {StartWorker} startWorker
 * @property {() => Modules & { default: string, open: string }} ownFiles The addresses of the files beside the script.
 * @property {(place: string | URL) => FileSource} locate
 * @property {(blob: Blob) => Promise<Blob | ArrayBuffer>} contents
 */

/**
 * @param {Platform} platform
 * @param {LoadOptions["model"]} model
 */
export function modelFile(platform, model) {
  if (model && model !== "default" && model !== "open") return toFile(platform, model);
  return toFile(platform, new URL(platform.ownFiles()[model === "open" ? "open" : "default"]));
}

/**
 * Starts a worker, and has it load a model.
 *
 * @param {Platform} platform
 * @param {LoadOptions} options
 */
async function startModel(platform, options) {
  const [{ engine, relaxed, documents }, model] = [platform.ownFiles(), await modelFile(platform, options.model)];
  const { send, stop } = connect(platform.startWorker);
  const close = () => stop(new Error("the model was closed"));
  try {
    return { send, close, card: await send({ call: "load", version: VERSION, modules: { engine, relaxed, documents }, model }, options) };
  } catch (error) {
    close();
    throw error;
  }
}

/**
 * @param {Platform} platform
 * @param {LoadOptions} [options]
 * @returns {Promise<Model>}
 */
export async function loadOn(platform, options = {}) {
  const { send, close, card } = await startModel(platform, options);
  return {
    card,

    async compare(first, second, { explain = false } = {}) {
      if (typeof first !== "string" || typeof second !== "string") throw new TypeError("compare takes two strings");
      return send({ call: "compare", first, second, explain });
    },

    collection: (source, options = {}) => openCollection(platform, send, source, options),

    async predict(source, { format = "csv", ...options } = {}) {
      checkFormat(format);
      const request = { file: await toFile(platform, source), choice: toChoice(options), format };
      const { summary, csv, other } = await send({ call: "predict", ...request }, options);
      const { file, notices } = toSaved(other ?? csv, format);
      return { ...summary, notices: [...summary.notices, ...notices], file, csv: other ? toSaved(csv, "csv").file : file };
    },

    close,
  };
}
