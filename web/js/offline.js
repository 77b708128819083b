// The site's service worker. It keeps one deployment whole, to be used when there is no network.

/** The build fills these in. */
const VERSION = "SITE_VERSION";
const FILES = "SITE_FILES".split(" ").map((name) => new URL(name, location.href).href);
/** The reader of workbooks and pages is large and seldom needed, so it is kept when first used. */
const FIRST_FILES = FILES.filter((url) => !/\/documents[^/]*$/.test(url));

const PAGE = new URL(".", location.href).href;
const PREFIX = `asked-before ${PAGE} `;
const CACHE = PREFIX + VERSION;

/** @typedef {Event & { request: Request, waitUntil(work: Promise<unknown>): void, respondWith(answer: Promise<Response>): void }} WorkerEvent */
/** @type {(type: string, listener: (event: WorkerEvent) => void) => void} */
const on = (type, listener) => addEventListener(type, /** @type {EventListener} */ (listener));

async function keepDeployment() {
  const cache = await caches.open(CACHE);
  // The page has just loaded these, and their addresses change with their contents.
  await cache.addAll(FIRST_FILES.map((url) => new Request(url, { cache: "force-cache" })));
  const page = await fetch(PAGE, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(VERSION)) throw new Error("another version was deployed meanwhile");
  await cache.put(PAGE, new Response(page.body, page));
}

async function dropOthers() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
}

/** @param {string} url */
const kept = (url) => caches.match(url, { cacheName: CACHE, ignoreVary: true });

/** @param {Request} request */
async function fetchAndKeep(request) {
  const response = await fetch(request);
  const isFile = response.ok && !response.headers.get("content-type")?.includes("html");
  if (isFile) await (await caches.open(CACHE)).put(request.url, response.clone()).catch(console.warn);
  return response;
}

on("install", (event) => event.waitUntil(keepDeployment()));
on("activate", (event) => event.waitUntil(Promise.all([dropOthers(), /** @type {any} */ (self).clients.claim()])));
on("fetch", (event) => {
  const { request } = event;
  const address = request.url.split(/[?#]/)[0];
  if (request.mode === "navigate" && [PAGE, `${PAGE}index.html`].includes(address)) {
    // The network comes first, so that a new deployment shows at once. It names none of the old files.
    event.respondWith(fetch(request).catch(async (error) => (await kept(PAGE)) ?? Promise.reject(error)));
  } else if (FILES.includes(request.url) && request.cache !== "reload") {
    event.respondWith(kept(request.url).then((response) => response ?? fetchAndKeep(request)));
  }
});
