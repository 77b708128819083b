// Prints a comment for a new issue if an earlier one asks the same thing, and otherwise nothing.

import { readFileSync } from "node:fs";
import { load } from "asked-before";

/** @typedef {{ number: number, title: string, body: string | null }} Issue */

/** @type {{ issue: Issue }} */
const { issue } = JSON.parse(readFileSync(process.env.GITHUB_EVENT_PATH ?? "event.json", "utf8"));
/** @type {Issue[]} */
const issues = JSON.parse(readFileSync(process.argv[2], "utf8"));
const earlier = issues.filter(({ number }) => number < issue.number);

if (earlier.length > 0) {
  const model = await load();
  const collection = await model.collection(earlier, { columns: ["title", "body"], id: "number" });
  const matches = await collection.search({ question: issue.title, body: issue.body }, { top: 3 });
  // Numbers alone, so that nobody's text is posted in the repository's name. GitHub shows the titles.
  const list = matches.filter(({ verdict }) => verdict === "duplicate").map(({ id }) => `- #${id}`);
  if (list.length > 0) console.log(["This may have been asked before:", "", ...list].join("\n"));
}
