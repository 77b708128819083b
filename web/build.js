// Finishes the folder that Trunk has staged: bundles the JavaScript with the WebAssembly's bindings,
// adds the models and the npm package's files, and gives them all one version.
// ASKED_BEFORE_MODEL names a model to publish in place of the default.

import { createHash } from "node:crypto";
import { appendFileSync, copyFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const site = /** @type {string} */ (process.env.TRUNK_STAGING_DIR);
const source = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));

const MODULES = ["engine", "engine_relaxed", "documents", "site"];
const COPIES = {
  "asked-before.safetensors": process.env.ASKED_BEFORE_MODEL || source("../shared/model/asked-before.safetensors"),
  "open.safetensors": source("../shared/model/open.safetensors"),
  "asked-before.d.ts": source("js/asked-before.d.ts"),
  "asked-before.results.d.ts": source("js/asked-before.results.d.ts"),
  "package.json": source("npm/package.json"),
  "README.md": source("npm/README.md"),
  LICENSE: source("../LICENSE"),
};

/** @param {string} folder */
function filesUnder(folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort().map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isFile());
}

/** @param {string[]} paths */
function versionOf(paths) {
  const hash = createHash("sha256");
  for (const path of paths) hash.update(readFileSync(path));
  return hash.digest("hex").slice(0, 12);
}

/**
 * A WebAssembly custom section: its id, its size, its name's length, its name and its contents.
 *
 * @param {string} name
 * @param {string} text With `name`, under 127 bytes, so that each length takes one.
 */
const customSection = (name, text) => Buffer.concat([Buffer.from([0, 1 + name.length + text.length, name.length]), Buffer.from(name + text)]);

for (const [name, path] of Object.entries(COPIES)) copyFileSync(path, join(site, name));
const version = versionOf([...filesUnder(site), ...filesUnder(source("js")), source("assets/site.css"), source("build.js")]);
for (const name of MODULES) appendFileSync(join(site, `${name}_bg.wasm`), customSection("version", version));
const page = join(site, "index.html");
writeFileSync(page, readFileSync(page, "utf8").replaceAll("SITE_VERSION", version));

/**
 * @param {Record<string, string>} entryPoints Each script's name in the site, and its source.
 * @param {import("esbuild").BuildOptions} options
 */
async function bundle(entryPoints, { define, ...options }) {
  const { outputFiles = [] } = await build({
    entryPoints,
    absWorkingDir: source("js"),
    outdir: site,
    write: false,
    bundle: true,
    format: "esm",
    minify: true,
    target: "es2022",
    loader: { ".css": "text" },
    define: { VERSION: JSON.stringify(version), ...define },
    alias: { ...Object.fromEntries(MODULES.map((name) => [`bindings:${name}`, join(site, `${name}.js`)])), services: "./site/services.js" },
    allowOverwrite: true,
    ...options,
  });
  return outputFiles;
}

const scripts = await Promise.all([
  bundle({ "asked-before": "asked-before.js", site: "site/start.js" }, {}),
  // Other people's bundlers copy the worker as a plain file, and some then minify it as a classic script.
  bundle({ worker: "worker/browser.js", offline: "site/offline.js" }, { format: "iife", define: { "import.meta.url": "location.href" } }),
  bundle({ node: "node.js", "node-worker": "worker/node.js", "node-command": "command/main.js" }, { platform: "node", minify: false }),
]);
// The bindings are now inside the scripts.
for (const name of [...MODULES.map((name) => `${name}.js`), "snippets"]) rmSync(join(site, name), { recursive: true, force: true });
for (const { path, contents } of scripts.flat()) writeFileSync(path, contents, { mode: path.endsWith("command.js") ? 0o755 : 0o644 });
