// The packed tarball inside other people's apps.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { build, createServer } from "vite";
import { page } from "./fixture.js";
import { inFolder, installPackage, scratch } from "./scratch.js";
import { host, root } from "./support.js";

const REACT = ["react@19.3.1", "react-dom@19.3.1"];
const FAQ = "question,url\nHow do I reset my password?,help/reset.html\nWhere is my parcel?,help/parcel.html\n";
const PAGE = '<!doctype html><title>App</title><script type="module" src="/main.tsx"></script><output></output>';

const checkTypes = (...flags) =>
  inFolder(join(root, "web/node_modules/.bin/tsc"), "--noEmit", "--strict", "--target", "es2022", ...flags, "main.tsx");

/** `source` is the expression for the element's `src`. */
const form = (source) => `
  import "asked-before";
  import { useState } from "react";

  export default function Form() {
    const [[text, setText], [key, setKey], [best, setBest]] = [useState(""), useState(1), useState("")];
    return (
      <div>
        {key > 0 && <input key={key} id="title" aria-label="Title" value={text} onChange={(event) => setText(event.target.value)} />}
        <button onClick={() => setText("")}>Send</button>
        <button onClick={() => { setKey(key + 1); setText("where is my parcel"); }}>Replace</button>
        <button onClick={() => setKey(0)}>Remove</button>
        <asked-before for="title" src={${source}} top={1} className="hints" onasked-before-results={(event) => setBest(event.detail[0]?.id ?? "")} />
        <p>Best: {best}</p>
      </div>
    );
  }`;

async function assertFollowsItsInput(url) {
  const [panel, button] = [page.locator("[part=panel]"), (name) => page.getByRole("button", { name })];
  const suggest = async () => {
    await page.getByLabel("Title").pressSequentially("reset my password");
    await page.getByText("Best: 1").waitFor();
  };
  await page.goto(url);
  await page.waitForFunction(() => Object.keys(document.getElementById("title") ?? {}).some((key) => key.startsWith("__reactProps")));
  await suggest();
  assert.equal(await page.getByRole("link").getAttribute("href"), `${url}help/reset.html`);
  await button("Send").click();
  await panel.waitFor({ state: "hidden" });
  await suggest();
  await button("Replace").click();
  await page.getByRole("link", { name: "Where is my parcel?" }).waitFor();
  await button("Remove").click();
  await panel.waitFor({ state: "hidden" });
}

test("it has types with no React, and works in a new Vite project, built and in development", async (t) => {
  installPackage();
  scratch("index.html", PAGE);
  scratch(
    "main.tsx",
    `import { load } from "asked-before";
     addEventListener("asked-before-results", (event) => event.detail[0].question.trim());
     const faq = await (await load({ model: "open" })).collection(["How do I reset my password?", "Where is my parcel?"]);
     const found: string = (await faq.search("parcel"))[0].question;
     document.querySelector("output")!.textContent = found + typeof customElements.get("asked-before");`,
  );
  checkTypes("--module", "nodenext", "--jsx", "preserve");

  const settings = { root: scratch(""), base: "./", logLevel: "error" };
  await build(settings);
  const [built, development] = [await host(scratch("dist")), await (await createServer(settings)).listen()];
  t.after(() => Promise.all([built.close(), development.close()]));
  for (const url of [built.url, development.resolvedUrls.local[0]]) {
    await page.goto(url);
    await page.getByText("Where is my parcel?function").waitFor();
  }
  assert.equal(built.requests.filter((url) => url.includes("safetensors")).length, 1);
});

test("a React form in TSX has types, and keeps its links when Vite inlines the CSV", async (t) => {
  installPackage(...REACT, "@types/react@19", "@types/react-dom@19");
  scratch("index.html", PAGE);
  scratch("faq.csv", FAQ);
  scratch("form.tsx", form('new URL("./faq.csv", import.meta.url).href'));
  scratch(
    "main.tsx",
    `import { createRoot } from "react-dom/client";
     import Form from "./form";
     // @ts-expect-error It needs a source.
     <asked-before for="title" />;
     createRoot(document.querySelector("output")!).render(<Form />);`,
  );
  checkTypes("--module", "preserve", "--jsx", "react-jsx");
  await build({ root: scratch(""), base: "./", logLevel: "error" });
  const built = await host(scratch("dist"));
  t.after(built.close);
  await assertFollowsItsInput(built.url);
  assert.match(await page.locator("asked-before").getAttribute("src"), /^data:/);
});

/** A build is slow, so each browser takes one of the two bundlers. */
const NEXT_BUNDLER = process.env.TEST_BROWSER === "firefox" ? "turbopack" : "webpack";

test(`it works in Next.js, with ${NEXT_BUNDLER}`, async (t) => {
  installPackage(...REACT, "next@16.5.3");
  const built = await host(scratch("out"));
  t.after(built.close);
  scratch("next.config.js", `export default { output: "export", basePath: "${new URL(built.url).pathname.slice(0, -1)}" };`);
  scratch("app/layout.jsx", 'export default function Layout({ children }) { return <html lang="en"><body>{children}</body></html>; }');
  scratch("app/page.jsx", `"use client";${form('"faq.csv"')}`);
  scratch("public/faq.csv", FAQ);
  inFolder("env", "NEXT_TELEMETRY_DISABLED=1", "node_modules/.bin/next", "build", `--${NEXT_BUNDLER}`);
  await assertFollowsItsInput(built.url);
});
