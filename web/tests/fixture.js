// Gives each test a fresh page and host, in the browser that TEST_BROWSER names.

import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach } from "node:test";
import axe from "axe-core";
import { host, launch } from "./support.js";

export { native, run, scratch, trainArticleModel } from "./scratch.js";

export let server, page;
let browser, crashes;

/** In a browser profile of its own. */
export async function newPage() {
  const page = await browser.newPage();
  // Firefox reports a missing worker and what a policy blocks in this way too, though the page handles them.
  page.on("pageerror", (error) => /Loading Worker|Content-Security-Policy/.test(`${error} ${error.stack}`) || crashes.push(error));
  return page;
}

before(async () => {
  browser = await launch(process.env.TEST_BROWSER);
});
after(() => browser.close());

beforeEach(async () => {
  crashes = [];
  [server, page] = await Promise.all([host(), newPage()]);
});
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  server.close();
  assert.deepEqual(crashes, []);
});

export const button = (name) => page.getByRole("button", { name });
export const heading = (name) => page.getByRole("heading", { name }).waitFor();
export const choose = (...paths) => page.getByLabel("Choose files").setInputFiles(paths);

export function serve(name, contents, type = "text/plain") {
  server.overrides.set(name, (response) => response.setHeader("content-type", type).end(contents));
}

const sticksOut = () => page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);

/** In light on a desktop and in dark on a phone, where nothing may stick out sideways, even with text of twice the size. */
export async function assertAccessible() {
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of [["dark", 340], ["light", 1100]]) {
    await page.setViewportSize({ width, height: 700 });
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => globalThis.axe.run());
    assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
    for (const size of ["200%", ""]) {
      await page.evaluate((size) => document.documentElement.style.setProperty("font-size", size), size);
      assert.ok(!(await sticksOut()), `it is wider than ${width} pixels, with text of ${size || "100%"}`);
    }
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

/** Presses a button, and gives the file that it saves: its text without any byte order mark, or its bytes. */
export async function downloaded(name, form = "text") {
  await page.evaluate(() => {
    globalThis.saved = new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = function () {
        resolve(fetch(this.href).then((response) => response.arrayBuffer()));
      };
    });
  });
  await button(name).click();
  const bytes = Buffer.from(await page.evaluate(async () => [...new Uint8Array(await globalThis.saved)]));
  return form === "text" ? new TextDecoder().decode(bytes) : bytes;
}
