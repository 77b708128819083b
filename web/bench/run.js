// Times the module and the site in Chromium, beside transformers.js with all-MiniLM-L6-v2 in int8.
// trainer/bench/run.py fetches that model and writes the inputs.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root, site } from "../tests/support.js";
import { visit } from "./visit.js";

const inputs = JSON.parse(readFileSync(process.argv[2]));
const KEYSTROKES = 300;
const PAIRS = { short: 300, paragraph: 40 };

/** Each side leaves the same functions in its page. */
const SIDES = {
  ours: {
    folder: site,
    async setUp() {
      globalThis.side = await (await import("./asked-before.js")).load();
    },
  },
  theirs: {
    folder: join(root, ".tools/peer"),
    async setUp() {
      const modules = new URL("node_modules/", location.href).href;
      const { env, pipeline, dot } = await import(`${modules}@huggingface/transformers/dist/transformers.min.js`);
      Object.assign(env, { allowRemoteModels: false, allowLocalModels: true, localModelPath: "models/" });
      env.backends.onnx.wasm.wasmPaths = `${modules}onnxruntime-web/dist/`;
      const extract = await pipeline("feature-extraction", "Xenova/all-MiniLM-L6-v2", { dtype: "q8" });
      const embed = async (texts) => (await extract(texts, { pooling: "mean", normalize: true })).tolist();
      globalThis.side = {
        compare: async (...pair) => dot(...(await embed(pair))),
        // Its best case: batches of like length.
        async collection(texts) {
          const [sorted, vectors] = [texts.toSorted((a, b) => a.length - b.length), []];
          for (let at = 0; at < sorted.length; at += 16) vectors.push(...(await embed(sorted.slice(at, at + 16))));
          const search = async (text) => {
            const [query] = await embed([text]);
            return vectors.reduce((best, vector) => Math.max(best, dot(query, vector)), -1);
          };
          return { search };
        },
      };
    },
  },
};

async function withSide(name, options, measure) {
  const visitor = await visit(SIDES[name].folder, options);
  visitor.server.overrides.set("blank", (response) => response.setHeader("content-type", "text/html").end("<!doctype html>"));
  await visitor.page.addInitScript(() => {
    globalThis.timed = async (work) => {
      const start = performance.now();
      await work();
      return performance.now() - start;
    };
  });
  const start = performance.now();
  await visitor.page.goto(visitor.server.url + (options.page ?? "blank"));
  if (options.page === undefined) await visitor.page.evaluate(SIDES[name].setUp);
  const figures = await measure(visitor, start);
  const megabytes = await visitor.megabytes();
  await visitor.close();
  return { ...figures, megabytes };
}

const shown = (value) => (value === undefined ? "" : value.toLocaleString("en", { maximumSignificantDigits: 3 }));
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
function table(...header) {
  console.log();
  row(...header);
  row(...header.map(() => "---"));
}

/** Of the first questions, as they would be typed: three lengths of each. */
const keystrokes = (texts) =>
  texts.slice(-KEYSTROKES / 3).flatMap((text) => [0.4, 0.7, 1].map((share) => text.slice(0, Math.ceil(share * text.length))));
const slowest95 = (times) => times.toSorted((a, b) => a - b)[Math.floor(0.95 * times.length)];

async function firstAnswer({ page, traffic }, start) {
  await page.evaluate(() => side.compare("Why is ice slippery?", "What makes ice slick?"));
  return { seconds: (performance.now() - start) / 1e3, download: traffic.bytes / 1e6 };
}

async function firstAnswerOnSite({ page, traffic }, start) {
  await page.getByRole("button", { name: "Reworded" }).click();
  await page.waitForFunction(() => document.querySelector("[role=status]").textContent.includes("%"));
  const figures = { seconds: (performance.now() - start) / 1e3, download: traffic.bytes / 1e6 };
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  return { ...figures, whole: traffic.bytes / 1e6 };
}

const aPair = (pairs) => ({ page }) =>
  page.evaluate(async (pairs) => {
    const all = async () => {
      for (const [first, second] of pairs) await side.compare(first, second);
    };
    await all();
    return { milliseconds: (await timed(all)) / pairs.length };
  }, pairs);

const aCollection = (texts, typed) => ({ page }) =>
  page.evaluate(async ([texts, typed]) => {
    let faq;
    const open = await timed(async () => {
      faq = await side.collection(texts);
    });
    const [group, regroup] = faq.duplicates ? [await timed(faq.duplicates), await timed(() => faq.duplicates({ threshold: 0.7 }))] : [];
    const keys = [];
    for (const text of typed) keys.push(await timed(() => faq.search(text)));
    return { open, group, regroup, keys };
  }, [texts, typed]);

const csv = (header, rows) => [header, ...rows.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`))].join("\n");

/** From choosing a file to its groups, and then from each keystroke to the change in the results. */
const onPage = (file, done, typed = []) => async ({ page }) => {
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  const start = performance.now();
  await page.getByLabel("Choose files").setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from(file) });
  await page.waitForFunction((done) => document.querySelector(done), done, { polling: 50 });
  const open = performance.now() - start;
  const keys = await page.evaluate(async (typed) => {
    const keys = [];
    for (const text of typed) {
      const [box, results] = ["search", "results"].map((id) => document.getElementById(id));
      const type = (value) => new Promise((resolve) => {
        const observer = new MutationObserver(() => resolve(observer.disconnect()));
        observer.observe(results, { childList: true, subtree: true });
        box.value = value;
        box.dispatchEvent(new Event("input", { bubbles: true }));
      });
      keys.push(await timed(() => type(text)));
      await type("");
    }
    return keys;
  }, typed);
  return { open, keys };
};

const slow = { bitsPerSecond: 10e6 };
// A first, fast visit has the host compress the files, so that the timed one does not wait for that.
for (const name of ["ours", "theirs"]) await withSide(name, {}, firstAnswer);
await withSide("ours", { page: "" }, firstAnswerOnSite);
const [module, whole] = [await withSide("ours", slow, firstAnswer), await withSide("ours", { ...slow, page: "" }, firstAnswerOnSite)];
const peer = await withSide("theirs", slow, firstAnswer);
table("In Chromium", "Ours", "transformers.js", "Ratio");
const beside = (what, ours, theirs) => row(what, shown(ours), shown(theirs), shown(theirs / ours));
beside("MB to the module's first answer", module.download, peer.download);
beside("MB to the site's first answer", whole.download, peer.download);
beside("MB of the site, ready to go offline", whole.whole, peer.download);
beside("Seconds to the module's first answer at 10 Mbit/s", module.seconds, peer.seconds);
beside("Seconds to the site's first answer at 10 Mbit/s", whole.seconds, peer.seconds);
for (const [length, { pairs }] of Object.entries(inputs)) {
  const measure = aPair(pairs.slice(0, PAIRS[length]));
  const [ours, theirs] = [await withSide("ours", {}, measure), await withSide("theirs", {}, measure)];
  beside(`Milliseconds for a ${length} pair`, ours.milliseconds, theirs.milliseconds);
  beside("Peak MB for that", ours.megabytes, theirs.megabytes);
}

table("Module", "Rows", "`collection`, s", "`duplicates`, s", "Again at 0.7, s", "`search`, ms", "MB", "Peer: embedding, s", "Keystroke, ms", "MB", "Ratio for a file", "For a keystroke");
for (const [length, { sizes, texts }] of Object.entries(inputs)) {
  for (const size of sizes) {
    const measure = aCollection(texts.slice(0, size), keystrokes(texts).slice(0, length === "short" ? KEYSTROKES : 60));
    const ours = await withSide("ours", {}, measure);
    // At the largest size the peer would take a quarter of an hour.
    const theirs = size < sizes.at(-1) && (await withSide("theirs", {}, measure));
    const peer = theirs
      ? [theirs.open / 1e3, slowest95(theirs.keys), theirs.megabytes, theirs.open / (ours.open + ours.group), slowest95(theirs.keys) / slowest95(ours.keys)]
      : Array(5).fill();
    row(length, ...[size, ours.open / 1e3, ours.group / 1e3, ours.regroup / 1e3, slowest95(ours.keys), ours.megabytes, ...peer].map(shown));
  }
}

table("Page", "Rows", "A file to its groups, s", "Keystroke, ms", "MB", "A file of pairs to its scores, s", "MB");
for (const [length, { sizes, texts, pairs }] of Object.entries(inputs)) {
  // The module's table has the largest size, where the page adds nothing to it.
  for (const size of sizes.slice(0, -1)) {
    const files = [csv("question", texts.slice(0, size).map((text) => [text])), csv("question1,question2,label", pairs.slice(0, size))];
    const grouped = await withSide("ours", { page: "#questions" }, onPage(files[0], "#group-count", keystrokes(texts).slice(0, 60)));
    const scored = await withSide("ours", { page: "#questions" }, onPage(files[1], "ol.rows"));
    row(length, ...[size, grouped.open / 1e3, slowest95(grouped.keys), grouped.megabytes, scored.open / 1e3, scored.megabytes].map(shown));
  }
}
