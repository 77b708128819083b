import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { page, serve, server } from "./fixture.js";
import { site } from "./support.js";

const file = (name) => readFileSync(join(site, name));
const VERSION = file("index.html").toString().match(/\?v=([\d-]+)/)[1];

async function visitUntilKept() {
  await page.goto(server.url);
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
}

async function assertAnswers() {
  await page.getByRole("button", { name: "A typo" }).click();
  await page.getByRole("status").filter({ hasText: "Duplicate" }).waitFor();
}

function redeploy(...names) {
  for (const name of names) {
    serve(name, file(name).toString().replaceAll(VERSION, "2"), name.endsWith("js") ? "text/javascript" : "text/html");
  }
}

test("the whole site is at most 3.2 MB gzipped", () => {
  const entries = readdirSync(site, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const sizes = entries.map((entry) => gzipSync(readFileSync(join(entry.parentPath, entry.name))).length);
  assert.ok(sizes.length > 8 && sizes.reduce((sum, size) => sum + size) <= 3_200_000, String(sizes));
});

test("after one visit, which fetches the model once, every page works with the host gone", async () => {
  await visitUntilKept();
  assert.equal(server.requests.filter((url) => url.includes("safetensors")).length, 1);
  server.close();
  await page.reload();
  await assertAnswers();
  await page.getByRole("link", { name: "Your questions" }).click();
  await page.getByRole("button", { name: "Try a sample FAQ" }).click();
  await page.locator("#group-count").waitFor();
});

test("a redeploy shows at the next visit, with none of the old engine", async () => {
  await visitUntilKept();
  redeploy("index.html", "asked-before.js", "worker.js", "offline.js");
  server.requests.length = 0;
  await page.reload();
  await assertAnswers();
  const names = new Set(server.requests.filter((url) => url.endsWith("?v=2") && !url.includes("documents")).map((url) => url.match(/([^/]+)\?/)[1]));
  assert.deepEqual([...names].sort(), ["asked-before.js", "asked-before.safetensors", "engine.js", "engine_bg.wasm", "worker.js"]);
});

test("an old script that meets a new worker says so", async () => {
  redeploy("worker.js");
  await page.goto(server.url);
  await page.getByRole("alert").filter({ hasText: "a new version has been deployed" }).waitFor();
});
