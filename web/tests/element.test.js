import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, page, serve, server } from "./fixture.js";
import { host, site } from "./support.js";

const FAQ = `question,url,answer
How do I reset my password?,help/reset.html,
How do I change my password?,https://example.com/change,
Is <img src=x onerror=alert(1)> a safe picture tag?,javascript:alert(1),
When will my parcel arrive?,,In <b>two</b> days.
`;

async function visit({ script = "asked-before.js", attributes = 'src="faq.csv"' } = {}) {
  serve("faq.csv", FAQ);
  const form = `<!doctype html><html lang="en"><title>Ask</title><script type="module" src="${script}"></script>
    <style>asked-before { --asked-before-radius: 3px } asked-before::part(heading) { font-weight: 900 }</style>
    <main><h1>Ask</h1><asked-before for="title" ${attributes}></asked-before><label>Title <input id="title"></label></main>`;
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
  const style = (part, name) => page.locator(`[part=${part}]`).evaluate((own, name) => getComputedStyle(own)[name], name);
  assert.deepEqual([await style("panel", "borderTopLeftRadius"), await style("heading", "fontWeight")], ["3px", "900"]);
  await page.addStyleTag({ content: "html { background: Canvas }" });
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
  await visit({ attributes: 'src="late.csv"' });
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
