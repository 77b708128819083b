// A fresh Chromium on a page of a host that compresses, and what the visit costs.

import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { host, launch } from "../tests/support.js";

const CHUNK_BYTES = 1 << 15;
const zipped = new Map();

/** Every response shares one link of `bitsPerSecond`, with a round trip of 40 ms. */
export async function visit(folder, { bitsPerSecond = Infinity } = {}) {
  const traffic = { bytes: 0, freeAt: 0 };
  const send = async (response, body, name) => {
    const key = folder + name;
    if (!zipped.has(key)) zipped.set(key, gzipSync(body));
    response.setHeader("content-encoding", "gzip");
    const bytes = zipped.get(key);
    traffic.bytes += bytes.length;
    if (bitsPerSecond === Infinity) return response.end(bytes);
    await setTimeout(40);
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      const chunk = bytes.subarray(at, at + CHUNK_BYTES);
      // A late timer must not slow the link, so it may catch up by a little.
      traffic.freeAt = Math.max(traffic.freeAt, performance.now() - 20) + (8_000 * chunk.length) / bitsPerSecond;
      await setTimeout(Math.max(0, traffic.freeAt - performance.now()));
      response.write(chunk);
    }
    response.end();
  };
  const [server, browser] = await Promise.all([host(folder, { send }), launch()]);
  const page = await browser.newPage();
  page.setDefaultTimeout(0);

  /** The peak of the process that holds the page and its workers. Only Linux tells it. */
  async function megabytes() {
    if (process.platform !== "linux") return Number.NaN;
    const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
    const peak = ({ id }) => readFileSync(`/proc/${id}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1] / 1_000;
    return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peak));
  }
  const close = () => browser.close().then(server.close);
  return { page, server, traffic, megabytes, close };
}
