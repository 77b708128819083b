// The module that Node imports.

export { load } from "./client/node.js";
