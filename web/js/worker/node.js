// The worker's script in Node.

import { parentPort } from "node:worker_threads";
import { machine } from "../client/node.js";
import { serve } from "./calls.js";
import { withFileOrDownload } from "./disk.js";

parentPort?.on("message", serve((reply) => parentPort?.postMessage(reply), withFileOrDownload, machine));
