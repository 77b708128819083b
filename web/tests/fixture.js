// Gives each test a fresh page and host, in the browser that TEST_BROWSER names.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach } from "node:test";
import axe from "axe-core";
import { binary, host, launch } from "./support.js";

export let server, page;
let browser, folder, crashes;

before(async () => {
  browser = await launch(process.env.TEST_BROWSER);
});
after(() => browser.close());

beforeEach(async () => {
  [server, page] = await Promise.all([host(), browser.newPage()]);
  [folder, crashes] = [mkdtempSync(join(tmpdir(), "asked-before-")), []];
  // Firefox reports a missing worker in this way too, though the page handles it.
  page.on("pageerror", (error) => String(error.stack).includes("Loading Worker") || crashes.push(error));
});
afterEach(async () => {
  await page.context().close();
  server.close();
  rmSync(folder, { recursive: true });
  assert.deepEqual(crashes, []);
});

/** A path in this test's own folder, with `contents` if there are any. */
export function scratch(name, contents) {
  if (contents !== undefined) writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

export const run = (...args) => execFileSync(binary, args, { encoding: "utf8", stdio: "pipe", cwd: folder });
export const native = (first, second, ...flags) => JSON.parse(run("compare", first, second, "--json", ...flags));

/** Returns the file of a tiny model of the article's recipe. */
export function trainArticleModel() {
  const pairs = scratch("pairs.csv", `q1,q2,label\n${"why is ice,is ice,1\nwhy,ice,0\n".repeat(10)}`);
  const vectors = scratch("vectors.txt", "why 1 0 2\nis 0 1 -1\nice 2 2 0\n");
  run("--recipe", "article", "--data", pairs, "--vectors", vectors, "--device", "cpu", "--epochs", "2", "--out", "run");
  return scratch("run/model.safetensors");
}

export function serve(name, contents, type = "text/plain") {
  server.overrides.set(name, (response) => response.setHeader("content-type", type).end(contents));
}

/** In light on a desktop and in dark on a phone, where nothing may stick out sideways either. */
export async function assertAccessible() {
  await page.evaluate(axe.source);
  for (const [scheme, width] of [["dark", 340], ["light", 1100]]) {
    await page.setViewportSize({ width, height: 700 });
    const found = await page.evaluate(async (scheme) => {
      const root = document.documentElement;
      root.style.colorScheme = scheme;
      const { violations } = await globalThis.axe.run();
      const overflow = root.scrollWidth > root.clientWidth ? ["overflow"] : [];
      return [...overflow, ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)];
    }, scheme);
    assert.deepEqual(found, []);
  }
}

export const paste = (box, text, copies) =>
  box.evaluate(
    (box, [text, copies]) => {
      const event = new ClipboardEvent("paste", { bubbles: true, cancelable: true });
      Object.defineProperty(event, "clipboardData", { value: { getData: () => text.repeat(copies) } });
      box.dispatchEvent(event);
    },
    [text, copies],
  );

/** Presses a button, and gives the text of the file that it saves, without its byte order mark. */
export async function downloaded(name) {
  await page.evaluate(() => {
    globalThis.saved = new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = function () {
        resolve(fetch(this.href).then((response) => response.text()));
      };
    });
  });
  await page.getByRole("button", { name }).click();
  return page.evaluate(() => globalThis.saved);
}
