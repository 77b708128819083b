// The index, written whole or not at all.

import { chmodSync, existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * @param {string} out
 * @param {string[]} inputs
 */
export function refuseOverwriting(out, inputs) {
  const isOut = (/** @type {string} */ input) => existsSync(input) && realpathSync(input) === realpathSync(out);
  if (existsSync(out) && inputs.some(isOut)) throw new Error(`--out is the input file, ${out}; choose another name`);
}

/**
 * @param {string} out
 * @param {Uint8Array} bytes
 */
export function writeWhole(out, bytes) {
  if (out === "-") return void process.stdout.write(bytes);
  const replaced = statSync(out, { throwIfNoEntry: false });
  // Renaming over a device or a pipe would replace it.
  if (replaced && !replaced.isFile()) return writeFileSync(out, bytes);
  // Through a link to its target, so that the link survives.
  const target = replaced ? realpathSync(out) : out;
  const unfinished = join(dirname(target), `.asked-before-${process.pid}.part`);
  // With a listener, a signal waits for the end of this function.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(130));
  try {
    writeFileSync(unfinished, bytes, { flush: true });
    if (replaced) chmodSync(unfinished, replaced.mode);
    renameSync(unfinished, target);
  } catch (error) {
    rmSync(unfinished, { force: true });
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
    throw new Error(`cannot write ${out}: ${code === "ENOENT" ? "its folder does not exist" : message}`);
  }
}
