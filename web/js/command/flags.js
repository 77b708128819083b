// The command line of `npx asked-before`. Its flags are those of the native `index`.

import { parseArgs } from "node:util";

export const USAGE = `Makes an index of a site's pages or of files of questions, for <asked-before> and load().

Usage: npx asked-before index QUESTIONS... --out FILE [OPTIONS]

  QUESTIONS...               Folders of built HTML or of Markdown, or files of questions
  --out FILE                 The index to write
  --base-url URL             What links start with. By default they are relative to the index
  --exclude GLOB             Pages to leave out. It may be repeated
  --keep COLUMN,...          Columns to publish, beyond each row's id, question and URL
  --columns QUESTION[,BODY]  The columns to read, by name or place
  --id-column COLUMN         The column of ids
  --sheet NAME               A workbook's sheet or a JSON file's list. It may be repeated
  --header LINE              The line that has the columns' names, or 0 if none has
  --lines                    One question a line, whatever separators it has
  --model MODEL              "open", a model file or a run's folder [default: the built-in model]`;

export class UsageError extends Error {}

/** @param {string[]} args */
function parse(args) {
  const [one, many] = /** @type {const} */ ([{ type: "string" }, { type: "string", multiple: true }]);
  try {
    return parseArgs({
      args,
      allowPositionals: true,
      options: {
        out: one,
        "base-url": one,
        exclude: many,
        keep: many,
        columns: many,
        "id-column": one,
        sheet: many,
        header: one,
        lines: { type: "boolean" },
        model: one,
        help: { type: "boolean", short: "h" },
      },
    });
  } catch (error) {
    throw new UsageError(/** @type {Error} */ (error).message);
  }
}

const splitAtCommas = (/** @type {string[]} */ values = []) => values.flatMap((value) => value.split(","));

/**
 * Gives nothing if help was asked for.
 *
 * @param {string[]} args
 */
export function readFlags(args) {
  const { values, positionals } = parse(args);
  const [command, ...inputs] = positionals;
  if (values.help || command === undefined || command === "help") return undefined;
  if (command !== "index") throw new UsageError(`there is no command "${command}" here: the npm package has index, and the native program has the rest`);
  if (!inputs.length) throw new UsageError("name a folder or a file of questions");
  if (!values.out) throw new UsageError("name the index to write with --out");
  if (!/^\d+$/.test(values.header ?? "0")) throw new UsageError("--header takes a line's number");
  return {
    request: { inputs, out: values.out, baseUrl: values["base-url"], exclude: values.exclude ?? [] },
    choice: {
      columns: splitAtCommas(values.columns),
      id: values["id-column"],
      sheets: values.sheet ?? [],
      header: values.header === undefined ? undefined : Number(values.header),
      lines: values.lines ?? false,
    },
    keep: splitAtCommas(values.keep),
    model: values.model,
  };
}

/**
 * The flag that settles each kind of doubt about a file.
 *
 * @type {Record<string, string>}
 */
export const ADVICE = {
  columns: "Choose with --columns QUESTION[,BODY], or read whole lines with --lines.",
  pairs: "Choose one column with --columns.",
  sheet: "Choose with --sheet.",
  header: "Give the line that has the columns' names with --header, or --header 0 if none has.",
};
