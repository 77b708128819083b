// Answers the client's calls with the WebAssembly engine, off the caller's thread.

/** @import { Criterion } from "../asked-before.d.ts" */
/** @import { Call, Reply, Request } from "../protocol.d.ts" */
/** @import { FileReader, Loaded, WithAddress } from "./files.js" */
/** @import { Machine } from "./helpers.js" */
/** @import { Task } from "./jobs.js" */
import { checkVersion } from "../download.js";
import { describe } from "../failure.js";
import { checkWebAssembly } from "../webassembly.js";
import { BUILDS, bindings } from "./engine.js";
import { fileReader } from "./files.js";
import { share } from "./helpers.js";
import { complete, lastResult } from "./jobs.js";

let /** @type {WithAddress} */ withAddress, /** @type {Machine} */ machine, /** @type {FileReader} */ files, /** @type {Loaded} */ loaded;
/**
 * Each under the id of the call that opened it.
 *
 * @type {Map<number, { encoded: any, grouping: ReturnType<typeof lastResult>, overlap: ReturnType<typeof lastResult> }>}
 */
const collections = new Map();
/** @type {Map<number, Task>} */
const tasks = new Map();

/** @param {number} handle */
function opened(handle) {
  const collection = collections.get(handle);
  if (!collection) throw new Error("the collection was closed");
  return collection;
}

const encoded = (/** @type {number} */ handle) => opened(handle).encoded;

/** @type {(task: Task, job: any) => Promise<any>} */
const completeShared = (task, job) => complete(task, job, () => job.step(), () => share(task, job, loaded, machine));

/** @type {(task: Task, handle: number, criterion: Criterion) => Promise<unknown>} */
const grouping = (task, handle, criterion) =>
  opened(handle).grouping(criterion, () => complete(task, new bindings.Grouping(criterion), (job) => encoded(handle).group(job)));

/** @type {(task: Task, handle: number, other: number, criterion: Criterion) => Promise<unknown>} */
function overlap(task, handle, other, criterion) {
  const step = (/** @type {unknown} */ job) => encoded(handle).match(job, encoded(other));
  // What is suggested does not depend on the threshold of topics.
  const question = [other, criterion.related || criterion.threshold];
  return opened(handle).overlap(question, () => complete(task, new bindings.Matching(criterion), step));
}

/** @type {{ [Name in Call["call"]]: (request: Extract<Call, { call: Name }>, task: Task) => unknown }} */
const calls = {
  async load({ version, modules, model }, task) {
    checkVersion(version);
    // It also tells the client that this script has arrived.
    task.report({ loaded: 0, total: 0 });
    await checkWebAssembly();
    files = fileReader(withAddress, modules);
    loaded = await files.model(model, task.report);
    return loaded.engine.card();
  },

  compare: ({ first, second, explain }) => loaded.engine.compare(first, second, explain),

  async adopt({ version, copy }) {
    checkVersion(version);
    await BUILDS[copy.build].default({ module_or_path: copy.module });
    loaded = { copy, engine: new BUILDS[copy.build].Engine(copy.model) };
  },

  fill: ({ order }) => loaded.engine.fill(order),

  async predict({ file, choice, format }, task) {
    const job = await files.withTable(file, (table) => new bindings.Scoring(file.name, table, choice, format));
    const { summary, tables } = (await completeShared(task, job)).finish();
    return { summary, csv: tables[0], other: tables[1] && (await files.finished(tables[1], format)) };
  },

  async open(request, task) {
    const rows = new bindings.Files();
    try {
      for (const { file, choice } of request.files) await files.withTable(file, (table) => rows.add(file.name, table, choice));
      const job = await completeShared(task, rows.encode(loaded.engine));
      collections.set(task.id, { encoded: job.finish(), grouping: lastResult(), overlap: lastResult() });
      return { handle: task.id, summary: encoded(task.id).summary() };
    } finally {
      rows.free();
    }
  },

  search: ({ handle, query, options }) => encoded(handle).search(query, options),

  rows: ({ handle, places }) => encoded(handle).rows(places),

  async group({ handle, criterion, decisions }, task) {
    const groups = await grouping(task, handle, criterion);
    return encoded(handle).groups(groups, decisions);
  },

  async against({ handle, other, criterion }, task) {
    const matches = await overlap(task, handle, other, criterion);
    return encoded(other).matches(matches);
  },

  async write({ handle, other, criterion, decisions, format }, task) {
    const groups = await grouping(task, handle, criterion);
    if (other === undefined) return files.finished(encoded(handle).write(groups, decisions, format), format);
    const matches = await overlap(task, handle, other, criterion);
    return files.finished(encoded(handle).writeAgainst(groups, decisions, format, encoded(other), matches), format);
  },

  readDecisions: ({ handle, file }) => files.withTable(file, (table) => encoded(handle).readDecisions(file.name, table)),

  writeDecisions: ({ handle, decisions, format }) => files.finished(encoded(handle).writeDecisions(decisions, format), format),

  close({ handle }) {
    collections.get(handle)?.encoded.free();
    collections.delete(handle);
  },

  cancel(_, task) {
    task.isCancelled = true;
    // It may have been opened just before this came.
    calls.close({ call: "close", handle: task.id }, task);
  },
};

/**
 * Gives the function that answers each request.
 *
 * @param {(reply: Reply) => void} reply
 * @param {WithAddress} read
 * @param {Machine} own
 */
export function serve(reply, read, own) {
  [withAddress, machine] = [read, own];
  return async (/** @type {Request} */ { id, request }) => {
    const task = tasks.get(id) ?? { id, isCancelled: false, report: (progress) => reply({ id, progress }) };
    tasks.set(id, task);
    try {
      reply({ id, result: await calls[request.call](/** @type {never} */ (request), task) });
    } catch (error) {
      reply({ id, error: describe(error), details: error instanceof Error ? { ...error } : {} });
    } finally {
      tasks.delete(id);
    }
  };
}
