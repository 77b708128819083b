// Gives each test a folder of its own, and the native command line to compare with.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach } from "node:test";
import { binary, site } from "./support.js";

let folder;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "asked-before-"));
});
afterEach(() => rmSync(folder, { recursive: true }));

/** A path in this test's own folder, with `contents` if there are any. */
export function scratch(name, contents) {
  const path = join(folder, name);
  if (contents !== undefined) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
  }
  return path;
}

export const inFolder = (program, ...args) => execFileSync(program, args, { encoding: "utf8", stdio: "pipe", cwd: folder });
export const run = (...args) => inFolder(binary, ...args);
/** What `npx asked-before` runs. */
export const command = (...args) => spawnSync(process.execPath, [join(site, "node-command.js"), ...args], { cwd: folder, encoding: "utf8" });
export const native = (first, second, ...flags) => JSON.parse(run("compare", first, second, "--json", ...flags));

/** Makes the folder a project that has the packed tarball, and any `others` from the registry. */
export function installPackage(...others) {
  scratch("package.json", '{ "type": "module" }');
  const tarball = inFolder("npm", "pack", "--silent", site).trim();
  inFolder("npm", "install", others.length ? "--prefer-offline" : "--offline", "--no-audit", "--no-fund", tarball, ...others);
}

/** Returns the file of a tiny model of the article's recipe. */
export function trainArticleModel() {
  const pairs = scratch("pairs.csv", `q1,q2,label\n${"why is ice,is ice,1\nwhy,ice,0\n".repeat(10)}`);
  const vectors = scratch("vectors.txt", "why 1 0 2\nis 0 1 -1\nice 2 2 0\n");
  run("--recipe", "article", "--data", pairs, "--vectors", vectors, "--device", "cpu", "--epochs", "2", "--out", "run");
  return scratch("run/model.safetensors");
}
