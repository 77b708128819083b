// A day's work on "Your questions": decisions that hold and are never lost, and topics.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { assertAccessible, button, choose, downloaded, heading, page, run, scratch, server } from "./fixture.js";
import { root } from "./support.js";

const FAQ = join(root, "web/assets/sample-faq.csv");
const SUBJECTS = ["reset my password", "track my order", "descale a kettle", "renew my passport", "delete my account", "clean a bike chain"];
const TICKETS = `id,question,agent\n${SUBJECTS.flatMap((subject, n) => [`a${n},How do I ${subject}?,desk ${n}`, `b${n},What is the way to ${subject}?,`]).join("\n")}\n`;

const review = () => page.getByRole("group", { name: "Review" });
const untilLeft = (count) => review().getByRole("heading", { name: `${count} left to review` }).waitFor();
const untilCounted = (text) => page.locator("#group-count", { hasText: text }).waitFor();
const shownScore = async () => Number((await review().innerText()).match(/(\d+)%/)[1]);
const shownIds = async () => [...(await review().innerText()).matchAll(/#(\w+)/g)].map(([, id]) => id);
const groupsIn = (csv) => Object.fromEntries(csv.trim().split("\n").map((row) => row.split(",")).map(([id, , , group]) => [id, group]));

async function openTickets() {
  await choose(scratch("tickets.csv", TICKETS));
  await page.getByLabel("Threshold").fill("0.5");
  await untilLeft(6);
  await review().focus();
}

/** Gives the ids of the pair that it accepted, and of the one that it rejected. */
async function acceptOneAndRejectOne() {
  const accepted = await shownIds();
  await page.keyboard.press("y");
  await untilLeft(5);
  const rejected = await shownIds();
  await page.keyboard.press("n");
  await untilCounted("5 groups, holding 10 questions");
  return [accepted, rejected];
}

beforeEach(() => page.goto(`${server.url}#questions`));

test("review goes by keyboard, the most doubtful first, with a count, undo and the other cells", async () => {
  await openTickets();
  const scores = [];
  for (const _ of SUBJECTS) {
    scores.push(await shownScore());
    await page.keyboard.press("s");
  }
  assert.deepEqual(scores, scores.toSorted((a, b) => a - b));

  const [, rejected] = await acceptOneAndRejectOne();
  await page.keyboard.press("u");
  await untilCounted("6 groups");
  await untilLeft(5);
  assert.deepEqual(await shownIds(), rejected);

  await review().getByText(/#a\d/).click();
  await review().getByText(/^desk \d$/).waitFor();
  await page.getByText("Your 1 decision").click();
  await button("Take back").waitFor();
  await assertAccessible();
  await button("Take back").click();
  await untilLeft(6);
});

test("decisions hold at any threshold and with another model, in the counts and in the download", async () => {
  await openTickets();
  const [accepted, rejected] = await acceptOneAndRejectOne();
  const assertHeld = async () => {
    const groups = groupsIn(await downloaded("Download the result"));
    assert.deepEqual([accepted, rejected].map(([first, second]) => groups[first] === groups[second]), [true, false]);
  };
  await assertHeld();
  const decisions = scratch("decisions.csv", await downloaded("Download the decisions"));
  assert.equal(await downloaded("Download the result"), run("dedupe", "tickets.csv", "--threshold", "0.5", "--decisions", decisions));
  assert.equal(JSON.parse(run("eval", decisions, "--json")).pairs, 2);

  await page.getByLabel("Threshold").fill("1");
  await untilCounted("1 group, holding 2 questions");
  await assertHeld();

  await page.getByRole("link", { name: "Model", exact: true }).click();
  await page.getByLabel("Model in use").selectOption("open");
  await page.getByText("the open model", { exact: true }).waitFor();
  await page.getByRole("link", { name: "Your questions" }).click();
  await untilCounted("1 group, holding 2 questions");
  await assertHeld();
});

test("the files, columns and decisions outlive a reload, a failed open and other files, until they are forgotten", async () => {
  await openTickets();
  await acceptOneAndRejectOne();
  const decisions = scratch("decisions.csv", await downloaded("Download the decisions"));
  await page.getByLabel("Id column").selectOption("");
  await review().getByText(/#\d/).first().waitFor();
  await choose(scratch("picture.png", Buffer.from("89504e470d0a1a0a00000000", "hex")));
  await page.getByRole("alert").filter({ hasText: "picture.png" }).waitFor();
  await untilLeft(4);

  await page.reload();
  await untilLeft(4);
  assert.equal(await page.getByLabel("Id column").inputValue(), "");

  await choose(FAQ);
  await page.getByText("Your 0 decisions").waitFor();
  await choose(scratch("tickets.csv"));
  await untilLeft(4);

  page.once("dialog", (dialog) => dialog.accept());
  await button("Forget them").click();
  await page.waitForFunction(() => localStorage.length === 0);
  await page.reload();
  await page.getByText("kept in this browser").waitFor();
  await openTickets();
  await page.getByLabel("Open decisions").setInputFiles(decisions);
  await untilCounted("5 groups, holding 10 questions");
  await untilLeft(4);
});

test("a browser that keeps nothing says so, and the review goes on", async () => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await openTickets();
  await acceptOneAndRejectOne();
  await page.getByText("Download your decisions before you leave").waitFor();
});

test("cancelling says so, and the threshold goes back to that of the groups", async () => {
  await openTickets();
  // The next call never reaches the worker, as if it were very long.
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = () => {
      Worker.prototype.postMessage = postMessage;
    };
  });
  await page.getByLabel("Threshold").fill("1");
  await button("Cancel").click();
  await page.getByText("Cancelled. The earlier groups stay").waitFor();
  assert.equal(await page.getByLabel("Threshold").inputValue(), "0.5");
  await untilCounted("6 groups");
});

test("topics are ranked bars, a FAQ shows which have no entry, and the workbook has it all", async () => {
  const kettles = ["How do I descale a kettle?", "descale my kettle", "Best way to descale a kettle", "kettle descaling", "How to descale an electric kettle"];
  const orders = ["How can I track my order?", "track my order", "Where do I track an order?"];
  const others = ["When is the next eclipse?", "Who won the battle of Hastings?", "Why is ice slippery?"];
  await choose(scratch("tickets.txt", [...orders, ...kettles, ...others].join("\n")));
  await page.getByLabel("Topics").check();
  await untilCounted("2 topics");
  await page.getByLabel("Open a FAQ").setInputFiles(FAQ);
  await page.getByText("no entry for 1 of 2 topics").waitFor();
  const bars = await page.locator(".topics summary").allInnerTexts();
  assert.match(bars[0], /kettle[\s\S]*5[\s\S]*No entry in the FAQ/);
  assert.match(bars[1], /order[\s\S]*3[\s\S]*In the FAQ: .* track my order/);
  await assertAccessible();

  await page.reload();
  await page.getByText("no entry for 1 of 2 topics").waitFor();
  const expected = run("dedupe", "tickets.txt", "--related", "--against", FAQ);
  assert.equal(await downloaded("Download the result"), expected);
  const workbook = scratch("topics.xlsx", await downloaded("Download a workbook", "bytes"));
  assert.equal(readFileSync(workbook, "latin1").slice(0, 2), "PK");
  await choose(workbook);
  await heading("11 questions in topics.xlsx");
});
