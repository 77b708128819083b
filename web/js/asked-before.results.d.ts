// Written from the Rust types by `UPDATE_TYPES=1 cargo test --lib typescript`.

export type Verdict = "duplicate" | "related" | "different";

/** A limit on what an answer is worth. */
export type Note = "nothing_to_compare" | "spelling_only" | "cut";

export type Score = {
  /** That the two questions are duplicates, from 0 to 1. */
  probability: number,
  verdict: Verdict,
  /** exp(-Manhattan distance) of the two sentence vectors. */
  similarity: number,
  /** How near the topics are: the search vectors' cosine, or else the similarity. */
  closeness: number,
  /** The 15 token and fuzzy features, by name. */
  features: Record<string, number>,
  notes: Array<Note>,
};

export type Likeness = "same" | "alike" | "unmatched";

export type AlignedWord = {
  word: string,
  /** The position of the word in the other question that it attends to most. */
  partner: number,
  /** The share of its attention that goes there. */
  attention: number,
  likeness: Likeness,
};

/** The words that decided an answer, found by changing them and asking the model again. */
export type Reason = {
  /** A sentence, such as: They differ in “dogs” / “cats”. */
  text: string,
  /** The normalised words that it names, the most telling first. Each pair has the first question's word and the second's, and one of those is empty for a word with no counterpart. */
  words: Array<[string, string]>,
};

/** A row of a collection. */
export type Row = {
  /** Its place in the collection, from 0. */
  row: number,
  /** Its own id, or else its number from 1. */
  id: string,
  /** The question, or its subject if it has a body. */
  question: string,
  body?: string,
  answer?: string,
  /** As the source has it, so check its scheme before you link to it. */
  url?: string,
  /** Every column, by name. */
  fields: Record<string, string>,
};

export type Match = {
  /** That it is the query's duplicate, given the rest of the collection. */
  probability: number,
  /** It is `different` only if all results were asked for. */
  verdict: Verdict,
  notes: Array<Note>,
  /** The part of its body or answer that has words of the query which its question lacks. */
  passage: string | null,
};

export type Member = {
  /** Against the representative: the probability of a duplicate, or in a topic the closeness. */
  score: number,
};

/** Whether two rows, by their places, belong together. The later of two on one pair holds. */
export type Decision = {
  first: number,
  second: number,
  duplicate: boolean,
};

export type Thresholds = {
  /** The least probability of a `duplicate`. */
  duplicate: number,
  /** The least closeness that counts as `related`. */
  related: number,
};

export type Summary = {
  /** The number of rows. */
  size: number,
  columns: Array<string>,
  /** One for each file or sheet. */
  readings: Array<Reading>,
  /** What its owner should know of how it was read. */
  notices: Array<string>,
  /** The default thresholds for groups of duplicates, and for topics. */
  thresholds: Thresholds,
  /** The same for the same cells in the same order, so decisions can be stored under it. */
  fingerprint: string,
};

export type ScoredPair = {
  first: string,
  second: string,
  probability: number,
  verdict: Verdict,
};

export type Tally = {
  /** The number of pairs. */
  size: number,
  duplicates: number,
  /** The first 50 pairs. */
  preview: Array<ScoredPair>,
  reading: Reading,
  notices: Array<string>,
};

/** What was taken from one file, or from one of its sheets. */
export type Reading = {
  file: string,
  sheet: string | null,
  /** All the sheets, or a JSON file's lists, that can be chosen. */
  sheets: Array<string>,
  columns: Array<string>,
  /** The line that has the columns' names. */
  header: number | null,
  /** Of a pair, the first question. */
  question: string,
  second: string | null,
  label: string | null,
  body: string | null,
  answer: string | null,
  id: string | null,
  url: string | null,
  rows: number,
};

/** JSON and XLSX hold every cell exactly. CSV and TSV guard the cells that a spreadsheet would run. */
export type Format = "csv" | "tsv" | "json" | "jsonl" | "xlsx";

/** How far some work in steps has come. */
export type Progress = {
  done: number,
  total: number,
};

export type ErrorKind = "row" | "damaged" | "unsupported" | "empty" | "too_large" | "columns" | "pairs" | "sheet" | "header";

export type Place = {
  sheet: string | null,
  /** From 1. In a workbook it is the row. */
  line: number | null,
};
