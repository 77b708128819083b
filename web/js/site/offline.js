// The site's service worker. It keeps one deployment whole, to be used when the host cannot be.

import { hasRelaxedSimd } from "../webassembly.js";

const PAGE = new URL(".", location.href).href;
const PREFIX = `asked-before ${PAGE} `;
const CACHE = PREFIX + VERSION;
/** How long the host has to send the page before the stored copy is shown. */
const HOST_MILLISECONDS = 3000;

const MODELS = { default: "asked-before.safetensors", open: "open.safetensors" };
const address = (/** @type {string} */ name) => new URL(`${name}?v=${VERSION}`, PAGE).href;
const PROGRAM = ["site.js", "site_bg.wasm", "worker.js", hasRelaxedSimd() ? "engine_relaxed_bg.wasm" : "engine_bg.wasm"].map(address);
/** The page names the model that it uses. The other, and the reader of documents, are kept when first used. */
const FIRST_FILES = [...PROGRAM, address(new URL(location.href).searchParams.get("model") === "open" ? MODELS.open : MODELS.default)];
const FILES = [...PROGRAM, ...[...Object.values(MODELS), "documents_bg.wasm"].map(address)];

/** @typedef {Event & { request: Request, waitUntil(work: Promise<unknown>): void, respondWith(answer: Promise<Response>): void }} WorkerEvent */
/** @type {(type: string, listener: (event: WorkerEvent) => void) => void} */
const on = (type, listener) => addEventListener(type, /** @type {EventListener} */ (listener));
/** @type {{ skipWaiting(): Promise<void>, clients: { claim(): Promise<void> } }} */
const scope = /** @type {any} */ (self);

/** @param {string} url */
const kept = (url) => caches.match(url, { cacheName: CACHE, ignoreVary: true });

async function keepDeployment() {
  const cache = await caches.open(CACHE);
  // The page has just loaded these, and their addresses change with their contents.
  await Promise.all(FIRST_FILES.map(async (url) => (await kept(url)) ?? cache.add(new Request(url, { cache: "force-cache" }))));
  const page = await fetch(PAGE, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(VERSION)) throw new Error("another version was deployed meanwhile");
  await cache.put(PAGE, new Response(page.body, page));
  // Otherwise the older copy would be the one that is shown offline, until all its tabs had closed.
  await scope.skipWaiting();
}

async function dropOthers() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
}

/**
 * The host comes first, past the browser's cache, so that a new deployment shows at once.
 *
 * @param {Request} request
 */
async function hostsPageOrOurs(request) {
  const [fetching, copy] = [fetch(request.url, { cache: "no-cache", redirect: "manual" }), await kept(PAGE)];
  if (!copy) return fetching;
  // A page is the host's only once all of it has come.
  const whole = fetching.then(async (page) => (page.status < 500 && (await page.clone().blob()) ? page : copy)).catch(() => copy);
  return Promise.race([whole, new Promise((resolve) => setTimeout(resolve, HOST_MILLISECONDS, copy))]);
}

/** @param {WorkerEvent} event */
async function keptOrFetched(event) {
  const { request } = event;
  // The page asks for a reload when what it got was damaged.
  const copy = request.cache !== "reload" && (await kept(request.url));
  if (copy) return copy;
  const response = await fetch(request);
  if (response.ok && !response.headers.get("content-type")?.includes("html")) {
    const toKeep = response.clone();
    event.waitUntil(caches.open(CACHE).then((cache) => cache.put(request.url, toKeep)).catch(console.warn));
  }
  return response;
}

on("install", (event) => event.waitUntil(keepDeployment()));
on("activate", (event) => event.waitUntil(Promise.all([dropOthers(), scope.clients.claim()])));
on("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate" && [PAGE, `${PAGE}index.html`].includes(request.url.split(/[?#]/)[0])) event.respondWith(hostsPageOrOurs(request));
  else if (FILES.includes(request.url)) event.respondWith(keptOrFetched(event));
});
