// Starts one of our WebAssembly modules, or says why it cannot be.

/** @import { Bytes } from "./download.js" */
import { checkVersion } from "./download.js";
import { failure } from "./failure.js";

const EMPTY_MODULE = [0, 97, 115, 109, 1, 0, 0, 0];
/** Declares the type of a function that returns a SIMD vector. */
const SIMD_TYPE = [1, 5, 1, 96, 0, 1, 123];

/** Declares a function that gives `i8x16.relaxed_swizzle` of two splats. */
const RELAXED_FUNCTION = [3, 2, 1, 0, 10, 15, 1, 13, 0, 65, 1, 253, 15, 65, 2, 253, 15, 253, 128, 2, 11];

export const hasRelaxedSimd = () => WebAssembly.validate(new Uint8Array([...EMPTY_MODULE, ...SIMD_TYPE, ...RELAXED_FUNCTION]));

/** Asked before any download, since no download would help. */
export async function checkWebAssembly() {
  if (!globalThis.WebAssembly?.validate(new Uint8Array([...EMPTY_MODULE, ...SIMD_TYPE]))) {
    throw failure("unsupported", "this browser is too old, or has WebAssembly turned off");
  }
  await WebAssembly.compile(new Uint8Array(EMPTY_MODULE)).catch(() => {
    throw failure("forbidden", "this page's host forbids WebAssembly: its Content Security Policy needs 'wasm-unsafe-eval'");
  });
}

/**
 * @param {{ default(options: { module_or_path: WebAssembly.Module }): Promise<unknown> }} bindings
 * @param {Bytes} bytes
 */
export async function instantiate(bindings, bytes) {
  const module = await WebAssembly.compile(bytes).catch(() => {
    throw failure("missing", "this is not the WebAssembly file that was deployed");
  });
  checkVersion(new TextDecoder().decode(WebAssembly.Module.customSections(module, "version")[0]));
  await bindings.default({ module_or_path: module });
  return module;
}
