// The tables that the engine writes, as files.

/** @import { Format, Saved } from "../asked-before.d.ts" */
/** @import { Written } from "../protocol.d.ts" */

/** @type {Record<Format, string>} */
const TYPES = {
  csv: "text/csv",
  tsv: "text/tab-separated-values",
  json: "application/json",
  jsonl: "application/jsonl",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
};

/** @param {Format} format */
export function checkFormat(format) {
  if (!Object.hasOwn(TYPES, format)) throw new RangeError(`format must be one of ${Object.keys(TYPES).join(", ")}`);
}

/**
 * @param {Written} written
 * @param {Format} format
 * @returns {Saved}
 */
export function toSaved({ bytes, notices }, format) {
  // The mark tells Excel that it is UTF-8.
  const mark = TYPES[format].startsWith("text/") ? "\ufeff" : "";
  return { file: new Blob([mark, bytes], { type: TYPES[format] }), notices };
}
