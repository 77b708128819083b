/// <reference lib="dom" />

import type * as results from "./asked-before.results.js";
import type { AlignedWord, Decision, Format, Reason, Row } from "./asked-before.results.js";

export type { AlignedWord, Decision, Format, Progress as JobProgress, Reading, Reason, Row, Verdict } from "./asked-before.results.js";

export interface Progress {
  /** Bytes of the model so far. */
  loaded: number;
  /** The model's size in bytes, or 0 while that is unknown. */
  total: number;
}

export interface LoadOptions {
  /** `"open"` is the built-in model that companies may use. Anything else is the file of a model that you trained. */
  model?: "default" | "open" | (string & {}) | URL | Blob;
  onProgress?(progress: Progress): void;
  /** Aborting it stops the download, and rejects the call. */
  signal?: AbortSignal;
}

/** For the calls that can take long. Other calls are answered meanwhile. */
export interface JobOptions {
  onProgress?(progress: results.Progress): void;
  /** Aborting it stops the work, and rejects the call. */
  signal?: AbortSignal;
}

export interface Comparison extends results.Score {
  /** Each question's normalised words. Empty for a model of the article's recipe. */
  alignment: [AlignedWord[], AlignedWord[]];
}

/** What a call rejects with when a file cannot be fetched or read. */
export interface Failure extends Error {
  kind:
    | "missing" // There is no such file, or the server answered with an error.
    | "unreachable"
    | "stalled"
    | "redeployed"
    | "forbidden" // The page's host forbids WebAssembly.
    | results.ErrorKind; // With "columns", "pairs", "sheet" or "header", make that choice and call again.
  /** The file's name or address. */
  file?: string;
  place?: results.Place;
  /** The message, without the file and the place. */
  reason?: string;
  choices?: string[];
  /** The `choices`, when they are columns. */
  columns?: string[];
}

/**
 * A file, several files, or rows: questions, or objects that have one. A string is an address in a
 * browser, and a path in Node.
 */
export type Source = string | URL | Blob | Iterable<Blob | URL> | Iterable<string | object>;

/** How to read a file, where that is not clear from the file. A column or a sheet is a name, or a place from "1". */
export interface Choice {
  /** The question and perhaps its body; or the two questions of a pair. */
  columns?: string[];
  /** The id's column, or "" for none. */
  id?: string;
  /** A workbook's sheets, or the path of a JSON file's list. */
  sheets?: string[];
  /** The line that has the columns' names, or 0 if none has. */
  header?: number;
  /** One question a line, whatever separators it has. */
  lines?: boolean;
}

export interface CollectionOptions extends JobOptions, Choice {
  /** With several files, one for each, in place of the choice that they share. */
  choices?: (Choice | undefined)[];
}

/** A ticket or an issue. With an `id`, the collection's own row for it is left out of the results. */
export interface Query {
  question: string;
  body?: string | null;
  id?: string | number;
}

export interface Match extends Row, results.Match {}

export interface Member extends Row, results.Member {}

export interface Group {
  /** Of a topic, its typical question. */
  representative: Member;
  /** Two or more, from the representative down to the weakest match. */
  rows: Member[];
}

export interface Criterion {
  /** The least score with which a row joins a group, from 0 to 1. See `Collection.thresholds`. */
  threshold?: number;
  /** Group by topic, so that questions which differ in a detail meet too. */
  related?: boolean;
}

export interface GroupOptions extends JobOptions, Criterion {
  /** Of two decisions on one pair, the later holds. */
  decisions?: Decision[];
}

export interface Saved {
  file: Blob;
  /** Such as how many cells were guarded. */
  notices: string[];
}

export interface Collection extends results.Summary {
  /** The first file's column that was read as the question, and the one read as its body, if any. */
  chosenColumns: string[];
  /** The best matches first, five by default. With nothing close there are none, unless `all`. */
  search(query: string | Query, options?: { top?: number; all?: boolean }): Promise<Match[]>;
  /** The rows at these places. */
  rows(places: Iterable<number>): Promise<Row[]>;
  /** The largest groups first. Calls after the first are much faster. */
  duplicates(options?: GroupOptions): Promise<Group[]>;
  /** For each row, its duplicate in `other` or null. With `related`, any row that a search would suggest. */
  against(other: Collection, options?: JobOptions & Criterion): Promise<(Match | null)[]>;
  /** Every row with its group, as `dedupe` writes it, and with its match in `against` if that is given. */
  save(options?: GroupOptions & { format?: Format; against?: Collection }): Promise<Saved>;
  /** What `save` gives as CSV. Each of `rejected` is two rows to keep apart. */
  csv(options?: GroupOptions & { against?: Collection; rejected?: [number, number][] }): Promise<Blob>;
  /** Labelled pairs, for `readDecisions`, `dedupe --decisions` and `train --from`. */
  saveDecisions(decisions: Decision[], options?: { format?: Format }): Promise<Saved>;
  /** Finds the rows of a file of labelled pairs, by their ids and text. */
  readDecisions(file: string | URL | Blob): Promise<{ decisions: Decision[]; notices: string[] }>;
  /** Frees its memory. */
  close(): void;
}

export interface ScoredPairs extends results.Tally {
  /** The file's columns, then `probability` and `verdict`. */
  csv: Blob;
  /** The same, in the format that was asked for. */
  file: Blob;
}

export interface Model {
  /** What the model file says about itself: its thresholds, settings and measured quality. */
  card: Record<string, unknown>;
  /** `explain` adds the `reason`, and takes some tens of times as long. */
  compare(first: string, second: string, options: { explain: true }): Promise<Comparison & { reason: Reason }>;
  compare(first: string, second: string, options?: { explain?: boolean }): Promise<Comparison & { reason?: Reason }>;
  /** Reads and encodes up to 100,000 questions. It rejects with a `Failure` where a choice is needed. */
  collection(source: Source, options?: CollectionOptions): Promise<Collection>;
  /** Scores a file of pairs. */
  predict(source: string | URL | Blob, options?: JobOptions & Choice & { format?: Format }): Promise<ScoredPairs>;
  /** Ends the worker, and frees its memory. In Node, an idle model does not keep the process alive. */
  close(): void;
}

export function load(options?: LoadOptions): Promise<Model>;

export interface AskedBeforeAttributes {
  /** The id of an input or a text area. */
  for: string;
  /** The address of a collection or an index. */
  src: string;
  columns?: string;
  top?: number | string;
  heading?: string;
  target?: string;
  /** `"open"`, or the address of a model that you trained. */
  model?: string;
}

interface AskedBeforeEvents {
  "asked-before-results": CustomEvent<Match[]>;
  "asked-before-error": CustomEvent<Error>;
}

/** React 19 listens to an element's own event for a property named "on" and the event's name. */
type Listeners = { [Name in keyof AskedBeforeEvents as `on${Name}`]?: (event: AskedBeforeEvents[Name]) => void };

declare global {
  interface GlobalEventHandlersEventMap extends AskedBeforeEvents {}
  interface HTMLElementTagNameMap {
    "asked-before": HTMLElement;
  }
}

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      // Written so that it needs nothing of React in a project that has none.
      "asked-before": (IntrinsicElements extends { section: infer Common } ? Common : unknown) & AskedBeforeAttributes & Listeners;
    }
  }
}
