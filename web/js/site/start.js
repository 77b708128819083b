// The site's one script. It starts the Leptos app, or says in plain words why it cannot.

import * as app from "bindings:site";
import STYLE from "../../assets/site.css";
import { versioned, withDownload } from "../download.js";
import { describe } from "../failure.js";
import { checkWebAssembly, instantiate } from "../webassembly.js";

const sheet = new CSSStyleSheet();
sheet.replaceSync(STYLE);
document.adoptedStyleSheets = [sheet];

// index.html shows this by itself after a while, in case this script never runs.
const trouble = /** @type {HTMLElement} */ (document.getElementById("trouble"));
trouble.hidden = true;

try {
  await checkWebAssembly();
  const url = versioned(new URL("./site_bg.wasm", import.meta.url));
  await withDownload({ name: url, url }, (bytes) => instantiate(app, bytes));
} catch (error) {
  const retry = Object.assign(document.createElement("button"), { textContent: "Retry", onclick: () => location.reload() });
  const cause = Object.assign(document.createElement("p"), { textContent: `Asked Before could not start: ${describe(error)}.` });
  const alert = Object.assign(document.createElement("div"), { className: "failure" });
  alert.setAttribute("role", "alert");
  alert.append(cause, retry);
  document.querySelector("#starting p")?.replaceWith(alert);
}
