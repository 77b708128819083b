/// <reference lib="dom" />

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

export interface JobProgress {
  done: number;
  total: number;
}

/** For the calls that can take long. Other calls are answered meanwhile. */
export interface JobOptions {
  onProgress?(progress: JobProgress): void;
  /** Aborting it stops the work, and rejects the call. */
  signal?: AbortSignal;
}

export type Verdict = "duplicate" | "related" | "different";

export interface AlignedWord {
  word: string;
  /** The position of the word in the other question that it attends to most. */
  partner: number;
  /** The share of its attention that goes there. */
  attention: number;
  likeness: "same" | "alike" | "unmatched";
}

export interface Comparison {
  /** That the two are duplicates, from 0 to 1. */
  probability: number;
  verdict: Verdict;
  /** exp(-Manhattan distance) of the two sentence vectors. */
  similarity: number;
  /** How near the topics are. */
  closeness: number;
  /** The 15 token and fuzzy features, by name. */
  features: Record<string, number>;
  notes: ("nothing_to_compare" | "spelling_only" | "cut")[];
  /** Each question's normalised words. Empty for a model of the article's recipe. */
  alignment: [AlignedWord[], AlignedWord[]];
}

/** The words that decided an answer, found by changing them and asking the model again. */
export interface Reason {
  /** A sentence, such as: They differ in “dogs” / “cats”. */
  text: string;
  /** The normalised words that it names, as the first question's and the second's. One is "" if the other has no counterpart. */
  words: [string, string][];
}

/** What a call rejects with when a file cannot be fetched or read. */
export interface Failure extends Error {
  kind:
    | "missing" // There is no such file, or the server answered with an error.
    | "unreachable"
    | "stalled"
    | "redeployed"
    | "forbidden" // The page's host forbids WebAssembly.
    | "unsupported" // A kind of file that is not read, or a browser that is too old.
    | "row"
    | "damaged"
    | "empty"
    | "too_large"
    | "columns" // Choose among `choices` with the option `columns`.
    | "pairs" // A file of pairs was opened as a collection. `choices` are its columns.
    | "sheet" // Choose among `choices` with the option `sheets`.
    | "header"; // Say which line has the columns' names with the option `header`.
  /** The file's name or address. */
  file?: string;
  place?: { sheet: string | null; line: number | null };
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

/** What was taken from one file or sheet. `question` and the names after it are columns. */
export interface Reading {
  file: string;
  sheet: string | null;
  /** All that can be chosen. */
  sheets: string[];
  columns: string[];
  /** The line that has the columns' names. */
  header: number | null;
  rows: number;
  question: string;
  /** Of a pair. */
  second: string | null;
  body: string | null;
  answer: string | null;
  id: string | null;
  url: string | null;
}

export interface CollectionOptions extends JobOptions, Choice {
  /** With several files, one for each, in place of the choice that they share. */
  choices?: (Choice | undefined)[];
}

export interface Row {
  /** Its place in the collection, from 0. */
  row: number;
  /** Its own id, or else its number from 1. */
  id: string;
  /** The question, or its subject if it has a body. */
  question: string;
  body?: string;
  answer?: string;
  /** As the source has it, so check its scheme before you link to it. */
  url?: string;
  /** Every column, by name. */
  fields: Record<string, string>;
}

/** A ticket or an issue. With an `id`, the collection's own row for it is left out of the results. */
export interface Query {
  question: string;
  body?: string | null;
  id?: string | number;
}

export interface Match extends Row {
  /** That this entry is the query's duplicate, given the rest of the collection. */
  probability: number;
  /** `different` only with `all`. */
  verdict: Verdict;
  notes: Comparison["notes"];
  /** The part of the body or answer that holds the query's words, unless the question itself does. */
  passage: string | null;
}

export interface Member extends Row {
  /** Against the representative: the probability, or with `related` the closeness. */
  score: number;
}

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

/** Keeps two rows together or apart, at any threshold. Each is a `Row.row`. */
export interface Decision {
  first: number;
  second: number;
  duplicate: boolean;
}

export interface GroupOptions extends JobOptions, Criterion {
  /** Of two decisions on one pair, the later holds. */
  decisions?: Decision[];
}

/** JSON and XLSX hold every cell exactly. CSV and TSV guard the cells that a spreadsheet would run. */
export type Format = "csv" | "tsv" | "json" | "jsonl" | "xlsx";

export interface Saved {
  file: Blob;
  /** Such as how many cells were guarded. */
  notices: string[];
}

export interface Collection {
  /** The number of rows. */
  size: number;
  columns: string[];
  /** The first file's column that was read as the question, and the one read as its body, if any. */
  chosenColumns: string[];
  /** One for each file or sheet. */
  readings: Reading[];
  /** What its owner should know of how it was read. */
  notices: string[];
  /** The defaults of `duplicates`. */
  thresholds: { duplicate: number; related: number };
  /** The same for the same cells in the same order, so decisions can be stored under it. */
  fingerprint: string;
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

export interface ScoredPairs {
  size: number;
  duplicates: number;
  /** The first 50. */
  preview: { first: string; second: string; probability: number; verdict: Verdict }[];
  reading: Reading;
  notices: string[];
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
