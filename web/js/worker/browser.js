// The worker's script in a browser.

import { withDownload } from "../download.js";
import { serve } from "./calls.js";

const answer = serve((reply) => postMessage(reply), withDownload);
self.onmessage = ({ data }) => answer(data);
