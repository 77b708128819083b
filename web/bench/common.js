// What the benchmarks share: their inputs and their tables.

import { readFileSync } from "node:fs";

const KEYSTROKES = 300;

/** @param {string} path A file of one question a line. */
export const readQuestions = (path) => readFileSync(path, "utf8").split("\n").filter(Boolean);

/** @type {(header: string, rows: string[][]) => string} */
export const csv = (header, rows) => [header, ...rows.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`))].join("\n");

/**
 * Of the last questions, as they would be typed: three lengths of each.
 *
 * @param {string[]} texts
 */
export const keystrokes = (texts) =>
  texts.slice(-KEYSTROKES / 3).flatMap((text) => [0.4, 0.7, 1].map((share) => text.slice(0, Math.ceil(share * text.length))));

/** @type {(times: number[], share: number) => number} */
export const quantile = (times, share) => times.toSorted((a, b) => a - b)[Math.floor(share * times.length)];

/** @type {(value?: number) => string} */
export const shown = (value) => (value === undefined ? "" : value.toLocaleString("en", { maximumSignificantDigits: 3 }));

/** @type {(...cells: string[]) => void} */
export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** @param {string[]} header */
export function table(...header) {
  console.log();
  row(...header);
  row(...header.map(() => "---"));
}
