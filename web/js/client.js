// Tells whether a question has been asked before. The model runs in a worker, and nothing typed
// leaves the browser.

/** @import { Collection, JobOptions, LoadOptions, Model, Source } from "./asked-before.d.ts" */
/** @import { Call, FileSource, Reply } from "./protocol.d.ts" */

/** The build fills this in, so that a cached file never meets those of a later deployment. */
const VERSION = "SITE_VERSION";

/** @param {URL} url */
function versioned(url) {
  if (url.protocol.startsWith("http")) url.searchParams.set("v", VERSION);
  return url.href;
}

/** A worker must come from the page's own origin, but one made here may import from another. */
function startWorker() {
  const script = versioned(new URL("./worker.js", import.meta.url));
  if (new URL(script).origin === location.origin) return { script, worker: new Worker(script, { type: "module" }) };
  const loader = new Blob([`import ${JSON.stringify(script)};`], { type: "text/javascript" });
  return { script, worker: new Worker(URL.createObjectURL(loader), { type: "module" }) };
}

function connect() {
  const { script, worker } = startWorker();
  /** @type {Map<number, { resolve(value: any): void, reject(error: unknown): void, onProgress?(progress: any): void }>} */
  const pending = new Map();
  let nextId = 0;
  /** @type {Error | undefined} */
  let stopped;

  /** @param {string} reason */
  function stop(reason) {
    worker.terminate();
    stopped = new Error(reason);
    for (const { reject } of pending.values()) reject(stopped);
    pending.clear();
  }

  /**
   * @param {Call} request
   * @param {{ signal?: AbortSignal, onProgress?(progress: any): void }} [options]
   * @returns {Promise<any>}
   */
  function send(request, { signal, onProgress } = {}) {
    const id = nextId++;
    const answer = new Promise((resolve, reject) => {
      if (stopped) throw stopped;
      signal?.throwIfAborted();
      worker.postMessage({ id, request });
      pending.set(id, { resolve, reject, onProgress });
    });
    if (!signal) return answer;
    const cancel = () => {
      pending.get(id)?.reject(signal.reason);
      if (pending.delete(id)) worker.postMessage({ id, request: { call: "cancel" } });
    };
    signal.addEventListener("abort", cancel);
    return answer.finally(() => signal.removeEventListener("abort", cancel));
  }

  worker.onerror = (event) => stop(event.message ?? `${script}: it could not be loaded`);
  worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
    const waiting = pending.get(data.id);
    if ("progress" in data) return waiting?.onProgress?.(data.progress);
    pending.delete(data.id);
    if ("error" in data) waiting?.reject(Object.assign(new Error(data.error), data.details));
    else waiting?.resolve(data.result);
  };
  return { send, stop };
}

/** @typedef {ReturnType<typeof connect>["send"]} Send */

/**
 * @param {string | URL | Blob} source
 * @returns {FileSource}
 */
function toFile(source) {
  if (source instanceof Blob) return { name: source instanceof File ? source.name : "the file", blob: source };
  if (typeof source === "string" || source instanceof URL) return { name: new URL(source, document.baseURI).href };
  throw new TypeError("a source is a URL, a File, or an array of rows or of files");
}

/**
 * @param {Source} source
 * @returns {FileSource[]}
 */
function toFiles(source) {
  if (typeof source !== "object" || !(Symbol.iterator in source)) return [toFile(source)];
  const items = [...source];
  if (items.length && items.every((item) => item instanceof Blob || item instanceof URL)) return items.map(toFile);
  const json = JSON.stringify(items, (_, value) => (typeof value === "bigint" ? String(value) : value));
  return [{ name: "rows.json", blob: new Blob([json]) }];
}

/**
 * @param {unknown[]} texts
 * @param {string} message
 */
function expectStrings(texts, message) {
  if (texts.some((text) => typeof text !== "string")) throw new TypeError(message);
}

/**
 * @param {Send} send
 * @param {FileSource[]} files
 * @param {JobOptions & { columns?: string[] }} options
 * @returns {Promise<Collection>}
 */
async function openCollection(send, files, { columns = [], ...job }) {
  const { handle, summary } = await send({ call: "open", files, columns }, job);
  return {
    ...summary,
    async search(text, { top = 5, all = false } = {}) {
      expectStrings([text], "search takes a string");
      if (!Number.isInteger(top) || top < 1 || top > 1000) throw new RangeError("top must be from 1 to 1000");
      return send({ call: "search", handle, text, options: { top, all } });
    },
    async duplicates({ threshold, related = false, ...job } = {}) {
      const groups = await send({ call: "group", handle, criterion: { threshold, related } }, job);
      return groups.map((/** @type {unknown[]} */ rows) => ({ representative: rows[0], rows }));
    },
    async csv({ threshold, related = false, rejected = [], ...job } = {}) {
      return send({ call: "group", handle, criterion: { threshold, related }, rejected }, job);
    },
    close: () => void send({ call: "close", handle }).catch(() => {}),
  };
}

/**
 * @param {LoadOptions} [options]
 * @returns {Promise<Model>}
 */
export async function load({ model, onProgress } = {}) {
  // Each address is written out, since that is how bundlers find a module's files.
  const file = toFile(model ?? versioned(new URL("./asked-before.safetensors", import.meta.url)));
  const engine = {
    script: versioned(new URL("./engine.js", import.meta.url)),
    wasm: versioned(new URL("./engine_bg.wasm", import.meta.url)),
  };
  const documents = {
    script: versioned(new URL("./documents.js", import.meta.url)),
    wasm: versioned(new URL("./documents_bg.wasm", import.meta.url)),
  };
  const { send, stop } = connect();
  const close = () => stop("the model was closed");
  const card = await send({ call: "load", version: VERSION, engine, documents, model: file }, { onProgress }).catch((error) => {
    close();
    throw error;
  });

  return {
    card,
    async compare(first, second) {
      expectStrings([first, second], "compare takes two strings");
      return send({ call: "compare", first, second });
    },
    collection: async (source, options = {}) => openCollection(send, toFiles(source), options),
    predict: async (source, { columns = [], ...job } = {}) => send({ call: "predict", file: toFile(source), columns }, job),
    close,
  };
}
