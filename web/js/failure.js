// Errors that a program can act on without reading their text.

/** @import { Failure } from "./asked-before.d.ts" */

/**
 * @param {Failure["kind"]} kind
 * @param {string} message
 * @returns {Failure}
 */
export const failure = (kind, message) => Object.assign(new Error(message), { kind });

/** @type {(error: unknown) => string} */
export const describe = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Says which file an error is about, unless it says so already.
 *
 * @param {string} file
 * @param {unknown} error
 * @returns {Error}
 */
export function inFile(file, error) {
  if (error instanceof Error && "file" in error) return error;
  const reason = describe(error);
  return Object.assign(new Error(`${file}: ${reason}`), { kind: "damaged" }, error instanceof Error && error, { file, reason });
}
