"""Times us beside our peers, one after the other, and prints the ratios as Markdown tables."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from commands import SIZES, commands
from common import ROOT, distinct_questions, fetch_peer, read_rows
from training import COLUMNS, PAIRS, training

# About 90 words.
QUESTIONS_IN_PARAGRAPH = 8


def paragraphs(texts: list[str]) -> list[str]:
    return [" ".join(texts[at : at + QUESTIONS_IN_PARAGRAPH]) for at in range(0, len(texts), QUESTIONS_IN_PARAGRAPH)]


def main() -> None:
    parts = ["training", "commands", "browser"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="a CSV of 100,000 rows or more: question1, question2, is_duplicate")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--device", choices=PAIRS, default="cpu")
    parser.add_argument("--binary", type=Path, default=ROOT / "target/debug/asked-before")
    arguments = parser.parse_args()
    chosen = [arguments.only] if arguments.only else parts

    rows = read_rows(arguments.pairs)
    if chosen != ["training"]:
        if len(rows) < SIZES["short"][-1]:
            parser.error(f"{arguments.pairs} has only {len(rows):,} rows")
        fetch_peer()
    questions, short = distinct_questions(rows), [tuple(pair[name] for name in COLUMNS) for pair in rows]
    sides = [paragraphs([pair[side] for pair in short]) for side in (0, 1)]
    pairs = {"short": short, "paragraph": list(zip(*sides, (pair[2] for pair in short)))}
    texts = {"short": questions, "paragraph": paragraphs(questions)}

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "training" in chosen:
            training(arguments.binary, rows, arguments.device, folder)
        if "commands" in chosen:
            commands(arguments.binary, texts, pairs, folder)
        if "browser" in chosen:
            kinds = {
                length: {"sizes": sizes, "texts": texts[length], "pairs": pairs[length][: sizes[-1]]}
                for length, sizes in SIZES.items()
            }
            (folder / "inputs.json").write_text(json.dumps(kinds))
            subprocess.run(["node", ROOT / "web/bench/run.js", folder / "inputs.json"], check=True)


if __name__ == "__main__":
    main()
