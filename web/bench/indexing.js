// Times `npx asked-before index` on 10,000 entries, beside transformers.js embedding them in Node.
//
//   node web/bench/indexing.js QUESTIONS.txt
//
// The file has one question a line. `./dev bench` installs the peer.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { root, site } from "../tests/support.js";
import { readQuestions, row, shown, table } from "./common.js";

const ENTRIES = 10_000;
const ENTRIES_ON_A_PAGE = 20;
/** An answer is made of this many other questions, which is about 45 words. */
const SENTENCES_IN_AN_ANSWER = 4;

/** At its best: all-MiniLM-L6-v2 in int8, on native onnxruntime, in batches of like length. */
const PEER = `
  import { readFileSync } from "node:fs";
  import { env, pipeline } from "@huggingface/transformers";
  Object.assign(env, { allowRemoteModels: false, localModelPath: "models/" });
  const texts = JSON.parse(readFileSync(process.argv[1])).sort((a, b) => a.length - b.length);
  const extract = await pipeline("feature-extraction", "Xenova/all-MiniLM-L6-v2", { dtype: "q8" });
  for (let at = 0; at < texts.length; at += 32) await extract(texts.slice(at, at + 32), { pooling: "mean", normalize: true });`;

/**
 * From the start of a Node process to its end.
 *
 * @param {string} cwd
 * @param {string[]} args
 */
function seconds(cwd, ...args) {
  const start = performance.now();
  execFileSync(process.execPath, args, { cwd, stdio: "pipe" });
  return (performance.now() - start) / 1e3;
}

/** @type {(text: string) => string} */
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** @param {string[]} texts */
export function timeIndexing(texts) {
  const [folder, questions] = [mkdtempSync(join(tmpdir(), "asked-before-")), texts.slice(0, ENTRIES)];
  const answer = (/** @type {number} */ place) =>
    Array.from({ length: SENTENCES_IN_AN_ANSWER }, (_, n) => texts[(ENTRIES + SENTENCES_IN_AN_ANSWER * place + n) % texts.length]).join(" ");
  const sections = questions.map((question, place) => `<h2 id="q${place}">${escaped(question)}</h2><p>${escaped(answer(place))}</p>`);
  for (let at = 0; at < sections.length; at += ENTRIES_ON_A_PAGE) {
    writeFileSync(join(folder, `${at}.html`), `<!doctype html><main>${sections.slice(at, at + ENTRIES_ON_A_PAGE).join("\n")}</main>`);
  }
  const inputs = [
    ["Questions in a file", "questions.json", questions],
    ["Questions and answers in a site", ".", questions.map((question, place) => `${question} ${answer(place)}`)],
  ];
  writeFileSync(join(folder, "questions.json"), JSON.stringify(questions));

  table(`${shown(questions.length)} entries in Node`, "`index`, s", "transformers.js, s", "Ratio");
  for (const [name, input, embedded] of inputs) {
    writeFileSync(join(folder, "embedded.json"), JSON.stringify(embedded));
    const ours = seconds(folder, join(site, "node-command.js"), "index", input, "--out", "faq.index");
    const theirs = seconds(join(root, ".tools/peer"), "--input-type=module", "-e", PEER, join(folder, "embedded.json"));
    row(name, ...[ours, theirs, theirs / ours].map(shown));
  }
  rmSync(folder, { recursive: true });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) timeIndexing(readQuestions(process.argv[2]));
