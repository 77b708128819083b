// The worker's script in Node.

import { parentPort } from "node:worker_threads";
import { serve } from "./calls.js";
import { withFileOrDownload } from "./disk.js";

parentPort?.on("message", serve((reply) => parentPort?.postMessage(reply), withFileOrDownload));
