import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { openAsBlob, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { command, inFolder, installPackage, native, run, scratch, trainArticleModel } from "./scratch.js";
import { loadInNode, root } from "./support.js";

const FAQ = join(root, "web/assets/sample-faq.csv");
const PAIR = ["Why is ice slippery?", "What makes ice slick?"];

test("from the tarball, npx makes an index, a script searches it by its path, and the process exits unasked", () => {
  installPackage();
  scratch("dist/help/index.html", '<!doctype html><title>Help</title><h2 id="parcel">Where is my parcel?</h2><p>In the van.</p>');
  inFolder("npx", "--offline", "asked-before", "index", "dist/", "--out", "dist/faq.index");
  const script = `import { load } from "asked-before";
    const faq = await (await load()).collection("dist/faq.index");
    const [{ url, answer }] = await faq.search("where is my parcel");
    console.log(url, answer);`;
  const { stdout, status } = spawnSync("node", ["--input-type=module", "-e", script], { cwd: scratch(""), encoding: "utf8", timeout: 120_000 });
  assert.deepEqual([stdout, status], ["help/#parcel In the van.\n", 0]);
});

test("each model gives the native bits, and a file may be a path, a URL or a Blob", async () => {
  const article = trainArticleModel();
  for (const [model, flags] of [[undefined, []], ["open", ["--model", "open"]], [article, ["--model", article]]]) {
    const loaded = await loadInNode({ model });
    assert.deepEqual(await loaded.compare(...PAIR), native(...PAIR, ...flags));
    assert.deepEqual(await loaded.compare(...PAIR, { explain: true }), native(...PAIR, "--explain", ...flags));
  }
  const model = await loadInNode();
  for (const source of [FAQ, pathToFileURL(FAQ), await openAsBlob(FAQ), new File([readFileSync(FAQ)], "faq.csv")]) {
    assert.equal(await (await (await model.collection(source)).csv()).text(), run("dedupe", FAQ));
  }
});

test("a failure has a kind, a file and a place", async () => {
  const model = await loadInNode();
  const [missing, bad, unclear] = [scratch("none.csv"), scratch("bad.csv", 'id,question\n1,Why?\n2,"How?\n'), scratch("pairs.csv", `question1,question2\n${PAIR}\n`)];
  await assert.rejects(model.collection(missing), { kind: "missing", file: missing, message: `${missing}: there is no such file` });
  await assert.rejects(model.collection(bad), { file: bad, place: { sheet: null, line: 3 } });
  await assert.rejects(model.collection(unclear), { kind: "pairs", columns: ["question1", "question2"] });
  await assert.rejects(loadInNode({ model: bad }), { file: bad });
});

test("the command writes the native command's bytes, on one thread and on several", () => {
  scratch("docs/a.md", "# Set-up\n## How do I install it?\nRun the installer.\n");
  scratch("docs/old/b.md", "## Where did it go?\nAway.\n");
  scratch("many.txt", Array.from({ length: 3_000 }, (_, n) => `Where is order ${n} of shop ${n % 7}?`).join("\n"));
  trainArticleModel();
  for (const flags of [
    [FAQ, "--keep", "answer"],
    [FAQ, "--columns", "answer", "--id-column", "question", "--model", "open"],
    [FAQ, "--model", "run"],
    ["docs", FAQ, "--base-url", "/manual/", "--exclude", "old/**"],
    [join(root, "shared/tests/fixtures/workbook.xlsx")],
    ["many.txt"],
  ]) {
    run("index", ...flags, "--out", "native.index");
    const { status, stderr } = command("index", ...flags, "--out", "node.index");
    assert.equal(status, 0, stderr);
    assert.ok(readFileSync(scratch("node.index")).equals(readFileSync(scratch("native.index"))), flags.join(" "));
  }
});

test("the command refuses mistakes with their cause, and leaves no file behind", () => {
  scratch("empty.csv", "id,question\n");
  scratch("pairs.csv", `question1,question2\n${PAIR}\n`);
  scratch("faq.txt", "Is \u001b[2Jthis cleared?\n");
  for (const [args, status, message] of [
    [["index", "faq.txt"], 2, /--out/],
    [["index", "faq.txt", "--out", "x", "--colour"], 2, /--colour/],
    [["dedupe", "faq.txt"], 2, /no command "dedupe"/],
    [["index", "none", "--out", "x"], 1, /none: there is no such file/],
    [["index", "empty.csv", "--out", "x"], 1, /no (rows|questions)/],
    [["index", "pairs.csv", "--out", "x"], 1, /--columns/],
    [["index", "faq.txt", "--out", "faq.txt"], 1, /--out is the input/],
    [["index", "faq.txt", "--out", "no/x"], 1, /cannot write no\/x/],
  ]) {
    const result = command(...args);
    assert.match(result.stderr, message);
    assert.equal(result.status, status);
  }
  assert.deepEqual(readdirSync(scratch("")), ["empty.csv", "faq.txt", "pairs.csv"]);
  const { stderr } = command("index", "faq.txt", "--out", "x");
  assert.ok(stderr.includes("this cleared?") && !stderr.includes("\u001b"), stderr);
});

test("decisions, another collection and each format give what the command line writes", async () => {
  const tickets = scratch("tickets.csv", "id,question\n007,Why is ice slippery?\n8,why is ice so slippery\n9,=Where is my parcel?\n10,How do I descale a kettle?\n");
  const known = scratch("known.txt", "How do I descale a kettle?\nWhen is the next eclipse?\n");
  const model = await loadInNode();
  const [rows, faq] = [await model.collection(tickets), await model.collection(known)];
  const decisions = [{ first: 0, second: 1, duplicate: false }, { first: 2, second: 3, duplicate: true }];
  for (const threshold of [0.05, 1]) {
    assert.deepEqual((await rows.duplicates({ threshold, decisions })).map((group) => group.rows.map(({ id }) => id).sort()), [["10", "9"]]);
  }
  assert.deepEqual((await rows.against(faq)).map((match) => match?.id), [undefined, undefined, undefined, "1"]);

  const saved = scratch("decisions.csv", await (await rows.saveDecisions(decisions)).file.text());
  assert.deepEqual((await rows.readDecisions(saved)).decisions, decisions);
  for (const format of ["csv", "tsv", "json", "jsonl", "xlsx"]) {
    run("dedupe", tickets, "--decisions", saved, "--against", known, "--out", `groups.${format}`);
    const { file, notices } = await rows.save({ decisions, against: faq, format });
    const [ours, theirs] = [file, await openAsBlob(scratch(`groups.${format}`))];
    const cells = async (file) => (await (await model.collection(file, { columns: ["question"] })).rows([0, 1, 2, 3])).map(({ fields }) => fields);
    assert.deepEqual(...(await Promise.all([ours, theirs].map(format === "xlsx" ? cells : (file) => file.text()))));
    assert.equal(notices.length, format.endsWith("sv") ? 1 : 0);
  }
  const { file } = await model.predict(saved, { format: "jsonl" });
  run("predict", saved, "--out", "scores.jsonl");
  const records = (text) => text.trim().split("\n").map((line) => JSON.parse(line));
  const natives = records(readFileSync(scratch("scores.jsonl"), "utf8"));
  assert.deepEqual(records(await file.text()).map(({ probability }) => probability), natives.map((record) => record.is_duplicate));
});

test("a ticket is not matched with its own row", async () => {
  const tickets = [{ id: 1, title: "Crash on start", body: "It shows ERR_77." }, { id: 2, title: "Crash on start", body: "It shows ERR_77." }];
  const rows = await (await loadInNode()).collection(tickets);
  const found = await rows.search({ id: 1, question: tickets[0].title, body: tickets[0].body });
  assert.deepEqual(found.map(({ id, verdict }) => [id, verdict]), [["2", "duplicate"]]);
});
