// What callers give as a file or as rows, in the form that the worker takes.

/** @import { Choice, Source } from "../asked-before.d.ts" */
/** @import { FileSource } from "../protocol.d.ts" */
/** @import { Platform } from "./model.js" */

/**
 * @param {Platform} platform
 * @param {string | URL | Blob} source
 * @returns {Promise<FileSource>}
 */
export async function toFile(platform, source) {
  if (typeof source === "string" || source instanceof URL) return platform.locate(source);
  if (!(source instanceof Blob)) throw new TypeError("a source is a URL, a File, or an array of rows or of files");
  return { name: source instanceof File ? source.name : "the file", contents: await platform.contents(source) };
}

/**
 * @param {Platform} platform
 * @param {Source} source
 * @returns {Promise<FileSource[]>}
 */
export async function toFiles(platform, source) {
  if (typeof source !== "object" || source === null || !(Symbol.iterator in source)) return [await toFile(platform, source)];
  const items = [...source];
  if (items.length && items.every((item) => item instanceof Blob || item instanceof URL)) {
    return Promise.all(items.map((item) => toFile(platform, item)));
  }
  const json = JSON.stringify(items, (_, value) => (typeof value === "bigint" ? String(value) : value));
  return [await toFile(platform, new File([json], "rows.json"))];
}

/**
 * Picks a choice out of a call's options.
 *
 * @param {Choice} options
 * @returns {Choice}
 */
export const toChoice = ({ columns = [], id, sheets = [], header, lines = false }) => ({ columns, id, sheets, header, lines });
