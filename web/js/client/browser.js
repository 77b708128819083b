// `load` in a browser, where a string is an address.

/** @import { LoadOptions } from "../asked-before.d.ts" */
/** @import { StartWorker } from "./connection.js" */
/** @import { Platform } from "./model.js" */
import { PATIENCE_SECONDS, stalled, versioned } from "../download.js";
import { failure, inFile } from "../failure.js";
import { loadOn } from "./model.js";

/**
 * A worker must come from the page's own origin, but one made here may import from another.
 *
 * @param {string} script
 */
function fromThisOrigin(script) {
  if (new URL(script).origin === location.origin) return script;
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(script)};`], { type: "text/javascript" }));
}

/** Chromium goes on waiting for a stalled script, and holds back any other request for its address. */
let stalls = 0;

/** @type {StartWorker} */
function startWorker(receive, fail) {
  const script = versioned(new URL("./worker.js", import.meta.url)) + (stalls ? `&retry=${stalls}` : "");
  const worker = new Worker(fromThisOrigin(script), { type: "module" });
  const timer = setTimeout(() => {
    stalls += Number(script.startsWith("http"));
    fail(inFile(script, stalled()));
  }, 1000 * PATIENCE_SECONDS);
  worker.onmessage = ({ data }) => {
    clearTimeout(timer);
    receive(data);
  };
  worker.onerror = (event) => {
    event.preventDefault();
    fail(inFile(script, failure("unreachable", `it could not be loaded (${event.message ?? "it is missing, or was blocked"})`)));
  };
  const terminate = () => {
    clearTimeout(timer);
    worker.terminate();
  };
  return { post: (request) => worker.postMessage(request), terminate };
}

/** @type {Platform} */
const browser = {
  startWorker,
  // Each address is written out, since that is how bundlers find a module's files.
  ownFiles: () => ({
    engine: versioned(new URL("./engine_bg.wasm", import.meta.url)),
    relaxed: versioned(new URL("./engine_relaxed_bg.wasm", import.meta.url)),
    documents: versioned(new URL("./documents_bg.wasm", import.meta.url)),
    default: versioned(new URL("./asked-before.safetensors", import.meta.url)),
    open: versioned(new URL("./open.safetensors", import.meta.url)),
  }),
  locate(address) {
    const { href } = new URL(address, document.baseURI);
    // A bundler may put a small file into its own address, where only its type tells its kind.
    const type = href.match(/^data:[^/,]*\/([\w-]+)/)?.[1];
    return { name: href.startsWith("data:") ? `inlined.${type ?? "txt"}` : href, url: href };
  },
  contents: async (blob) => blob,
};

/** @param {LoadOptions} [options] */
export const load = (options) => loadOn(browser, options);
