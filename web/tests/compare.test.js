import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible, button, native, page, paste, server } from "./fixture.js";
import { loadInNode, root } from "./support.js";

const MODEL = "asked-before.safetensors";
const shows = (text) => page.getByRole("status").filter({ hasText: text }).waitFor();

async function ask(first, second) {
  await page.getByLabel("First question").fill(first);
  await page.getByLabel("Second question").fill(second);
}

test("typed questions get the native answer, from a sub-folder, and nothing leaves", async () => {
  await page.goto(server.url);
  await shows("Type two questions");
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  const loaded = server.requests.length;
  const [first, second] = ["Why is ice slippery?", "What makes ice slick?"];
  await page.getByLabel("First question").fill(first);
  await page.getByLabel("Second question").pressSequentially(second);

  const expected = native(first, second);
  await shows(`${Math.round(100 * expected.probability)}%`);
  await shows("Duplicate");
  await page.locator("#similarity", { hasText: expected.similarity.toFixed(2) }).waitFor();
  assert.equal((await page.getByRole("status").innerText()).match(/%/g).length, 1);
  assert.deepEqual(await page.locator("table code").allInnerTexts(), Object.keys(expected.features));
  assert.equal(server.requests.length, loaded);
  assert.equal(page.url(), server.url);
  const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  assert.deepEqual(fetched.filter((url) => !url.startsWith(server.url)), []);
});

test("a negation is shown, with its links, and the page is accessible", async () => {
  await page.goto(server.url);
  await page.getByRole("button", { name: "A negation" }).click();
  await shows("“not”");
  assert.deepEqual(await page.locator(".words mark").allInnerTexts(), ["not"]);
  assert.equal(await page.locator(".links path").count(), 13);
  await assertAccessible();
});

test("the answer names the words that decided it, with either built-in model", async () => {
  const pair = ["Can dogs eat grapes?", "Can cats eat grapes?"];
  await page.goto(server.url);
  await ask(...pair);
  await shows("“dogs” / “cats”");
  assert.deepEqual(await page.locator(".words mark").allInnerTexts(), ["dogs", "cats"]);
  await page.getByLabel("Model in use").selectOption("open");
  await page.locator(".floating").waitFor({ state: "detached" });
  const { probability, reason } = native(...pair, "--explain", "--model", "open");
  await page.getByRole("status").filter({ hasText: `${Math.round(100 * probability)}%` }).filter({ hasText: reason.text }).waitFor();
});

test("a shared link brings back both questions, and its host never sees them", async () => {
  const questions = ["Is 1+1 = 2 & #3?", "¿Qué es 100%?"];
  await page.goto(server.url);
  await ask(...questions);
  await shows(`${Math.round(100 * native(...questions).probability)}%`);
  await page.evaluate(() => {
    navigator.clipboard.writeText = async () => {};
  });
  await button("Copy a link").click();
  await page.getByText("Copied.").waitFor();
  const link = await page.getByLabel("Link to share").inputValue();
  assert.ok(link.startsWith(`${server.url}#`));
  await page.goto("about:blank");
  await page.goto(link);
  await shows("%");
  assert.deepEqual(await page.locator("textarea").evaluateAll((boxes) => boxes.map(({ value }) => value)), questions);

  await page.getByLabel("First question").fill("What I typed");
  await page.getByRole("link", { name: "Model", exact: true }).click();
  await page.getByText("Measured quality").waitFor();
  await page.goBack();
  assert.equal(await page.getByLabel("First question").inputValue(), "What I typed");
});

test("a middling probability is worded as doubt", async () => {
  // Whatever the model, some of its answers to pairs this close are middling.
  const questions = readFileSync(join(root, "trainer/questions/support.txt"), "utf8").match(/[A-Z][\w ']{15,60}\?/g).slice(0, 400);
  const model = await loadInNode();
  const pairs = questions.slice(1).map((question, place) => [questions[place], question]);
  const answers = await Promise.all(pairs.map((pair) => model.compare(...pair)));
  await page.goto(server.url);
  for (const [least, words] of [[0.35, "Hard to tell"], [0.55, "The model is unsure"]]) {
    await ask(...pairs[answers.findIndex(({ probability }) => probability > least && probability < least + 0.14)]);
    await shows(words);
  }
});

test("on a phone, the verdict is on the first screen", async () => {
  await page.setViewportSize({ width: 390, height: 720 });
  await page.goto(server.url);
  await ask("Can dogs eat grapes?", "Can cats eat grapes?");
  await shows("%");
  const bottom = await page.getByRole("status").evaluate((answer) => answer.getBoundingClientRect().bottom + scrollY);
  assert.ok(bottom <= 720, `${bottom}`);
});

test("a huge paste is cut or refused before it reaches the box", async () => {
  await page.goto(server.url);
  await ask("", "Why?");
  await paste(page.getByLabel("First question"), "why ", 5_000_000);
  await page.getByRole("alert").filter({ hasText: "over the limit of 1 MB" }).waitFor();
  await paste(page.getByLabel("First question"), "why ", 200_000);
  await shows("first 2,000 characters");
  assert.equal((await page.getByLabel("First question").inputValue()).length, 20_000);
});

test("odd input is explained, and markup stays text", async () => {
  await page.goto(server.url);
  await ask("???", "🙂");
  await shows("nothing to compare");
  await ask("如何学习中文？", "今天天气怎么样？");
  await shows("spelling alone");
  await ask("why ".repeat(600), "Why?");
  await shows("first 2,000 characters");
  await ask("<img src=x onerror=alert(1)>", "What is an image?");
  await shows("%");
  assert.equal(await page.locator("img").count(), 0);
});

test("the download shows its progress, and what was typed meanwhile is answered", async () => {
  const finish = new Promise((resolve) => {
    server.overrides.set(MODEL, (response, body) => {
      response.write(body.subarray(0, 1_000_000));
      resolve(() => response.end(body.subarray(1_000_000)));
    });
  });
  await page.goto(server.url);
  await page.getByText(/^1000 of \d{4} kB$/).waitFor();
  assert.ok((await page.getByRole("progressbar").evaluate((bar) => bar.position)) > 0.2);
  await ask("Why?", "why");
  (await finish)();
  await shows("100%");
});

const fallbackPage = (response) => response.setHeader("cache-control", "max-age=9999").end("<!doctype html>");
const notFound = (response) => response.writeHead(404).end();

for (const [fault, file, answer, message] of [
  ["a host's cacheable fallback page", MODEL, fallbackPage, "this is a web page"],
  ["a truncated model", MODEL, (response, body) => response.end(body.subarray(0, 99_999)), "truncated"],
  ["a missing model", MODEL, notFound, "404"],
  ["a missing engine", "engine_bg.wasm", notFound, "404"],
  ["a missing worker", "worker.js", notFound, "could not be loaded"],
]) {
  test(`${fault} is named with its address, and Retry recovers`, async () => {
    server.overrides.set(file, answer);
    if (file.startsWith("engine")) server.overrides.set("engine_relaxed_bg.wasm", answer);
    await page.goto(server.url);
    const alert = await page.getByRole("alert").innerText();
    assert.ok(alert.includes(server.url + file) && alert.includes(message), alert);

    server.overrides.clear();
    await page.getByRole("button", { name: "Retry" }).click();
    await ask("Why?", "why");
    await shows("100%");
    assert.equal(await page.getByRole("alert").count(), 0);
  });
}
