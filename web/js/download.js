// Downloads that never wait for ever, and never mix two deployments.

/** @import { Failure } from "./asked-before.d.ts" */
import { failure, inFile } from "./failure.js";

/** How long a host may send nothing. A slow download may take any time in all. */
export const PATIENCE_SECONDS = 20;

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {(loaded: number, chunks: Bytes[]) => void} OnChunk */

export const stalled = () => failure("stalled", `the server sent nothing for ${PATIENCE_SECONDS} seconds`);

/** @param {string} version */
export function checkVersion(version) {
  if (version !== VERSION) throw failure("redeployed", "a new version has been deployed; reload the page");
}

/**
 * The address of one of this build's files. Next.js gives it with no origin.
 *
 * @param {URL} file
 */
export function versioned(file) {
  const url = new URL(file.href, location.href);
  if (url.protocol.startsWith("http")) url.searchParams.set("v", VERSION);
  return url.href;
}

/** @param {Bytes[]} chunks */
export function joined(chunks) {
  const bytes = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

/**
 * `onChunk` may throw, which ends the reading.
 *
 * @param {ReadableStream<Bytes> | null} stream
 * @param {OnChunk} [onChunk]
 */
export async function readAll(stream, onChunk) {
  const [reader, chunks] = [stream?.getReader(), /** @type {Bytes[]} */ ([])];
  try {
    for (let loaded = 0; ; ) {
      const chunk = (await reader?.read())?.value;
      if (!chunk) return joined(chunks);
      chunks.push(chunk);
      loaded += chunk.length;
      onChunk?.(loaded, chunks);
    }
  } finally {
    reader?.cancel().catch(() => {});
  }
}

/**
 * @param {string} url
 * @param {RequestCache} cache
 * @param {OnChunk} [onChunk]
 */
async function download(url, cache, onChunk) {
  const stop = new AbortController();
  const wait = () => setTimeout(() => stop.abort(), 1000 * PATIENCE_SECONDS);
  let timer = wait();
  try {
    const response = await fetch(url, { cache, signal: stop.signal });
    if (!response.ok) throw failure("missing", `the server answered ${response.status}`);
    return await readAll(response.body, (loaded, chunks) => {
      clearTimeout(timer);
      timer = wait();
      onChunk?.(loaded, chunks);
    });
  } catch (error) {
    if (stop.signal.aborted) throw stalled();
    // That is all that `fetch` tells of a dead host, a broken connection or a blocked request.
    throw error instanceof TypeError ? failure("unreachable", "the server could not be reached, or the request was blocked") : error;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Runs `use` on the bytes at an address. If that fails, it tries once more past the browser's cache,
 * which may hold a host's error page under the file's name.
 *
 * @template T
 * @param {{ name: string, url: string }} file
 * @param {(bytes: Bytes) => T | Promise<T>} use
 * @param {OnChunk} [onChunk]
 * @returns {Promise<T>}
 */
export function withDownload({ name, url }, use, onChunk) {
  const attempt = async (/** @type {RequestCache} */ cache) => use(await download(url, cache, onChunk));
  const isFinal = (/** @type {Partial<Failure>} */ { kind, choices }) => kind === "stalled" || kind === "too_large" || choices?.length;
  return attempt("default")
    .catch((error) => (isFinal(error) ? Promise.reject(error) : attempt("reload")))
    .catch((error) => Promise.reject(inFile(name, error)));
}
