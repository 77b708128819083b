import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertAccessible, button, page, run, scratch, serve, server } from "./fixture.js";
import { host, site } from "./support.js";

const FAQ = `question,url,answer
How do I reset my password?,help/reset.html,
How do I change my password?,https://example.com/change,
Is <img src=x onerror=alert(1)> a safe picture tag?,javascript:alert(1),
When will my parcel arrive?,,In <b>two</b> days.
`;

async function visit({ script = "asked-before.js", attributes = 'for="title" src="faq.csv"' } = {}) {
  serve("faq.csv", FAQ);
  const form = `<!doctype html><html lang="en"><title>Ask</title><script type="module" src="${script}"></script>
    <script>
      delete URL.canParse; // As in Safari 16.
      const said = [];
      console.error = console.warn = (message) => said.push(message);
    </script>
    <style>asked-before { --asked-before-radius: 3px } asked-before::part(heading) { font-weight: 900 }</style>
    <main><h1>Ask</h1><label>Title <input id="title"></label><asked-before ${attributes}></asked-before>
    <button onclick="this.textContent = 'Sent'">Send</button></main>`;
  serve("form", form, "text/html");
  await page.goto(`${server.url}form`);
}

const input = () => page.getByLabel("Title");
const link = (name) => page.getByRole("link", { name });
const focused = () => page.evaluate(() => (document.activeElement.shadowRoot?.activeElement ?? document.activeElement).outerHTML);

test("it loads on first focus, suggests links, is announced, and goes quiet when nothing is close", async () => {
  await visit();
  await page.evaluate(() => customElements.whenDefined("asked-before").then(() => {}));
  assert.deepEqual(server.requests.filter((url) => /worker|engine|safetensors|faq/.test(url)), []);

  await input().pressSequentially("how can i reset my pasword");
  await page.getByRole("status").filter({ hasText: "asked before" }).waitFor();
  assert.equal(await link("reset my password").getAttribute("href"), `${server.url}help/reset.html`);
  assert.ok((await link("reset my password").boundingBox()).height >= 24);
  const style = (part, name) => page.locator(`[part=${part}]`).first().evaluate((own, name) => getComputedStyle(own)[name], name);
  assert.deepEqual([await style("panel", "borderTopLeftRadius"), await style("heading", "fontWeight")], ["3px", "900"]);
  await page.addStyleTag({ content: "html { color-scheme: light dark; background: Canvas }" });
  await assertAccessible();

  await input().fill("Who won the battle of Hastings?");
  await page.locator("[part=panel]").waitFor({ state: "hidden" });
});

test("it works by keyboard", async () => {
  await visit();
  await input().fill("password");
  await link("change my password").waitFor();
  await page.keyboard.press("ArrowDown");
  const first = await focused();
  await page.keyboard.press("ArrowDown");
  assert.ok(first.startsWith("<a") && (await focused()).startsWith("<a") && first !== (await focused()));
  await page.keyboard.press("ArrowUp");
  assert.equal(await focused(), first);
  await page.keyboard.press("Escape");
  assert.match(await focused(), /^<input/);
  assert.equal(await link("password").count(), 0);
  await page.keyboard.press("ArrowDown");
  await link("change my password").waitFor();
});

test("only the answer to the latest text is shown", async () => {
  await visit();
  await input().fill("password");
  await link("reset").waitFor();
  const shown = await page.evaluate(() => {
    const box = document.getElementById("title");
    for (const text of ["change my password", "reset my password", "when will my parcel arrive"]) {
      box.value = text;
      box.dispatchEvent(new Event("input"));
    }
    return new Promise((resolve) => addEventListener("asked-before-results", ({ detail }) => resolve(detail[0].question)));
  });
  assert.equal(shown, "When will my parcel arrive?");
});

test("markup and a javascript: address stay text", async () => {
  await visit();
  await input().fill("safe picture tag");
  await page.getByText("<img src=x onerror=alert(1)>").waitFor();
  assert.equal(await page.locator("img, a").count(), 0);
  await input().fill("parcel");
  await page.getByText("When will my parcel").click();
  await page.getByText("In <b>two</b> days.").waitFor();
});

test("it works from another origin", async (t) => {
  const other = await host(site, { headers: { "access-control-allow-origin": "*" } });
  t.after(other.close);
  await visit({ script: `${other.url}asked-before.js` });
  await input().fill("reset password");
  await link("reset my password").waitFor();
});

test("a missing file is reported to the page, and the next focus tries again", async () => {
  await visit({ attributes: 'for="title" src="late.csv"' });
  await page.evaluate(() => {
    globalThis.failed = new Promise((resolve) => addEventListener("asked-before-error", ({ detail }) => resolve(detail.message)));
  });
  await input().fill("reset password");
  assert.match(await page.evaluate(() => globalThis.failed), /late.csv: the server answered 404/);
  serve("late.csv", FAQ);
  await page.getByRole("heading").click();
  await input().click();
  await link("reset my password").waitFor();
});

test('"asked before" stands only over a duplicate', async () => {
  await visit();
  const lines = async () => (await page.locator("[part=panel]").innerText()).split(/\n+/);
  await input().fill("picture");
  await page.getByText("safe picture tag").waitFor();
  assert.equal((await lines())[0], "Related questions");
  await input().fill("When will my parcel arrive?");
  await page.getByText("When will my parcel").waitFor();
  assert.deepEqual((await lines()).slice(0, 2), ["This may have been asked before", "When will my parcel arrive?"]);
});

test("a word of an answer shows its passage, and an open answer stays open while typing goes on", async () => {
  await visit();
  serve("faq.csv", `${FAQ}Can I pay later?,,"${"We take cards. ".repeat(30)}Instalments go through Zentapay."`);
  await input().fill("zentapay");
  assert.ok((await page.locator("[part=passage]", { hasText: "through Zentapay" }).innerText()).length < 300);
  await page.getByText("Can I pay later?").click();
  await input().fill("Can I pay later?");
  await page.getByRole("status").filter({ hasText: "asked before" }).waitFor();
  assert.ok(await page.locator("[part=answer]", { hasText: "Zentapay" }).isVisible());
});

test("a question of a page with no id, or in a closed details, shows its answer in place", async () => {
  await visit({ attributes: 'for="title" src="faq.html"' });
  const details = '<details id="parcel"><summary>Where is my parcel?</summary>In the van.</details>';
  serve("faq.html", `<!doctype html><title>FAQ</title><h2>How do I pay?</h2><p>By card.</p>${details}`, "text/html");
  for (const [question, answer] of [["How do I pay?", "By card."], ["Where is my parcel?", "In the van."]]) {
    await input().fill(question);
    await page.locator("summary", { hasText: question }).click();
    await page.locator("[part=answer]", { hasText: answer }).waitFor();
  }
});

test("suggestions that arrive during a click do not move its button", async () => {
  await visit();
  await input().fill("parcel");
  await page.getByText("When will my parcel").waitFor();
  await button("Send").hover();
  await page.mouse.down();
  await input().evaluate((input) => {
    input.value = "password";
  });
  await page.waitForTimeout(1_500);
  await page.mouse.up();
  await button("Sent").waitFor();
  await link("reset my password").waitFor();
});

test("the open model is the only one fetched when it is the one named", async () => {
  await visit({ attributes: 'for="title" src="faq.csv" model="open"' });
  await input().fill("reset password");
  await link("reset my password").waitFor();
  assert.deepEqual(server.requests.flatMap((url) => url.match(/[\w-]+\.safetensors/) ?? []), ["open.safetensors"]);
});

for (const [fault, attributes, prepare, message] of [
  ["a mistyped for", 'for="titel" src="faq.csv"', () => {}, /no input has the id "titel"/],
  ["a request that hangs", 'for="title" src="slow.csv"', () => server.overrides.set("slow.csv", () => {}), /slow.csv: the server sent nothing/],
  [
    "a home page in place of faq.md",
    'for="title" src="faq.md"',
    () => serve("faq.md", "<!doctype html><title>Home</title><h1>Where is my parcel?</h1>", "text/html"),
    /faq.md: this is a web page/,
  ],
  [
    "an index without its answers",
    'for="title" src="faq.index"',
    () => {
      run("index", scratch("faq.csv", FAQ), "--out", "faq.index");
      serve("faq.index", readFileSync(scratch("faq.index")));
    },
    /--keep answer/,
  ],
]) {
  test(`${fault} gets one message, and not one for each keystroke`, async () => {
    prepare();
    await visit({ attributes });
    await input().fill("parcel");
    await page.waitForFunction("said.length", null, { timeout: 60_000 });
    await input().pressSequentially(" arrive", { delay: 50 });
    const messages = await page.evaluate("said");
    assert.equal(messages.length, 1, messages.join());
    assert.match(messages[0], message);
  });
}
