// The worker's script in a browser.

/** @import { StartWorker } from "../client/connection.js" */
import { withDownload } from "../download.js";
import { serve } from "./calls.js";

/**
 * A helper runs this same script.
 *
 * @type {StartWorker}
 */
function startWorker(receive, fail) {
  const worker = new Worker(location.href, { type: "module" });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => {
    // Otherwise it would be taken for this worker's own failure.
    event.preventDefault();
    fail(new Error("a helper could not be started"));
  };
  return { post: (request) => worker.postMessage(request), terminate: () => worker.terminate() };
}

const answer = serve((reply) => postMessage(reply), withDownload, { startWorker, cores: navigator.hardwareConcurrency });
self.onmessage = ({ data }) => answer(data);
