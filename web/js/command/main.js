#!/usr/bin/env node
// `npx asked-before index`: the native command's engine and bytes, with Node alone.

import * as documents from "bindings:documents";
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { modelFile } from "../client/model.js";
import { machine, node } from "../client/node.js";
import { describe } from "../failure.js";
import { withFileOrDownload } from "../worker/disk.js";
import { bindings } from "../worker/engine.js";
import { fileReader } from "../worker/files.js";
import { share } from "../worker/helpers.js";
import { ADVICE, readFlags, USAGE, UsageError } from "./flags.js";
import { refuseOverwriting, writeWhole } from "./output.js";

const isFolder = (/** @type {string} */ path) => statSync(path, { throwIfNoEntry: false })?.isDirectory();

/** What the walk over a site needs of the file system. */
const disk = {
  list: (/** @type {string} */ path) =>
    isFolder(path) ? readdirSync(path, { withFileTypes: true }).map((entry) => [entry.name, entry.isDirectory()]) : undefined,
  read: (/** @type {string} */ path) => readFileSync(path),
  realPath: (/** @type {string} */ folder) => realpathSync(folder),
};

/** A file's text may hold a terminal's escape codes. */
const log = (/** @type {string} */ text) => console.error("%s", text.replace(/[^\P{Cc}\n\t]/gu, (code) => `\\u{${code.charCodeAt(0).toString(16)}}`));

/** @param {NonNullable<ReturnType<typeof readFlags>>} flags */
async function index({ request, choice, keep, model: named }) {
  const model = named && named !== "open" && isFolder(named) ? join(named, "model.safetensors") : named;
  refuseOverwriting(request.out, [...request.inputs, ...(model ? [model] : [])]);
  const files = fileReader(withFileOrDownload, node.ownFiles());
  const [loaded] = await Promise.all([files.model(await modelFile(node, model)), files.startDocuments()]);

  const [rows, pages] = [new bindings.Files(), documents.gather(request, disk)];
  for (const [place, input] of request.inputs.entries()) {
    const file = input === "-" ? { name: "standard input", contents: new Blob([readFileSync(0)]) } : node.locate(input);
    const add = (/** @type {unknown} */ table) => rows.add(file.name, table, choice);
    if (pages[place]) add(bindings.Table.converted(pages[place]));
    else await files.withTable(file, add);
  }
  rows.report().forEach(log);

  const job = rows.publish(loaded.engine, keep);
  await share({ id: 0, isCancelled: false, report() {} }, job, loaded, machine);
  const { bytes, notices } = job.index();
  writeWhole(request.out, bytes);
  notices.forEach(log);
}

try {
  const flags = readFlags(process.argv.slice(2));
  if (flags) await index(flags);
  else console.log(USAGE);
} catch (error) {
  const isUsage = error instanceof UsageError;
  log(`error: ${describe(error)}`);
  const advice = isUsage ? "For the flags, run: npx asked-before --help" : ADVICE[/** @type {{ kind: string }} */ (error).kind];
  if (advice) log(advice);
  process.exitCode = isUsage ? 2 : 1;
}
