// Reads from the disk in Node, and fetches any other address.

/** @import { WithAddress } from "./files.js" */
import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { readAll, withDownload } from "../download.js";
import { failure, inFile } from "../failure.js";

/** @type {Record<string, string>} */
const NOT_A_FILE = { ENOENT: "there is no such file", EISDIR: "this is a folder; `npx asked-before index` makes an index of one" };

/** @type {WithAddress} */
export async function withFileOrDownload(file, use, onChunk) {
  if (!file.url.startsWith("file:")) return withDownload(file, use, onChunk);
  try {
    const stream = Readable.toWeb(createReadStream(new URL(file.url), { highWaterMark: 1 << 20 }));
    return await use(await readAll(/** @type {any} */ (stream), onChunk));
  } catch (error) {
    const cause = NOT_A_FILE[/** @type {NodeJS.ErrnoException} */ (error).code ?? ""];
    throw inFile(file.name, cause ? failure("missing", cause) : error);
  }
}
