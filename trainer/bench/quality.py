"""Measures how well `search` and `dedupe` do their jobs, with MiniLM beside them."""

import argparse
import csv
import random
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from common import ROOT, distinct_questions, fetch_peer, read_rows, row, run, table, write_questions
from minilm import Encoder

BINARY = ROOT / "target/debug/asked-before"
QUERIES = 2_000


def search(folder: Path, collection: list[str], queries: list[str], *flags: str) -> list[dict[str, str]]:
    files = write_questions(folder / "a.csv", collection), "--queries", write_questions(folder / "b.csv", queries)
    return list(csv.DictReader(run(BINARY, "search", *files, "--top", 1, *flags).output.splitlines(keepends=True)))


def ranking(name: str, folder: Path, collection: list[tuple[str, str]], queries: list[tuple[str, str]]) -> None:
    """Each item is a question and what makes a result right."""
    texts, encode = [[text for text, _ in items] for items in (collection, queries)], Encoder()

    def right(found: Iterable[tuple[int, int]]) -> str:
        return f"{sum(queries[query][1] == collection[result][1] for query, result in found) / len(queries):.1%}"

    ranked, suggested = (
        [(int(found["query_id"]), int(found["id"])) for found in search(folder, texts[0], texts[1], *flags)]
        for flags in (["--all"], [])
    )
    theirs = (encode(texts[1]) @ encode(texts[0]).T).argmax(axis=1)
    row(name, len(queries), right(ranked), right(enumerate(theirs)), f"{len(suggested) / len(queries):.1%}", right(suggested))


def groups(folder: Path, questions: list[str], *flags: str) -> tuple[list[str], str]:
    """Each question's group, and what that cost."""
    done = run(BINARY, "dedupe", write_questions(folder / "a.csv", questions), "--out", folder / "b.csv", *flags)
    return [found["group"] for found in read_rows(folder / "b.csv")], f"{done.seconds:.1f} s, {done.megabytes:,.0f} MB"


def pairs_within(keys: Iterable[object]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(keys).values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("covid", type=Path, help="COVID-QA's pairs: question_1, question_2, similar")
    parser.add_argument("banking", type=Path, help="BANKING77: text, category")
    parser.add_argument("quora", type=Path, help="Quora's pairs: question1, question2, is_duplicate")
    arguments = parser.parse_args()
    fetch_peer()
    covid, quora = read_rows(arguments.covid), read_rows(arguments.quora)
    banking = [(own["text"], own["category"]) for own in read_rows(arguments.banking)]
    banking_texts, strangers = [text for text, _ in banking], distinct_questions(quora)
    shuffled = random.Random(1).sample(banking, len(banking))

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table("Search", "Queries", "Right first", "MiniLM", "Get a suggestion", "Right first, and suggested")
        firsts = list(dict.fromkeys((pair["question_1"], pair["question_1"]) for pair in covid))
        rewordings = [(pair["question_2"], pair["question_1"]) for pair in covid if pair["similar"] == "1"]
        ranking("COVID-QA", folder, firsts, rewordings)
        for part, start in enumerate(range(0, len(shuffled) - QUERIES, QUERIES), 1):
            rest = shuffled[:start] + shuffled[start + QUERIES :]
            ranking(f"BANKING77, part {part}", folder, rest, shuffled[start : start + QUERIES])
        verdicts = Counter(found["verdict"] for found in search(folder, banking_texts, random.Random(1).sample(strangers, 1_000)))
        print(f"\nOf 1,000 Quora questions against BANKING77: {dict(verdicts)}")

        table("BANKING77", "Grouped pairs of one intent", "Rows in a group", "Largest group")
        for flags in [], ["--related"]:
            found, _ = groups(folder, banking_texts, *flags)
            sizes, alike = Counter(found).values(), pairs_within(zip(found, (intent for _, intent in banking)))
            grouped = sum(size for size in sizes if size > 1) / len(found)
            row(" ".join(["dedupe", *flags]), f"{alike / pairs_within(found):.1%}", f"{grouped:.1%}", max(sizes))

        table("Quora's questions", "Cost", "Labelled duplicates grouped", "Labelled others grouped", "Largest group")
        for questions in strangers[: len(strangers) // 10], strangers:
            found, cost = groups(folder, questions)
            group = dict(zip(questions, found))
            inside = [pair for pair in quora if pair["question1"] in group and pair["question2"] in group]
            together = Counter(pair["is_duplicate"] for pair in inside if group[pair["question1"]] == group[pair["question2"]])
            labels = Counter(pair["is_duplicate"] for pair in inside)
            shares = (f"{together[label]:,} of {labels[label]:,}" for label in "10")
            row(f"{len(questions):,}", cost, *shares, max(Counter(found).values()))
        print(run(BINARY.parent / "examples/graph_recall", write_questions(folder / "a.csv", strangers[:200_000])).output)


if __name__ == "__main__":
    main()
