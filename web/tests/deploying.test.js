import assert from "node:assert/strict";
import {  readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { page, scratch, serve, server } from "./fixture.js";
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

test("a first visit is at most 3.2 MB gzipped, and then every page works with the host gone", async () => {
  await visitUntilKept();
  const names = server.requests.map((url) => new URL(url, server.url).pathname.slice(new URL(server.url).pathname.length));
  const bytes = names.reduce((sum, name) => sum + gzipSync(file(name || "index.html")).length, 0);
  assert.ok(bytes > 2_000_000 && bytes <= 3_200_000, `${bytes} bytes in ${names}`);

  await page.getByRole("link", { name: "Your questions" }).click();
  const openPage = async () => {
    await page.getByLabel("Choose files").setInputFiles(scratch("faq.md", "# Why?"));
    await page.locator("#group-count").waitFor();
  };
  await page.reload();
  await openPage();
  server.close();
  await page.reload();
  await openPage();
  await page.getByRole("link", { name: "Compare" }).click();
  await assertAnswers();
});

test("a redeploy shows at the next visit, with none of the old engine", async () => {
  await visitUntilKept();
  redeploy("index.html", "asked-before.js", "worker.js", "engine.js", "offline.js");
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

test("a page that was open through a redeploy does not take the new reader of documents", async () => {
  await visitUntilKept();
  redeploy("documents.js");
  await page.getByRole("link", { name: "Your questions" }).click();
  await page.getByLabel("Choose files").setInputFiles(scratch("faq.md", "# Why?"));
  await page.getByRole("alert").filter({ hasText: "a new version has been deployed" }).waitFor();
});
