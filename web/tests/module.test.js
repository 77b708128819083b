import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { gzipSync } from "node:zlib";
import { native, newPage, page, run, scratch, serve, server, trainArticleModel } from "./fixture.js";
import { host, root } from "./support.js";

const FAQ = join(root, "web/assets/sample-faq.csv");

beforeEach(async () => {
  serve("blank", "<!doctype html><title>Blank</title>", "text/html");
  serve("faq.csv", readFileSync(FAQ));
  await page.goto(`${server.url}blank`);
  await page.evaluate(async () => {
    globalThis.load = (await import("./asked-before.js")).load;
    globalThis.model = await load();
    globalThis.failure = (call) => call.then(() => "it did not fail", (error) => `${error.name}: ${error.message}`);
  });
});

test("compare gives the native bits, for both recipes", async () => {
  const article = trainArticleModel();
  serve("article", readFileSync(article));
  const cases = [
    ["Why is ice slippery?", "What makes ice slick?"],
    ["Earn $10,000 with C++?", "earn 10k dollars with c#"],
    ["如何学习中文？", "Как выучить язык? 🙂"],
    ["", "???"],
    ["Why is the café so naïve? ".repeat(90), "Is it zzqxv?"],
  ];
  for (const [model, flags] of [[undefined, []], ["article", ["--model", article]]]) {
    const answers = await page.evaluate(
      async ([model, cases]) => {
        const loaded = await load({ model });
        return Promise.all(cases.map((pair) => loaded.compare(...pair)));
      },
      [model, cases],
    );
    assert.deepEqual(answers, cases.map((pair) => native(...pair, ...flags)));
  }
});

test("search and groups are those of the command line, from a file, a gzipped file or an index", async () => {
  const query = "how can I send back an item";
  const [{ results: expected }] = JSON.parse(run("search", FAQ, "--queries", scratch("queries.txt", query), "--json"));
  assert.ok(expected.length > 1);
  run("index", FAQ, "--keep", "answer", "--out", "faq.index");
  const grouped = run("dedupe", FAQ, "--related");
  assert.ok(grouped.match(/,false,/g).length > 5 && grouped.match(/,true,/g).length > 5, grouped);
  serve("faq.index", readFileSync(scratch("faq.index")));
  serve("faq.csv.gz", gzipSync(readFileSync(FAQ)));

  for (const source of ["faq.csv", "faq.csv.gz", "faq.index"]) {
    const [found, csv] = await page.evaluate(
      async ([source, query]) => {
        const faq = await model.collection(source);
        return [await faq.search(query), await (await faq.csv({ related: true })).text()];
      },
      [source, query],
    );
    assert.deepEqual(found, expected);
    assert.equal(csv, grouped);
  }
});

test("the relaxed engine is used, and a host that lacks it gets the same bits from the plain one", async () => {
  const engines = () => new Set(server.requests.map((url) => url.match(/engine\w*/)?.[0]).filter(Boolean));
  assert.deepEqual([...engines()], ["engine_relaxed_bg"]);
  const [older, visitor, pair] = [await host(), await newPage(), ["Why is ice slippery?", "What makes ice slick?"]];
  older.overrides.set("engine_relaxed_bg.wasm", (response) => response.writeHead(404).end());
  await visitor.goto(`${older.url}#model`);
  const answer = await visitor.evaluate(async (pair) => (await (await import("./asked-before.js")).load()).compare(...pair), pair).finally(older.close);
  assert.deepEqual(answer, native(...pair));
});

test("a large file is shared among workers, and gives what the command line does", async () => {
  const suite = readFileSync(join(root, "shared/model/behaviour.csv"), "utf8").trim().split("\n");
  const pairs = [suite[0], ...Array(4).fill(suite.slice(1)).flat()].join("\n");
  const places = ["at home", "at work", "on a phone", "in the old version"];
  const plain = suite.slice(1).filter((row) => !row.includes('"'));
  const questions = places.flatMap((place) => plain.flatMap((row) => row.split(",").slice(1, 3).map((text) => `${place}: ${text}`))).join("\n");
  serve("pairs.csv", pairs);
  serve("many.txt", questions);
  const [scores, groups] = await page.evaluate(async () => [
    await (await model.predict("pairs.csv", { format: "json" })).file.text(),
    await (await (await model.collection("many.txt", { lines: true })).csv()).text(),
  ]);
  const expected = run("predict", scratch("many-pairs.csv", pairs)).trim().split("\n").slice(1);
  assert.deepEqual(JSON.parse(scores).map(({ probability }) => probability), expected.map((row) => Number(row.split(",")[1])));
  assert.equal(groups, run("dedupe", scratch("many.txt", questions), "--lines"));
  assert.ok(groups.match(/,false,/g).length > 200);
  const starts = server.requests.filter((url) => url.includes("worker.js")).length;
  assert.equal(starts > 1, (await page.evaluate(() => navigator.hardwareConcurrency)) > 1);
});

test("rows may be strings or objects, and several files make one collection", async () => {
  const [strings, objects, files] = await page.evaluate(async () => {
    const groups = async (source) => (await model.collection(source)).duplicates();
    const rows = [{ id: 7n, title: "Why is ice slippery?", url: "/7" }, { id: 8, title: "why is ice slippery", votes: 2 }];
    const file = (name) => new File(["question,tag,tag\nWhy is ice slippery?,a,b"], name);
    return Promise.all([["Why is ice slippery?", "Help", "Why is ice slippery?"], rows, [file("a.csv"), file("b.csv")]].map(groups));
  });
  assert.deepEqual(strings.map(({ rows }) => rows.map(({ id }) => id)), [["1", "3"]]);
  assert.deepEqual(objects[0].representative, {
    row: 0,
    id: "7",
    question: "Why is ice slippery?",
    url: "/7",
    fields: { id: "7", title: "Why is ice slippery?", url: "/7", votes: "" },
    score: 1,
  });
  assert.deepEqual(files[0].rows[1].fields, { question: "Why is ice slippery?", tag: "a", "tag (2)": "b" });
});

test("long work reports progress, lets other calls through, and can be stopped", async () => {
  const found = await page.evaluate(async () => {
    const [rows, stop, seen] = [Array.from({ length: 20_000 }, (_, n) => `Where is order ${n}?`), new AbortController(), []];
    const onProgress = async (progress) => {
      if (seen.push(progress) > 1) return;
      await model.compare("a", "b");
      stop.abort();
    };
    const stopped = await failure(model.collection(rows, { signal: stop.signal, onProgress }));
    return { stopped, last: seen.at(-1), size: (await model.collection("faq.csv")).size };
  });
  assert.match(found.stopped, /^AbortError/);
  assert.ok(found.last.done < found.last.total && found.size === 48);
});

test("mistakes are refused with their cause, and the model goes on working", async () => {
  serve("gone.csv", "<!doctype html><h1>Our home page</h1>", "text/html");
  const messages = await page.evaluate(async () => {
    const [faq, closed] = await Promise.all([model.collection("faq.csv"), model.collection([])]);
    closed.close();
    const calls = [
      model.collection("missing.csv"),
      model.collection("gone.csv"),
      model.collection(new File(["id,question\n1,a,b"], "bad.csv")),
      model.collection(Array(100_001).fill("Why?")),
      model.collection("faq.csv", { columns: ["nothing"] }),
      model.collection(7),
      faq.search(null),
      model.compare("why ".repeat(250_001), "Why?"),
      faq.search("why", { top: 0 }),
      faq.duplicates({ threshold: 80 }),
      closed.search("why"),
    ];
    return [...(await Promise.all(calls.map(failure))), (await faq.search("E07"))[0].id];
  });
  [
    /missing.csv: the server answered 404/,
    /gone.csv: this is a web page/,
    /bad.csv: line 2: the row has 3 fields/,
    /100,000 questions in a browser.*command line/,
    /no column nothing; the columns are id, question, answer/,
    /^TypeError/,
    /^TypeError/,
    /over the limit of 1 MB/,
    /^RangeError/,
    /threshold must be from 0 to 1/,
    /was closed/,
    /^24$/,
  ].forEach((pattern, place) => void assert.match(messages[place], pattern));
});
