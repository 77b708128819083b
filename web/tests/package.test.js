import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { build, createServer } from "vite";
import { page, scratch } from "./fixture.js";
import { host, root, site } from "./support.js";

test("the npm tarball has types, and works in a new Vite project, built and in development", async (t) => {
  const project = scratch("");
  const inProject = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: "utf8", stdio: "pipe" });
  scratch("package.json", '{ "type": "module" }');
  inProject("npm", "install", "--offline", "--no-audit", inProject("npm", "pack", "--silent", site).trim());
  scratch("index.html", '<!doctype html><title>App</title><script type="module" src="/main.ts"></script><output></output>');
  scratch(
    "main.ts",
    `import { load } from "asked-before";
     const faq = await (await load()).collection(["How do I reset my password?", "Where is my parcel?"]);
     const found: string = (await faq.search("parcel"))[0].question;
     document.querySelector("output")!.textContent = found + typeof customElements.get("asked-before");`,
  );
  inProject(join(root, "web/node_modules/.bin/tsc"), "--noEmit", "--strict", "--target", "es2022", "--module", "nodenext", "main.ts");
  // A server that renders pages imports it too.
  assert.equal(inProject("node", "-e", 'import("asked-before").then(({ load }) => console.log(typeof load))'), "function\n");

  const settings = { root: project, base: "./", logLevel: "error" };
  await build(settings);
  const [built, development] = [await host(scratch("dist")), await (await createServer(settings)).listen()];
  t.after(() => Promise.all([built.close(), development.close()]));
  for (const url of [built.url, development.resolvedUrls.local[0]]) {
    await page.goto(url);
    await page.getByText("Where is my parcel?function").waitFor();
  }
});
