// The messages between client/ and worker/.

import type { Choice, Criterion, Decision, Format, JobProgress, Progress, Query } from "./asked-before.d.ts";

export type FileSource = { name: string; url: string } | { name: string; contents: Blob | ArrayBuffer };

/** The addresses of the WebAssembly modules. */
export interface Modules {
  engine: string;
  /** The engine, built with relaxed SIMD. */
  relaxed: string;
  documents: string;
}

/** All that another worker needs to make the same engine, with no download. */
export interface Copy {
  build: "engine" | "relaxed";
  module: WebAssembly.Module;
  model: Uint8Array<ArrayBuffer>;
}

export type Call =
  | { call: "load"; version: string; modules: Modules; model: FileSource }
  | { call: "compare"; first: string; second: string; explain: boolean }
  | { call: "predict"; file: FileSource; choice: Choice; format: Format }
  | { call: "open"; files: { file: FileSource; choice: Choice }[] }
  | { call: "search"; handle: number; query: Query; options: { top: number; all: boolean } }
  | { call: "rows"; handle: number; places: number[] }
  | { call: "group"; handle: number; criterion: Criterion; decisions: Decision[] }
  | { call: "against"; handle: number; other: number; criterion: Criterion }
  | { call: "write"; handle: number; other?: number; criterion: Criterion; decisions: Decision[]; format: Format }
  | { call: "readDecisions"; handle: number; file: FileSource }
  | { call: "writeDecisions"; handle: number; decisions: Decision[]; format: Format }
  | { call: "close"; handle: number }
  /** These two are from a worker to its helpers. */
  | { call: "adopt"; version: string; copy: Copy }
  | { call: "fill"; order: unknown }
  /** Has the id of the call to stop. */
  | { call: "cancel" };

export interface Request {
  id: number;
  request: Call;
}

export type Reply = { id: number } & (
  | { progress: Progress | JobProgress }
  | { result: unknown }
  | { error: string; details: object }
);

/** A table, as the engine writes it. */
export interface Written {
  bytes: Uint8Array<ArrayBuffer>;
  notices: string[];
}
