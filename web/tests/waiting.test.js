// Nothing waits for ever. The stalls run side by side, since each takes its twenty seconds.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newPage, page, server } from "./fixture.js";
import { host, site } from "./support.js";

const hang = () => {};
const stall = (response, body) => response.write(body.subarray(0, 5_000));
const drop = (response) => response.destroy();

async function assertRecovers(t, [file, answer, message]) {
  const [own, visitor] = [await host(), await newPage()];
  t.after(own.close);
  own.overrides.set(file, answer);
  // A script that hangs holds up the page's load event.
  await visitor.goto(own.url, { waitUntil: "commit" });
  await visitor.getByRole("alert").filter({ hasText: message }).waitFor({ timeout: 90_000 });
  own.overrides.clear();
  await visitor.getByText("Retry", { exact: true }).filter({ visible: true }).click();
  await visitor.getByRole("status").filter({ hasText: "Type two questions" }).waitFor({ timeout: 90_000 });
}

test("a stalled download, a blocked script and a dead host each end in plain words and a Retry that works", async (t) => {
  const faults = [
    ["asked-before.safetensors", stall, "The download stopped"],
    ["engine_relaxed_bg.wasm", hang, "The download stopped"],
    ["worker.js", hang, "The download stopped"],
    ["site_bg.wasm", stall, "the server sent nothing for 20 seconds"],
    ["site.js", drop, "Its script has not arrived"],
    ["asked-before.safetensors", drop, "Check your connection"],
  ];
  await Promise.all(faults.map((fault) => assertRecovers(t, fault)));
});

test("a host that forbids WebAssembly is named as the cause", async (t) => {
  const strict = await host(site, { headers: { "content-security-policy": "default-src 'self'" } });
  t.after(strict.close);
  await page.goto(strict.url);
  await page.getByRole("alert").filter({ hasText: "forbids WebAssembly" }).getByRole("button", { name: "Retry" }).waitFor();
});

test("a slow download is not cut off while its bytes keep coming", async () => {
  server.overrides.set("asked-before.safetensors", async (response, body) => {
    for (const part of [0, 1, 2]) {
      response.write(body.subarray(1_000 * part, 1_000 * (part + 1)));
      await new Promise((resolve) => setTimeout(resolve, 8_000));
    }
    response.end(body.subarray(3_000));
  });
  await page.goto(server.url);
  await page.getByRole("status").filter({ hasText: "Type two questions" }).waitFor({ timeout: 90_000 });
  assert.equal(await page.getByRole("alert").count(), 0);
});
