// Times the module and the site in Chromium, beside transformers.js with all-MiniLM-L6-v2 in int8.
// trainer/bench/run.py fetches that model and writes the inputs.

import { readFileSync } from "node:fs";
import { csv, keystrokes, quantile, row, shown, table } from "./common.js";
import { timeIndexing } from "./indexing.js";
import { aCollection, withSide } from "./sides.js";

const inputs = JSON.parse(readFileSync(process.argv[2]));
const PAIRS = { short: 300, paragraph: 40 };

const slowest95 = (times) => quantile(times, 0.95);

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
    const measure = aCollection(texts.slice(0, size), keystrokes(texts).slice(0, length === "short" ? undefined : 60));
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

timeIndexing(inputs.short.texts);
