// The module that a browser imports. Importing it also defines the element.

import "./element/element.js";

export { load } from "./client/browser.js";
