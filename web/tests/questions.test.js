import assert from "node:assert/strict";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { assertAccessible, button, choose, downloaded, heading, native, page, paste, run, scratch, server } from "./fixture.js";
import { root } from "./support.js";

beforeEach(() => page.goto(`${server.url}#questions`));

const groupCount = () => page.locator("#group-count");

test("the sample can be searched and regrouped, and is still there after another page", async () => {
  await button("Try a sample FAQ").click();
  await page.getByLabel("Search").pressSequentially("squeaky brak");
  await page.locator("#results li", { hasText: "New pads need" }).waitFor();
  const atFirst = await groupCount().innerText();
  await assertAccessible();

  await page.getByLabel("Threshold").fill("1");
  await groupCount().filter({ hasNotText: atFirst }).waitFor();
  await page.getByLabel("Topics").check();
  await groupCount().filter({ hasText: "topics" }).waitFor();
  await page.getByLabel("Duplicates").check();
  await page.getByRole("link", { name: "Model", exact: true }).click();
  await page.goBack();
  await groupCount().filter({ hasText: atFirst }).waitFor();
  await page.getByLabel("Search").fill("Who won the battle of Hastings?");
  await page.getByText("Nothing close").waitFor();
});

test("the result is the command line's, and a rejected row leaves its group", async () => {
  const file = scratch("a.csv", "id,question\n1,Why is ice slippery?\n2,why is ice slippery\n3,WHY IS ICE SLIPPERY\n4,=2+2\n");
  await choose(file);
  assert.equal(await downloaded("Download the result"), run("dedupe", file));
  await button("Accept").first().click();
  await button("Reject").last().click();
  await groupCount().filter({ hasText: "1 group, holding 2 questions" }).waitFor();
  const groups = (await downloaded("Download the result")).trim().split("\n").slice(1);
  assert.deepEqual(groups.map((row) => row.split(",").slice(2, 5).join()), ["1,2,true", "1,2,false", "2,1,true", "3,1,true"]);
  assert.ok(groups[3].startsWith("4,'=2+2"));
});

test("columns are chosen for each file", async () => {
  await choose(scratch("a.csv", "id,subject,note\n1,Printer jams,Where is my parcel?\n"), scratch("b.csv", "Key,Summary\nK-1,Where is my parcel?\n"));
  await groupCount().filter({ hasText: "0 groups" }).waitFor();
  const menu = (file) => page.getByRole("group", { name: file }).getByLabel("Question column");
  await menu("a.csv").selectOption("note");
  await groupCount().filter({ hasText: "1 group, holding 2 questions" }).waitFor();
  assert.equal(await menu("b.csv").inputValue(), "Summary");
});

test("any two columns can be scored as pairs", async () => {
  await choose(scratch("a.csv", "title,old,new\nThe first of them,Why is ice slippery?,why is ice slippery\n"));
  await page.getByLabel("Read it as").first().selectOption("Pairs to score");
  await page.getByLabel("First column").selectOption("old");
  await page.getByLabel("Second column").selectOption("new");
  await heading("1 pair, with 1 duplicate");
});

test("a workbook, a dropped page and pasted lines all open", async () => {
  await choose(join(root, "shared/tests/fixtures/workbook.xlsx"));
  await heading("2 questions in workbook.xlsx");
  await page.getByText("left out the sheet(s) Notes").waitFor();

  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["# Why?\n## How?\n## When?"], "faq.md"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  await heading("3 questions in faq.md");

  await page.getByText("Paste instead").click();
  await page.getByLabel("Pasted questions").fill("Why, oh why?");
  await button("Use this text").click();
  await heading("1 question in the pasted text");
  await paste(page.getByLabel("Pasted questions"), "Why is ice slippery?\n", 5_000);
  await groupCount().filter({ hasText: "1 group, holding 5,000 questions" }).waitFor();
  await paste(page.getByLabel("Pasted questions"), "Why?\n", 100_001);
  await page.getByRole("alert").filter({ hasText: "over the limit of 100,000" }).waitFor();
});

test("an unclear column is asked for, a bad row is named, and markup stays text", async () => {
  const text = "Is <img src=x onerror=alert(1)> a safe tag?";
  await choose(scratch("a.csv", `Nr,Frage,Antwort,url\n1,${text},It is not safe.,javascript:alert(1)\n`));
  await page.getByRole("alert").filter({ hasText: "a.csv: no column is clearly the question" }).waitFor();
  await assertAccessible();
  await page.getByLabel("Question column").selectOption("Frage");
  await page.getByLabel("Search").fill("safe tag");
  await page.locator("#results").getByText(text).waitFor();
  assert.equal(await page.locator("img, #results a").count(), 0);

  await choose(scratch("b.csv", 'id,question\n1,"Why?\n'));
  await page.getByRole("alert").filter({ hasText: "b.csv: line 2: a quote opens here" }).waitFor();
});

test("a file of pairs gets scored", async () => {
  const pair = ["Why is ice slippery?", "What makes ice so slippery?"];
  await choose(scratch("pairs.csv", `id,question1,question2\n7,${pair}\n8,,\n`));
  await heading("2 pairs, with 1 duplicate");
  await assertAccessible();
  assert.equal(
    await downloaded("Download the scores"),
    `id,question1,question2,probability,verdict\n7,${pair},${native(...pair).probability},duplicate\n8,,,0,different\n`,
  );
});

test("long work shows progress and can be cancelled", async () => {
  await choose(scratch("long.txt", Array.from({ length: 90_000 }, (_, n) => `Where is order ${n}?`).join("\n")));
  await page.locator("progress[aria-label='Reading the questions'][value]").waitFor();
  await button("Cancel").click();
  await page.getByRole("alert").filter({ hasText: "Cancelled" }).waitFor();
  await button("Try a sample FAQ").click();
  await heading("48 questions");
});
