// The manual's two recipes, run step by step from the packed tarball.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { newPage, run, scratch } from "./fixture.js";
import { host, root, site } from "./support.js";

const recipe = (/** @type {string} */ name) => join(root, "docs/recipes", name);

/**
 * @param {string} command
 * @param {Record<string, string>} env
 */
const shell = (command, env = {}) =>
  execFileSync("bash", ["-ec", command], {
    cwd: scratch(""),
    env: { ...process.env, npm_config_offline: "true", npm_config_audit: "false", ...env },
    stdio: "pipe",
  });

/** Leaves the test's folder as a checkout of a project that depends on the tarball. */
function checkOutProject(scripts = {}) {
  scratch("package.json", JSON.stringify({ private: true, scripts }));
  shell('npm install --save-dev --package-lock-only "./$(npm pack --silent "$PACKAGE")"', { PACKAGE: site });
}

/**
 * @param {string} name
 * @param {Record<string, string>} env What the workflow's `env` would hold.
 */
function runWorkflow(name, env) {
  for (const [, command] of readFileSync(recipe(name), "utf8").matchAll(/^ +- run: (.+)$/gm)) {
    assert.doesNotMatch(command, /\$\{\{/, "GitHub would paste text into this command");
    shell(command, env);
  }
}

test("a site built by MkDocs is indexed at each deploy, and every suggestion lands on its heading", async (t) => {
  cpSync(join(root, "web/tests/docs-site"), scratch(""), { recursive: true });
  checkOutProject({ build: "mkdocs build" });
  runWorkflow("docs-site.yml", { SITE: "site" });

  const index = readFileSync(scratch("site/faq.index"));
  run("index", "site", "--out", "site/native.index");
  assert.ok(index.equals(readFileSync(scratch("site/native.index"))), "the native command gives other bytes");

  const published = await host(scratch("site"));
  t.after(published.close);
  const suggest = async (/** @type {string} */ question) => {
    const page = await newPage();
    await page.goto(published.url);
    await page.getByLabel("Your question").fill(question);
    await page.locator("asked-before").getByText(question, { exact: true }).click();
    return page;
  };
  const headings = [
    "Parcel help",
    "Where is my order?",
    "⚙️ Moving to a new phone",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the heading has these signs.
    "What is ${HOME} used for?",
    "Paying for things",
    "Can I pay by card?",
    "How do I get a refund?",
  ];
  for (const heading of headings) {
    const page = await suggest(heading);
    await page.waitForFunction((heading) => {
      const target = document.querySelector(":target");
      const top = target?.getBoundingClientRect().top ?? -Infinity;
      return target?.textContent === `${heading}¶` && top > -1 && top < innerHeight;
    }, heading);
    await page.close();
  }
  const titled = await suggest("Setting up the app");
  await titled.getByText("Install it from the store.").waitFor();
  assert.equal(titled.url(), `${published.url}guide/set-up/`);
  const folded = await suggest("Why is the app slow to start?");
  await folded.locator("asked-before [part=answer]").getByText("It checks for updates.").waitFor();

  run("dedupe", "site/faq.index", "--out", "rows.json");
  const rows = JSON.parse(readFileSync(scratch("rows.json"), "utf8"));
  const expected = [...headings, "Setting up the app", "Why is the app slow to start?"];
  assert.deepEqual(rows.map((/** @type {{ question: string }} */ { question }) => question).sort(), expected.sort());
});

test("a new issue gets a comment only if an earlier one is its duplicate, and its text is never run", () => {
  const hostile = '$(touch ran) `touch ran` "; touch ran; @everyone';
  const issues = [
    ["How do I reset my password?", ""],
    ["The export button does nothing", "I click it and no file is saved."],
    [`Dark theme ${hostile}`, hostile],
    ["How do I reset my password?", ""],
    ["Support for printing labels", ""],
    [`Dark theme ${hostile}`, hostile],
  ].map(([title, body], place) => ({ number: place + 1, title, body }));
  checkOutProject();
  cpSync(recipe("check-issue.mjs"), scratch(".github/check-issue.mjs"));
  scratch("all.json", JSON.stringify(issues.toReversed()));
  mkdirSync(scratch("mock"));
  const gh = `#!/bin/sh
    case "$*" in
      "issue list --state all --limit "*) cat all.json ;;
      "issue comment $NUMBER --body-file "*) cp "$5" posted ;;
      *) exit 1 ;;
    esac`;
  chmodSync(scratch("mock/gh", gh), 0o755);

  const commentOn = (/** @type {number} */ number) => {
    // GitHub's event has null for an empty body.
    const issue = { ...issues[number - 1], body: issues[number - 1].body || null };
    rmSync(scratch("posted"), { force: true });
    runWorkflow("new-issues.yml", {
      GITHUB_EVENT_PATH: scratch("event.json", JSON.stringify({ issue })),
      NUMBER: String(number),
      PATH: scratch("mock") + delimiter + process.env.PATH,
    });
    return existsSync(scratch("posted")) ? readFileSync(scratch("posted"), "utf8") : null;
  };
  const naming = (/** @type {number} */ number) => `This may have been asked before:\n\n- #${number}\n`;
  assert.deepEqual([1, 4, 5, 6].map(commentOn), [null, naming(1), null, naming(3)]);
  assert.ok(!existsSync(scratch("ran")));
});
