// The engine's two builds. They give the same results, and one is faster where it can run.

/** @import { Modules } from "../protocol.d.ts" */
import * as plain from "bindings:engine";
import * as relaxed from "bindings:engine_relaxed";

/** @typedef {Exclude<keyof Modules, "documents">} Build */

/** @type {Record<Build, any>} */
export const BUILDS = { engine: plain, relaxed };

/** The bindings of the build that was started. */
export let bindings = plain;

/** @param {Build} build */
export function chooseBuild(build) {
  bindings = BUILDS[build];
}
