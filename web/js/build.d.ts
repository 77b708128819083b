// What the bundler provides. See web/build.js.

/** Changes with every file of the build, so that a cached file never meets those of a later one. */
declare const VERSION: string;

/** The bindings of each of our WebAssembly modules, as wasm-bindgen writes them. */
declare module "bindings:*";

declare module "*.css" {
  const text: string;
  export default text;
}
