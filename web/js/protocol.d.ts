// The messages between client.js and worker.js.

import type { JobProgress, Progress } from "./asked-before.d.ts";

/** With no `blob`, its name is its address. */
export interface FileSource {
  name: string;
  blob?: Blob;
}

/** The addresses of a WebAssembly module and of its bindings. */
export interface Module {
  script: string;
  wasm: string;
}

export type Call =
  | { call: "load"; version: string; engine: Module; documents: Module; model: FileSource }
  | { call: "compare"; first: string; second: string }
  | { call: "predict"; file: FileSource; columns: string[] }
  | { call: "open"; files: FileSource[]; columns: string[] }
  | { call: "search"; handle: number; text: string; options: { top: number; all: boolean } }
  /** With `rejected`, the answer is CSV. */
  | { call: "group"; handle: number; criterion: { threshold?: number; related: boolean }; rejected?: [number, number][] }
  | { call: "close"; handle: number }
  /** Has the id of the call to stop. */
  | { call: "cancel" };

export type Reply = { id: number } & (
  | { progress: Progress | JobProgress }
  | { result: unknown }
  | { error: string; details?: { columns: string[] } }
);
