// Turns a call's files into what the engine takes, and starts each WebAssembly module when it is needed.

/** @import { Format } from "../asked-before.d.ts" */
/** @import { Bytes, OnChunk } from "../download.js" */
/** @import { Copy, FileSource, Modules, Written } from "../protocol.d.ts" */
import * as documents from "bindings:documents";
import { joined, readAll } from "../download.js";
import { inFile } from "../failure.js";
import { hasRelaxedSimd, instantiate } from "../webassembly.js";
import { BUILDS, bindings, chooseBuild } from "./engine.js";

/** @typedef {<T>(file: { name: string, url: string }, use: (bytes: Bytes) => T | Promise<T>, onChunk?: OnChunk) => Promise<T>} WithAddress */
/** @typedef {ReturnType<typeof fileReader>} FileReader */
/** @typedef {{ engine: any, copy: Copy }} Loaded */

/** A model's header is looked for in this many of its first bytes. */
const LONGEST_HEADER = 1 << 20;

/**
 * A model's size, from its own header. Content-Length is of no use on a host that compresses.
 *
 * @param {Bytes} start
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
 * @param {WithAddress} withAddress
 * @param {Modules} modules
 */
export function fileReader(withAddress, modules) {
  /** @type {Partial<Record<keyof Modules, Promise<WebAssembly.Module>>>} */
  const starting = {};

  /**
   * A start that failed is tried again by the next call.
   *
   * @param {keyof Modules} name
   * @param {any} own Its bindings.
   */
  function start(name, own) {
    starting[name] ??= withAddress({ name: modules[name], url: modules[name] }, (bytes) => instantiate(own, bytes)).catch((error) => {
      delete starting[name];
      throw error;
    });
    return starting[name];
  }
  const startDocuments = () => start("documents", documents);

  /**
   * A site may have been given only the plain build.
   *
   * @param {Copy["build"]} build
   * @returns {Promise<Omit<Copy, "model">>}
   */
  async function startEngine(build) {
    try {
      const module = await start(build, BUILDS[build]);
      chooseBuild(build);
      return { build, module };
    } catch (error) {
      if (build === "relaxed" && /** @type {{ kind?: string }} */ (error).kind === "missing") return startEngine("engine");
      throw error;
    }
  }

  /**
   * @template T
   * @param {FileSource} file
   * @param {(bytes: Bytes) => T | Promise<T>} use
   * @param {OnChunk} onChunk
   */
  async function withBytes(file, use, onChunk) {
    if ("url" in file) return withAddress(file, use, onChunk);
    try {
      return await use(await readAll(new Response(file.contents).body, onChunk));
    } catch (error) {
      throw inFile(file.name, error);
    }
  }

  /**
   * @param {FileSource} file
   * @param {(progress: { loaded: number, total: number }) => void} [onProgress]
   * @returns {Promise<Loaded>}
   */
  async function model(file, onProgress) {
    const started = startEngine(hasRelaxedSimd() ? "relaxed" : "engine");
    let total = 0;
    const load = async (/** @type {Bytes} */ model) => ({ copy: { ...(await started), model }, engine: new bindings.Engine(model) });
    const loaded = withBytes(file, load, (loaded, chunks) => {
      if (!total && (chunks.length === 1 || loaded < LONGEST_HEADER)) total = declaredSize(joined(chunks));
      onProgress?.({ loaded, total });
    });
    return (await Promise.all([started, loaded]))[1];
  }

  /**
   * Gives `use` a file as the engine takes it. The file may be gzipped.
   *
   * @template T
   * @param {FileSource} file
   * @param {(table: unknown) => T} use
   * @returns {Promise<T>}
   */
  async function withTable(file, use) {
    const checkSize = (/** @type {number} */ bytes) => bindings.Table.checkSize(file.name, bytes);
    if ("contents" in file && file.contents instanceof Blob) checkSize(file.contents.size);
    const read = async (/** @type {Bytes} */ stored) => {
      const isGzipped = stored[0] === 0x1f && stored[1] === 0x8b;
      const bytes = isGzipped ? await readAll(new Blob([stored]).stream().pipeThrough(new DecompressionStream("gzip")), checkSize) : stored;
      const plain = bindings.Table.plain(file.name, bytes);
      if (plain) return use(plain);
      await startDocuments();
      return use(bindings.Table.converted(documents.convert(file.name, bytes)));
    };
    return withBytes(file, read, checkSize);
  }

  /**
   * The engine leaves the last step of a workbook to the module that reads them.
   *
   * @param {Written} written
   * @param {Format} format
   * @returns {Promise<Written>}
   */
  async function finished(written, format) {
    if (format !== "xlsx") return written;
    await startDocuments();
    return { ...written, bytes: documents.workbook(written.bytes) };
  }

  return { model, withTable, startDocuments, finished };
}
