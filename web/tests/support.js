// A plain static host and a real browser, for the tests and the benchmarks.

import { readFile, stat } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const site = join(root, "target/site");
export const binary = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "debug/asked-before");

/** `load`, as Node gets it from the package. */
export const loadInNode = async (options) => (await import(pathToFileURL(join(site, "node.js")))).load(options);

const FOLDER = "/demo/v2/";
const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
};

/**
 * Serves `folder` from a sub-folder, by default with no special headers. A function in `overrides`, under a
 * file's name, answers for that file. `requests` lists the addresses that were asked for, and `deploy`
 * puts another folder in its place.
 */
export async function host(folder = site, { headers = {}, send = (response, body) => response.end(body) } = {}) {
  const [overrides, requests] = [new Map(), []];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    requests.push(request.url);
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    const name = decodeURIComponent(pathname.replace(/\/$/, "/index.html").slice(FOLDER.length));
    if ((await stat(join(folder, name)).catch(() => null))?.isDirectory()) return response.writeHead(301, { location: `${pathname}/` }).end();
    const body = pathname.startsWith(FOLDER) && (await readFile(join(folder, name)).catch(() => null));
    if (overrides.has(name)) return overrides.get(name)(response, body);
    if (!body) return response.writeHead(404).end();
    send(response.setHeader("content-type", TYPES[extname(name)] ?? "application/octet-stream"), body, name);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  const deploy = (next) => {
    folder = next;
  };
  return { url: `http://127.0.0.1:${server.address().port}${FOLDER}`, overrides, requests, deploy, close };
}

/** Firefox is the ordinary one if `FIREFOX` names it, and otherwise Playwright's own. */
export const launch = (name = "chromium") =>
  name === "firefox"
    ? firefox.launch(process.env.FIREFOX ? { channel: "moz-firefox", executablePath: process.env.FIREFOX } : {})
    : chromium.launch({ executablePath: process.env.CHROMIUM || undefined });
