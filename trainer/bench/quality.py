"""Measures search, verdicts, pairs and groups on real sets, beside TF-IDF and MiniLM, in one table.

DATA_DIR holds dev/NAME.entries.csv.gz and dev/NAME.queries.csv.gz, other/ and qqp/valid.csv.gz, which
docs/search.md describes. Figures are in per cent, but for AUC and F1.
"""

import argparse
import csv
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import numpy as np
from common import ROOT, distinct_questions, read_rows, row, run, table, write_questions, write_rows
from numpy.typing import NDArray
from peers import minilm, tfidf
from sklearn.metrics import roc_auc_score

Rows = list[dict[str, str]]
# The English sets of titles alone, whose mean is the headline figure.
SIX = ["powerplay11", "meta", "eclipse", "yarn", "covid-q", "banking-gaps"]
TOP = 5


@dataclass
class Product:
    """The command line, with one model."""

    binary: Path
    model: list[str]
    folder: Path

    def run(self, *arguments: object) -> Rows:
        run(self.binary, *arguments, *self.model, "--out", self.folder / "out.csv")
        return read_rows(self.folder / "out.csv")

    def search(self, entries: Path, queries: Rows, *flags: object) -> list[Rows]:
        """Each query's results."""
        results: list[Rows] = [[] for _ in queries]
        for found in self.run("search", entries, "--queries", self.write("q", queries), *flags):
            results[int(found["query_id"][1:])].append(found)
        return results

    def write(self, prefix: str, rows: Rows) -> Path:
        """Without the classes. An id is the prefix and the row's place."""
        columns = [name for name in ("question", "title", "body", "answer") if name in rows[0]]
        cells = ([f"{prefix}{place}", *(own[name] for name in columns)] for place, own in enumerate(rows))
        return write_rows(self.folder / f"{prefix}.csv", ["id", *columns], cells)

    def groups(self, questions: list[str], *flags: str) -> list[str]:
        return [own["group"] for own in self.run("dedupe", write_questions(self.folder / "e.csv", questions), *flags)]


def percent(flags: Iterable[object]) -> float:
    return 100 * mean(map(bool, flags))


def show(name: str, measure: str, *figures: float | None, digits: int = 1) -> None:
    cells = ["" if figure is None else f"{figure:.{digits}f}" for figure in figures]
    row(name, measure, *cells, *[""] * (3 - len(cells)))


def text(own: dict[str, str]) -> str:
    return own["question"] if "question" in own else f"{own['title']} {own['body']}"


def best(scores: NDArray[np.floating]) -> list[list[int]]:
    return np.argsort(-scores, axis=1, kind="stable")[:, :TOP].tolist()


def search_set(product: Product, data: Path, name: str) -> dict[str, list[float | None]]:
    """Each measure's figures: ours, TF-IDF's and MiniLM's."""
    entries, queries = (read_rows(data / f"dev/{name}.{part}.csv.gz") for part in ("entries", "queries"))
    results = product.search(product.write("e", entries), queries, "--all", "--top", TOP)
    texts = [[text(own) for own in rows] for rows in (entries, queries)]
    sparse = tfidf(*texts)
    rankings = [[[int(found["id"][1:]) for found in own] for own in results], best((sparse[1] @ sparse[0].T).toarray())]
    if not name.startswith("massive"):
        rankings.append(best(minilm(texts[1]) @ minilm(texts[0]).T))
    answerable = [place for place, query in enumerate(queries) if query["class"]]

    def is_right(ranking: list[list[int]], query: int, depth: int) -> bool:
        return any(entries[entry]["class"] == queries[query]["class"] for entry in ranking[query][:depth])

    def verdicts(query: int) -> list[str]:
        return [found["verdict"] for found in results[query]]

    figures: dict[str, list[float | None]] = {
        measure: [percent(is_right(ranking, query, depth) for query in answerable) for ranking in rankings]
        for measure, depth in (("Right first", 1), ("In the top five", TOP))
    }
    first = [verdicts(query)[0] if is_right(rankings[0], query, 1) else "different" for query in answerable]
    figures["Right first, and suggested"] = [percent(verdict != "different" for verdict in first)]
    if unanswerable := [place for place, query in enumerate(queries) if not query["class"]]:
        figures["Right first, as a duplicate"] = [percent(verdict == "duplicate" for verdict in first)]
        figures["No answer, yet told duplicate"] = [percent("duplicate" in verdicts(query) for query in unanswerable)]
    return figures


def search(product: Product, data: Path) -> None:
    sets = {}
    for name in sorted(path.name.split(".")[0] for path in data.glob("dev/*.entries.csv.gz")):
        sets[name] = search_set(product, data, name)
        for measure, figures in sets[name].items():
            show(name, measure, *figures)
    if all(name in sets for name in SIX):
        firsts = zip(*(sets[name]["Right first"] for name in SIX))
        show("**Mean of the six**", "Right first", *(mean(figure or 0 for figure in own) for own in firsts))
    for measure in "Right first, as a duplicate", "No answer, yet told duplicate":
        if ours := [figures[measure][0] or 0 for figures in sets.values() if measure in figures]:
            show(f"**Mean of the {len(ours)} with unanswerable queries**", measure, mean(ours))


def suggestions(product: Product, data: Path) -> None:
    faq, holders = read_rows(data / "other/covid-faq.csv"), defaultdict(set)
    for place, own in enumerate(faq):
        for word in re.findall(r"\w+", f"{own['question']} {own['answer']}".lower()):
            holders[word].add(place)
    rare = [(word, min(places)) for word, places in sorted(holders.items()) if len(places) == 1]
    rare = [(word, place) for word, place in rare if len(word) > 3 and word not in faq[place]["question"].lower()]
    results = product.search(product.write("e", faq), [{"question": word} for word, _ in rare], "--top", 3)
    hits = (any(found["id"] == f"e{place}" for found in own) for (_, place), own in zip(rare, results))
    show("covid-faq", "A word of one answer finds it in the top three", percent(hits))

    banking = [{"question": own["text"]} for own in read_rows(data / "other/banking77.csv")]
    strangers = random.Random(1).sample(distinct_questions(read_rows(data / "qqp/valid.csv.gz")), 1_000)
    results = product.search(product.write("e", banking), [{"question": own} for own in strangers])
    show("banking77", "Quora's questions that get a suggestion", percent(results))


def pairs(product: Product, data: Path) -> None:
    with open(data / "other/medical.csv", newline="", encoding="utf-8") as file:
        medical = [cells[1:] for cells in csv.reader(file)]
    covid = [list(own.values()) for own in read_rows(data / "other/covid-pairs.csv")]
    for name, labelled in ("medical", medical), ("covid-pairs", covid):
        firsts, seconds = ([pair[side] for pair in labelled] for side in (0, 1))
        labels = [pair[2] == "1" for pair in labelled]
        path = write_rows(product.folder / "pairs.csv", ["question1", "question2"], zip(firsts, seconds))
        scored, sparse = product.run("predict", path), tfidf(firsts + seconds, firsts + seconds)[0]
        ours = [float(own["is_duplicate"]) for own in scored]
        scores = [
            ours,
            np.asarray(sparse[: len(firsts)].multiply(sparse[len(firsts) :]).sum(axis=1)).ravel(),
            (minilm(firsts) * minilm(seconds)).sum(axis=1),
        ]
        show(name, "AUC", *(roc_auc_score(labels, own) for own in scores), digits=3)
        calls = [(probability >= 0.5, label) for probability, label in zip(ours, labels)]
        show(name, "Duplicates called so", percent(call for call, label in calls if label))
        show(name, "Such calls that are right", percent([label for call, label in calls if call] or [False]))


def pairs_within(keys: Iterable[object]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(keys).values())


def pairwise(found: Sequence[str], classes: Sequence[str]) -> tuple[float, float]:
    """The precision and the F1 of the pairs of rows that share a group."""
    right = pairs_within(zip(found, classes))
    return right / max(pairs_within(found), 1), 2 * right / (pairs_within(found) + pairs_within(classes))


def groups(product: Product, data: Path) -> None:
    banking = read_rows(data / "other/banking77.csv")
    found = product.groups([own["text"] for own in banking])
    sizes, intents = Counter(found), [own["category"] for own in banking]
    show("banking77", "`dedupe`: grouped pairs of one intent", 100 * pairwise(found, intents)[0])
    show("banking77", "`dedupe`: rows in a group", percent(sizes[group] > 1 for group in found))
    labelled = [own for own in read_rows(data / "dev/banking-gaps.queries.csv.gz") if own["class"]]
    found = product.groups([own["question"] for own in labelled], "--related")
    show("banking-gaps", "`--related`: pairwise F1", pairwise(found, [own["class"] for own in labelled])[1], digits=3)


def main() -> None:
    parts = {part.__name__: part for part in (search, suggestions, pairs, groups)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--model", help="as the commands take it [default: the built-in model]")
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--binary", type=Path, default=ROOT / "target/debug/asked-before")
    arguments = parser.parse_args()
    table("Set", "Measure", "Ours", "TF-IDF", "MiniLM")
    with tempfile.TemporaryDirectory() as folder:
        product = Product(arguments.binary, ["--model", arguments.model] if arguments.model else [], Path(folder))
        for name in arguments.only or parts:
            parts[name](product, arguments.data)


if __name__ == "__main__":
    main()
