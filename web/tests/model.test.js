import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible, native, page, scratch, server, trainArticleModel } from "./fixture.js";
import { site } from "./support.js";

function card(path) {
  const bytes = readFileSync(path);
  const header = JSON.parse(bytes.subarray(8, 8 + bytes.readUInt32LE(0)));
  return JSON.parse(header.__metadata__["asked-before"]).card;
}

test("the figures, plots and weak spots are those in the model file", async () => {
  const { quality, history, reliability, behaviour } = card(join(site, "asked-before.safetensors"));
  await page.goto(`${server.url}#model`);
  await page.locator(".figures .card", { hasText: "Accuracy" }).getByText(`${(100 * quality.accuracy).toFixed(1)}%`).waitFor();
  assert.equal(await page.locator("circle").count(), 4 * history.length + reliability.length);
  await page.getByText(behaviour.find(({ missed }) => missed.length).missed[0][0]).waitFor();
  await assertAccessible();
});

test("a model that the user trained takes over, and a wrong file does not", async () => {
  const [mine, pair] = [trainArticleModel(), ["why is ice", "ice is"]];
  await page.goto(`${server.url}#model`);
  await page.getByText("Measured quality").waitFor();
  await page.getByLabel("Load a model").setInputFiles(scratch("pairs.csv"));
  await page.getByRole("alert").filter({ hasText: "pairs.csv: this is not an Asked Before model" }).waitFor();
  await page.getByLabel("Load a model").setInputFiles(mine);
  await page.getByText(`On ${card(mine).quality.pairs} validation pairs`).waitFor();

  await page.getByRole("link", { name: "Compare" }).click();
  await page.getByLabel("First question").fill(pair[0]);
  await page.getByLabel("Second question").fill(pair[1]);
  await page.getByRole("status").getByText(`${Math.round(100 * native(...pair, "--model", mine).probability)}%`).waitFor();
  await page.getByRole("link", { name: "Your questions" }).click();
  await page.getByRole("button", { name: "Try a sample FAQ" }).click();
  await page.getByLabel("Search").fill("E07");
  await page.locator("#results").getByText("error E07").waitFor();
});

for (const [when, answer] of [["is downloading", () => {}], ["has failed", (response) => response.writeHead(404).end()]]) {
  test(`a model of the user's answers while the site's ${when}, and Compare says whose it is`, async () => {
    const [mine, pair] = [trainArticleModel(), ["why is ice", "ice is"]];
    const asked = new Promise((resolve) => {
      server.overrides.set("asked-before.safetensors", (response, body) => {
        answer(response);
        resolve(() => response.headersSent || response.end(body));
      });
    });
    await page.goto(`${server.url}#model`);
    const letItArrive = await asked;
    await page.getByLabel("Load a model").setInputFiles(mine);
    await page.getByText("your model, model.safetensors").waitFor();
    letItArrive();
    await page.waitForTimeout(2_000);

    await page.getByRole("link", { name: "Compare" }).click();
    await page.getByLabel("First question").fill(pair[0]);
    await page.getByLabel("Second question").fill(pair[1]);
    await page.getByRole("status").getByText(`${Math.round(100 * native(...pair, "--model", mine).probability)}%`).waitFor();
    await page.getByText("comes from your model, model.safetensors").waitFor();
    assert.equal(await page.getByRole("alert").count(), 0);
  });
}
