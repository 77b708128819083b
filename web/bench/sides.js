// Our module and transformers.js with all-MiniLM-L6-v2 in int8, each in a fresh Chromium.

import { join } from "node:path";
import { root, site } from "../tests/support.js";
import { visit } from "./visit.js";

/** Each side leaves the same functions in its page. */
const SIDES = {
  ours: {
    folder: site,
    async setUp() {
      globalThis.side = await (await import("./asked-before.js")).load();
    },
  },
  theirs: {
    folder: join(root, ".tools/peer"),
    async setUp() {
      const modules = new URL("node_modules/", location.href).href;
      const { env, pipeline, dot } = await import(`${modules}@huggingface/transformers/dist/transformers.min.js`);
      Object.assign(env, { allowRemoteModels: false, allowLocalModels: true, localModelPath: "models/" });
      env.backends.onnx.wasm.wasmPaths = `${modules}onnxruntime-web/dist/`;
      const extract = await pipeline("feature-extraction", "Xenova/all-MiniLM-L6-v2", { dtype: "q8" });
      const embed = async (texts) => (await extract(texts, { pooling: "mean", normalize: true })).tolist();
      globalThis.side = {
        compare: async (...pair) => dot(...(await embed(pair))),
        // Its best case: batches of like length.
        async collection(texts) {
          const [sorted, vectors] = [texts.toSorted((a, b) => a.length - b.length), []];
          for (let at = 0; at < sorted.length; at += 16) vectors.push(...(await embed(sorted.slice(at, at + 16))));
          const search = async (text) => {
            const [query] = await embed([text]);
            return vectors.reduce((best, vector) => Math.max(best, dot(query, vector)), -1);
          };
          return { search };
        },
      };
    },
  },
};

/** `options.folder` puts another build in place of the side's own. */
export async function withSide(name, options, measure) {
  const visitor = await visit(options.folder ?? SIDES[name].folder, options);
  visitor.server.overrides.set("blank", (response) => response.setHeader("content-type", "text/html").end("<!doctype html>"));
  await visitor.page.addInitScript(() => {
    globalThis.timed = async (work) => {
      const start = performance.now();
      await work();
      return performance.now() - start;
    };
  });
  const start = performance.now();
  await visitor.page.goto(visitor.server.url + (options.page ?? "blank"));
  if (options.page === undefined) await visitor.page.evaluate(SIDES[name].setUp);
  const figures = await measure(visitor, start);
  const megabytes = await visitor.megabytes();
  await visitor.close();
  return { ...figures, megabytes };
}

export const aCollection = (texts, typed) => ({ page }) =>
  page.evaluate(async ([texts, typed]) => {
    let faq;
    const open = await timed(async () => {
      faq = await side.collection(texts);
    });
    const [group, regroup] = faq.duplicates ? [await timed(faq.duplicates), await timed(() => faq.duplicates({ threshold: 0.7 }))] : [];
    const keys = [];
    for (const text of typed) keys.push(await timed(() => faq.search(text)));
    return { open, group, regroup, keys };
  }, [texts, typed]);
