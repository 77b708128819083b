// Files that are easy to misread, through Node, `npx asked-before index` and the page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { choose, downloaded, heading, page, server } from "./fixture.js";
import { command, run, scratch } from "./scratch.js";
import { loadInNode, root } from "./support.js";

const fixture = (name) => join(root, "shared/tests/fixtures/files", name);
const CASES = JSON.parse(readFileSync(fixture("expected.json")));
const PARTS = { questions: "question", ids: "id", answers: "answer", urls: "url" };

const flagsOf = ({ columns = [], sheets = [] } = {}) => [...columns.flatMap((column) => ["--columns", column]), ...sheets.flatMap((sheet) => ["--sheet", sheet])];
const allRows = (collection) => collection.rows(Array(collection.size).keys());
const readingIsDone = () => page.getByRole("progressbar").first().waitFor({ state: "detached" });

/** One FAQ, as people and programs save it. */
const FAQ = [["id", "question", "answer"], ["7", "Where is my order?", "Soon"], ["8", "Can I pay by card, or in cash?", "Yes"], ["9", "Is the café open?", "No"]];
const lines = (separator, rows = FAQ) => rows.map((cells) => cells.map((cell) => (cell.includes(separator) ? `"${cell}"` : cell)).join(separator));
const SAVED_AGAIN = {
  "semicolons.csv": lines(";").join("\r\n"),
  "tabs.txt": Buffer.from(`\ufeff${lines("\t").join("\r\n")}`, "utf16le"),
  "CAPITALS.CSV": `\ufeff${lines(",", [FAQ[0].map((name) => name.toUpperCase()), ...FAQ.slice(1)]).join("\n")}`,
  "title.csv": ["Our FAQ,,", "Exported on Monday,,", ",,", ...lines(",")].join("\n"),
  "empty-rows.csv": `${lines(",").join("\n,,\n")}\n\n`,
};

test("in Node, each gives its rows or names its fault", async () => {
  const model = await loadInNode();
  for (const { file, choice, refused, says = "", ...expected } of CASES) {
    const opening = model.collection(fixture(file), choice);
    if (refused) {
      await assert.rejects(opening, ({ kind, message }) => kind === refused && message.includes(says), file);
      continue;
    }
    const rows = await allRows(await opening);
    for (const [list, part] of Object.entries(PARTS).filter(([list]) => expected[list])) {
      assert.deepEqual(rows.map((row) => row[part] ?? ""), expected[list], `${list} of ${file}`);
    }
  }
  for (const [name, contents] of Object.entries(SAVED_AGAIN)) {
    const rows = await allRows(await model.collection(scratch(name, contents)));
    assert.deepEqual(rows.map(({ id, question, answer }) => [id, question, answer]), FAQ.slice(1), name);
  }
});

test("npx indexes each as the native command does, says what it read, and publishes nothing private", () => {
  for (const { file, choice, refused, says = "" } of CASES) {
    scratch(file, readFileSync(fixture(file)));
    const flags = [file, ...flagsOf(choice), "--out"];
    const { status, stderr } = command("index", ...flags, "node.index");
    assert.ok(status === (refused ? 1 : 0) && stderr.includes(says), `${file}: ${stderr}`);
    if (refused) continue;
    run("index", ...flags, "native.index");
    const index = readFileSync(scratch("node.index"));
    assert.ok(index.equals(readFileSync(scratch("native.index"))) && !index.includes("PRIVATE"), file);
  }
});

test("on the page, each gives the command line's result or names its fault", async () => {
  await page.goto(`${server.url}#questions`);
  const saved = Object.entries(SAVED_AGAIN).map(([file, contents]) => ({ file, contents }));
  for (const { file, contents = readFileSync(fixture(file)), choice, refused, says = "" } of [...CASES, ...saved]) {
    await choose(scratch(file, contents));
    if (refused === "pairs") {
      await heading("2 pairs, with 1 duplicate");
    } else if (refused) {
      await page.getByRole("alert").filter({ hasText: file }).filter({ hasText: says }).waitFor();
    } else {
      if (choice?.sheets) await page.getByLabel("Sheet").filter({ hasText: choice.sheets[0] }).selectOption(choice.sheets[0]);
      await heading(`in ${file}`);
      if (choice?.columns) await page.getByLabel("Question column").selectOption({ index: Number(choice.columns[0]) });
      await readingIsDone();
      assert.equal(await downloaded("Download the result"), run("dedupe", file, ...flagsOf(choice)), file);
    }
  }
});

test("the page says what it left out, and how many cells its CSV guarded; its workbook has every cell as it came", async () => {
  await page.goto(`${server.url}#questions`);
  await choose(fixture("footer.csv"));
  await page.getByText("1 line(s) below the table").waitFor();

  await choose(fixture("cells.csv"));
  await heading("in cells.csv");
  const guarded = scratch("guarded.csv", await downloaded("Download the result"));
  await page.getByText(/\d+ cell\(s\) that start with/).waitFor();
  const workbook = scratch("exact.xlsx", await downloaded("Download a workbook", "bytes"));

  const model = await loadInNode();
  const [before, after] = await Promise.all([fixture("cells.csv"), workbook].map(async (file) => allRows(await model.collection(file))));
  before.forEach(({ fields }, place) => void assert.deepEqual(after[place].fields, { ...after[place].fields, ...fields }));
  assert.deepEqual((await (await model.collection(guarded)).save()).notices, []);
});

test("pairs are scored from JSON Lines, and a header is not scored when columns are given by place", async () => {
  const model = await loadInNode();
  assert.equal((await model.predict(fixture("pairs.jsonl"))).preview[0].probability, 1);
  const { size, preview } = await model.predict(scratch("pairs.csv", "id,old,new\n1,Why is ice slippery?,Why is ice slippery?\n2,Where is my order?,Can I pay by card?\n"), { columns: ["2", "3"] });
  assert.deepEqual([size, preview[0].probability], [2, 1]);
});
