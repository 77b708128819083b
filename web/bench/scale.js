// How `duplicates` and a keystroke grow from 10,000 rows to 100,000, in Chromium.
//
//   node web/bench/scale.js QUESTIONS.txt [SITE...]
//
// The file has 100,100 distinct questions or more, one a line. Each SITE is a built folder, by default target/site.

import { site } from "../tests/support.js";
import { keystrokes, quantile, readQuestions, row, shown, table } from "./common.js";
import { aCollection, withSide } from "./sides.js";

const SIZES = [10_000, 100_000];
const [texts, folders] = [readQuestions(process.argv[2]), process.argv.slice(3)];
if (texts.length < SIZES[1]) throw new Error(`${process.argv[2]} has only ${texts.length} questions`);

table("Build", "Rows", "`collection`, s", "`duplicates`, s", "Times the first size's", "Keystroke, median ms", "95th percentile", "MB");
for (const folder of folders.length ? folders : [site]) {
  let first;
  for (const size of SIZES) {
    const { open, group, keys, megabytes } = await withSide("ours", { folder }, aCollection(texts.slice(0, size), keystrokes(texts)));
    first ??= group;
    row(folder, ...[size, open / 1e3, group / 1e3, group / first, quantile(keys, 0.5), quantile(keys, 0.95), megabytes].map(shown));
  }
}
