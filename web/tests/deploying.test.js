import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { page, scratch, serve, server } from "./fixture.js";
import { host, root, site } from "./support.js";

/** The same sources, built with another model. */
const nextSite = join(root, "target/next-site");
const versionOf = (html) => String(html).match(/\?v=(\w+)/)[1];
const [VERSION, NEXT_VERSION] = [site, nextSite].map((folder) => versionOf(readFileSync(join(folder, "index.html"))));
const fetched = () => server.requests.map((url) => new URL(url, server.url).pathname.slice(new URL(server.url).pathname.length));

/** Until the service worker that the page asked for has stored the site, and answers for it. */
const untilKept = (query) =>
  page.waitForFunction((query) => navigator.serviceWorker.controller?.state === "activated" && navigator.serviceWorker.controller.scriptURL.includes(query), query);

async function visitUntilKept(url = server.url) {
  await page.goto(url);
  await untilKept(VERSION);
}

async function assertAnswers() {
  await page.getByRole("button", { name: "A typo" }).click();
  await page.getByRole("status").filter({ hasText: "Duplicate" }).waitFor();
}

async function openMarkdown() {
  await page.getByRole("link", { name: "Your questions" }).click();
  await page.getByLabel("Choose files").setInputFiles(scratch("faq.md", "# Why?"));
}

test("a first visit is at most 4.5 MB gzipped, and then every page works with the host gone", async (t) => {
  const caching = await host(site, { headers: { "cache-control": "max-age=600" } });
  t.after(caching.close);
  await visitUntilKept(caching.url);
  const names = caching.requests.map((url) => url.match(/([^/?]*)(\?|$)/)[1] || "index.html");
  const bytes = names.reduce((sum, name) => sum + gzipSync(readFileSync(join(site, name))).length, 0);
  assert.ok(names.includes("asked-before.safetensors") && bytes <= 4_500_000, `${bytes} bytes in ${names}`);

  await openMarkdown();
  await page.locator("#group-count").waitFor();
  caching.close();
  await page.reload();
  await page.getByRole("heading", { name: "1 question in faq.md" }).waitFor();
  await page.getByRole("link", { name: "Compare" }).click();
  await assertAnswers();
});

test("only the model in use is fetched, by the page and by its service worker", async () => {
  await visitUntilKept();
  assert.ok(!fetched().includes("open.safetensors"));
  await page.getByLabel("Model in use").selectOption("open");
  await untilKept("model=open");

  await page.evaluate(async () => {
    for (const name of await caches.keys()) await caches.delete(name);
    await (await navigator.serviceWorker.ready).unregister();
  });
  await page.goto("about:blank");
  server.requests.length = 0;
  await visitUntilKept();
  assert.ok(fetched().includes("open.safetensors") && !fetched().includes("asked-before.safetensors"));
  server.close();
  await page.reload();
  await assertAnswers();
});

for (const [fault, answer] of [["hangs", () => {}], ["answers 503", (response) => response.writeHead(503).end("Down")]]) {
  test(`the stored copy is shown while the host ${fault}`, async () => {
    await visitUntilKept();
    server.overrides.set("index.html", answer);
    await page.goto("about:blank");
    await page.goto(server.url);
    await assertAnswers();
  });
}

test("on a host that caches everything, a redeploy shows at the next visit, and then offline", async (t) => {
  const caching = await host(site, { headers: { "cache-control": "max-age=86400" } });
  t.after(caching.close);
  await visitUntilKept(caching.url);
  caching.deploy(nextSite);
  for (const afterwards of [() => untilKept(NEXT_VERSION).then(caching.close), () => {}]) {
    await page.goto("about:blank");
    await page.goto(caching.url);
    assert.equal(versionOf(await page.content()), NEXT_VERSION);
    await assertAnswers();
    await afterwards();
  }
});

for (const [name, type] of [["worker.js", "text/javascript"], ["engine_relaxed_bg.wasm", "application/wasm"]]) {
  test(`an old page that meets a new ${name} says so`, async () => {
    serve(name, readFileSync(join(nextSite, name)), type);
    await page.goto(server.url);
    await page.getByRole("alert").filter({ hasText: "a new version has been deployed" }).waitFor();
  });
}

test("a page that was open through a redeploy does not take the new reader of documents", async () => {
  await visitUntilKept();
  server.deploy(nextSite);
  await openMarkdown();
  await page.getByRole("alert").filter({ hasText: "a new version has been deployed" }).waitFor();
});
