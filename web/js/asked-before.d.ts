export interface Progress {
  /** Bytes of the model so far. */
  loaded: number;
  /** The model's size in bytes, or 0 while that is unknown. */
  total: number;
}

export interface LoadOptions {
  /** A model that you trained. By default, the one beside this script. */
  model?: string | URL | Blob;
  onProgress?(progress: Progress): void;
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

/** An address, a file, several files, or rows: questions, or objects that have one. */
export type Source = string | URL | Blob | Iterable<Blob | URL> | Iterable<string | object>;

export interface Row {
  /** Its place in the collection, from 0. */
  row: number;
  /** Its own id, or else its number from 1. */
  id: string;
  /** The question, or its subject if it has a body. */
  question: string;
  body?: string;
  /** As the source has it, so check its scheme before you link to it. */
  url?: string;
  /** Every column, by name. */
  fields: Record<string, string>;
}

export interface Match extends Row {
  probability: number;
  /** `different` only with `all`. */
  verdict: Verdict;
  notes: Comparison["notes"];
}

export interface Member extends Row {
  /** Against the representative: the probability, or with `related` the closeness. */
  score: number;
}

export interface Group {
  representative: Member;
  /** Two or more, from the representative down to the weakest match. */
  rows: Member[];
}

export interface GroupOptions extends JobOptions {
  /** The least score with which a row joins a group, from 0 to 1. See `Collection.thresholds`. */
  threshold?: number;
  /** Group by topic, so that questions which differ in a detail meet too. */
  related?: boolean;
}

export interface Collection {
  /** The number of rows. */
  size: number;
  columns: string[];
  /** The column that was read as the question, and the one read as its body, if any. */
  chosenColumns: string[];
  /** What its owner should know of how it was read. */
  notices: string[];
  /** The defaults of `duplicates`. */
  thresholds: { duplicate: number; related: number };
  /** The best matches first, five by default. With nothing close there are none, unless `all`. */
  search(text: string, options?: { top?: number; all?: boolean }): Promise<Match[]>;
  /** The largest groups first. Calls after the first are much faster. */
  duplicates(options?: GroupOptions): Promise<Group[]>;
  /** Every row with its group, as `dedupe` writes it. Each of `rejected` is a representative's `row` and that of one to take out of its group. */
  csv(options?: GroupOptions & { rejected?: [number, number][] }): Promise<Blob>;
  /** Frees its memory. */
  close(): void;
}

export interface ScoredPairs {
  size: number;
  duplicates: number;
  /** The first 50. */
  preview: { first: string; second: string; probability: number; verdict: Verdict }[];
  notices: string[];
  /** The file's columns, then `probability` and `verdict`. */
  csv: Blob;
}

export interface Model {
  /** What the model file says about itself: its thresholds, settings and measured quality. */
  card: Record<string, unknown>;
  compare(first: string, second: string): Promise<Comparison>;
  /**
   * Reads and encodes up to 100,000 questions. `columns` names the question and perhaps its body.
   * If it is needed, the error's own `columns` lists the choices.
   */
  collection(source: Source, options?: JobOptions & { columns?: string[] }): Promise<Collection>;
  /** Scores a file of pairs. `columns` names its two questions. */
  predict(source: string | URL | Blob, options?: JobOptions & { columns?: string[] }): Promise<ScoredPairs>;
  /** Ends the worker, and frees its memory. */
  close(): void;
}

export function load(options?: LoadOptions): Promise<Model>;
