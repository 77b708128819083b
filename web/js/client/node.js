// `load` in Node, where a string is a path.

/** @import { LoadOptions } from "../asked-before.d.ts" */
/** @import { StartWorker } from "./connection.js" */
/** @import { Platform } from "./model.js" */
import { availableParallelism } from "node:os";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { loadOn } from "./model.js";

/** @type {StartWorker} */
function startWorker(receive, fail) {
  // The program's own flags, such as --input-type, are not meant for our script.
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
  worker.on("message", receive).on("error", fail);
  return {
    post: (request) => worker.postMessage(request),
    terminate: () => void worker.terminate(),
    // An idle model does not keep the process alive.
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
  };
}

export const machine = { startWorker, cores: availableParallelism() };

/** @type {Platform} */
export const node = {
  startWorker,
  ownFiles: () => ({
    engine: new URL("./engine_bg.wasm", import.meta.url).href,
    relaxed: new URL("./engine_relaxed_bg.wasm", import.meta.url).href,
    documents: new URL("./documents_bg.wasm", import.meta.url).href,
    default: new URL("./asked-before.safetensors", import.meta.url).href,
    open: new URL("./open.safetensors", import.meta.url).href,
  }),
  locate(place) {
    if (typeof place === "string") return { name: place, url: pathToFileURL(place).href };
    return { name: place.protocol === "file:" ? fileURLToPath(place) : place.href, url: place.href };
  },
  // Node cannot hand every kind of Blob to a worker.
  contents: (blob) => blob.arrayBuffer(),
};

/** @param {LoadOptions} [options] */
export const load = (options) => loadOn(node, options);
