// What the Leptos app calls in JavaScript: the model, and what this browser keeps.

/** @import { LoadOptions } from "../asked-before.d.ts" */
import { load } from "../client/browser.js";

/** @param {LoadOptions} options */
export async function loadModel(options) {
  const model = await load(options);
  // Only now, so that it copies the files from the browser's cache and downloads none again.
  if (typeof options.model === "string") navigator.serviceWorker?.register(`offline.js?v=${VERSION}&model=${options.model}`).catch(console.warn);
  return model;
}

/** Two copies of the site on one host keep their things apart. */
const storageName = () => `asked-before ${new URL(".", location.href).pathname}`;

/**
 * Small values are written at once, so that a reload straight after a decision keeps it. It throws
 * if the browser has no room, or keeps nothing.
 *
 * @param {string} key
 * @param {unknown} value
 */
export const keepValue = (key, value) => localStorage.setItem(`${storageName()} ${key}`, JSON.stringify(value));

/** @param {string} key */
export const keptValue = (key) => JSON.parse(localStorage.getItem(`${storageName()} ${key}`) ?? "null");

const STORE = "files";

/**
 * Settles when the change is on the disk.
 *
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} ask
 */
function inStore(mode, ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(storageName());
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, mode);
      const request = ask(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

/** @type {Promise<unknown>} */
let lastChange = Promise.resolve();

/**
 * In the order asked, so that a slow copy cannot bring back what was forgotten after it.
 *
 * @param {() => Promise<unknown>} change
 */
function inTurn(change) {
  lastChange = lastChange.then(change, change);
  return lastChange;
}

/**
 * Keeps copies, since a `File` cannot be read once it has changed on the disk.
 *
 * @param {string} key
 * @param {{ files: File[] }} input With its other properties, which say how the files are read.
 */
export const keepFiles = (key, input) =>
  inTurn(async () => {
    const files = await Promise.all(input.files.map(async (file) => ({ name: file.name, bytes: await file.arrayBuffer() })));
    await inStore("readwrite", (store) => store.put({ ...input, files }, key));
  });

/** @param {string} key */
export async function keptFiles(key) {
  const input = await inStore("readonly", (store) => store.get(key));
  return input && { ...input, files: input.files.map((/** @type {{ name: string, bytes: ArrayBuffer }} */ { name, bytes }) => new File([bytes], name)) };
}

/** @param {string} key */
export const forgetFiles = (key) => inTurn(() => inStore("readwrite", (store) => store.delete(key)));

export async function forgetAll() {
  for (const key of Object.keys(localStorage)) if (key.startsWith(`${storageName()} `)) localStorage.removeItem(key);
  await inTurn(() => inStore("readwrite", (store) => store.clear()));
}
