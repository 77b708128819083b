// Fetches files and runs the WebAssembly engine, off the page's thread.

/** @import { Call, FileSource, Module, Reply } from "./protocol.d.ts" */

/** The build fills this in. */
const VERSION = "SITE_VERSION";

/** @type {{ engine: Module, documents: Module }} */
let modules;
/** The exports of web/src/engine and, once a file has needed them, of web/src/documents.rs. */
let /** @type {any} */ bindings, /** @type {any} */ converter;
/** @type {any} */
let engine;
/**
 * Each under the id of the call that opened it.
 *
 * @type {Map<number, any>}
 */
const collections = new Map();
/**
 * The ids of the calls under way. Cancelling one takes it out.
 *
 * @type {Set<number>}
 */
const running = new Set();

/** @type {(reply: Reply) => void} */
const reply = (message) => postMessage(message);

/** @type {(error: unknown) => string} */
const describe = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} version */
function checkVersion(version) {
  if (version !== VERSION) throw new Error("a new version has been deployed; reload the page");
}

/**
 * Runs `use` on a file. If that fails for an address, it tries once more past the browser's cache,
 * which may hold a host's error page under the file's name.
 *
 * @template T
 * @param {FileSource} file
 * @param {(response: Response) => Promise<T>} use
 */
async function withFile({ name, blob }, use) {
  const attempt = async (/** @type {RequestCache} */ cache) => {
    const response = blob ? new Response(blob) : await fetch(name, { cache });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return use(response);
  };
  return attempt("default")
    .catch((error) => (blob || error.columns ? Promise.reject(error) : attempt("reload")))
    .catch((error) => {
      throw describe(error).startsWith(name) ? error : new Error(`${name}: ${describe(error)}`);
    });
}

/**
 * A model's size, from its own header. Content-Length is of no use on a host that compresses.
 *
 * @param {Uint8Array} start
 */
function declaredSize(start) {
  try {
    const length = new DataView(start.buffer, start.byteOffset).getUint32(0, true);
    const tensors = JSON.parse(new TextDecoder().decode(start.subarray(8, 8 + length)));
    const ends = Object.values(tensors).map((tensor) => tensor.data_offsets?.[1] ?? 0);
    return 8 + length + Math.max(...ends);
  } catch {
    return 0;
  }
}

/**
 * Tells `onChunk` of the bytes so far, and stops at the engine's limit on a file.
 *
 * @param {string} name
 * @param {ReadableStream<Uint8Array<ArrayBuffer>> | null} stream
 * @param {(loaded: number, chunks: Uint8Array<ArrayBuffer>[]) => unknown} [onChunk]
 */
async function read(name, stream, onChunk) {
  const [reader, chunks] = [stream?.getReader(), /** @type {Uint8Array<ArrayBuffer>[]} */ ([])];
  for (let loaded = 0; ; ) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) return joined(chunks);
    chunks.push(chunk);
    loaded += chunk.length;
    bindings?.Table.checkSize(name, loaded);
    await onChunk?.(loaded, chunks);
  }
}

/** @param {Uint8Array<ArrayBuffer>[]} chunks */
function joined(chunks) {
  const bytes = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

/**
 * Starts one of our WebAssembly modules, and gives its exports.
 *
 * @param {Module} module
 */
async function start({ script, wasm }) {
  const exports = await import(/* @vite-ignore */ /* webpackIgnore: true */ script).catch(() => {
    throw new Error(`${script}: it could not be loaded`);
  });
  checkVersion(exports.version);
  await withFile({ name: wasm }, (response) => exports.default({ module_or_path: response }));
  return exports;
}

/**
 * Gives `use` a file as the engine takes it. The file may be gzipped.
 *
 * @template T
 * @param {FileSource} file
 * @param {(table: unknown) => T} use
 */
function withTable(file, use) {
  const { name, blob } = file;
  bindings.Table.checkSize(name, blob?.size ?? 0);
  return withFile(file, async ({ body }) => {
    let bytes = await read(name, body);
    if (bytes[0] === 0x1f && bytes[1] === 0x8b) {
      bytes = await read(name, new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
    }
    const plain = bindings.Table.plain(name, bytes);
    if (!plain) converter ??= await start(modules.documents);
    return use(plain ?? bindings.Table.converted(converter.convert(name, bytes)));
  });
}

/** Lets waiting messages in. A timer would add milliseconds each time. */
const breathe = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });

/**
 * Takes a job's steps, and gives what `finish` makes of it. The job's memory is freed either way.
 *
 * @template T
 * @param {number} id
 * @param {{ free(): void }} job
 * @param {() => { done: number, total: number }} step
 * @param {() => T} finish
 */
async function run(id, job, step, finish) {
  try {
    for (let isDone = false; ; ) {
      await breathe();
      if (!running.has(id)) throw new Error("it was cancelled");
      if (isDone) return finish();
      const progress = step();
      reply({ id, progress });
      isDone = progress.done === progress.total;
    }
  } finally {
    job.free();
  }
}

/** The mark tells Excel that it is UTF-8. */
const spreadsheet = (/** @type {Uint8Array<ArrayBuffer>} */ csv) => new Blob(["\ufeff", csv], { type: "text/csv" });

/** @param {number} handle */
function collection(handle) {
  if (!collections.has(handle)) throw new Error("the collection was closed");
  return collections.get(handle);
}

/** @type {{ [Name in Call["call"]]: (request: Extract<Call, { call: Name }>, id: number) => unknown }} */
const calls = {
  async load({ version, model, ...addresses }, id) {
    checkVersion(version);
    modules = addresses;
    const started = start(modules.engine).then((exports) => {
      bindings = exports;
    });
    const loaded = withFile(model, async ({ body }) => {
      const longestHeader = 1 << 20;
      let total = 0;
      const bytes = await read(model.name, body, (loaded, chunks) => {
        if (!total && (chunks.length === 1 || loaded < longestHeader)) total = declaredSize(joined(chunks));
        reply({ id, progress: { loaded, total } });
      });
      await started;
      engine = new bindings.Engine(bytes);
    });
    await Promise.all([started, loaded]);
    return engine.card();
  },

  compare: ({ first, second }) => engine.compare(first, second),

  async predict({ file, columns }, id) {
    const job = await withTable(file, (table) => new bindings.Scoring(engine, file.name, table, columns));
    return run(id, job, () => job.step(), () => ({ ...job.summary(), csv: spreadsheet(job.csv()) }));
  },

  async open({ files, columns }, id) {
    const rows = new bindings.Files();
    try {
      for (const file of files) await withTable(file, (table) => rows.add(file.name, table, columns));
      const job = rows.encode(engine);
      return await run(id, job, () => job.step(), () => {
        collections.set(id, job.finish());
        return { handle: id, summary: collection(id).summary() };
      });
    } finally {
      rows.free();
    }
  },

  search: ({ handle, text, options }) => collection(handle).search(text, options),

  group({ handle, criterion, rejected }, id) {
    const job = new bindings.Grouping(criterion);
    const finish = () => (rejected ? spreadsheet(collection(handle).csv(job, rejected)) : collection(handle).groups(job));
    return run(id, job, () => collection(handle).step(job), finish);
  },

  close({ handle }) {
    collections.get(handle)?.free();
    collections.delete(handle);
  },

  cancel(_, id) {
    running.delete(id);
    // It may have been opened just before this came.
    calls.close({ call: "close", handle: id }, id);
  },
};

self.onmessage = async (/** @type {MessageEvent<{ id: number, request: Call }>} */ { data: { id, request } }) => {
  running.add(id);
  try {
    reply({ id, result: await calls[request.call](/** @type {never} */ (request), id) });
  } catch (error) {
    const columns = /** @type {{ columns?: string[] }} */ (error).columns;
    reply({ id, error: describe(error), details: columns && { columns } });
  } finally {
    running.delete(id);
  }
};
