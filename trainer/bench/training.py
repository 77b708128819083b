"""Training beside PyTorch."""

import random
import re
import sys
from pathlib import Path

from common import HERE, distinct_questions, read_rows, row, run, table, write_rows

# Enough for a steady speed, and few enough for a short run.
PAIRS = {"cpu": 40_000, "cuda": 300_000}
COLUMNS = ["question1", "question2", "is_duplicate"]


def training(binary: Path, pairs: list[dict[str, str]], device: str, folder: Path) -> None:
    sample = write_rows(folder / "sample.csv", COLUMNS, (map(pair.get, COLUMNS) for pair in pairs[: PAIRS[device]]))
    # `features` writes the questions normalised. Random vectors take as long as real ones.
    run(binary, "features", sample, "--out", folder / "normalised.csv")
    words = {word for text in distinct_questions(read_rows(folder / "normalised.csv")) for word in text.split()}
    vectors = [" ".join(f"{random.gauss(0, 1):.2f}" for _ in range(300)) for _ in range(1_000)]
    (folder / "vectors.txt").write_text("".join(f"{word} {random.choice(vectors)}\n" for word in words))

    article = ["--recipe", "article", "--vectors", folder / "vectors.txt"]
    # The shipped model is a start that needs no download. Its steps are those of a new one.
    full = ["--from", "shipped", "--embedding-rate", 1]
    table("Training", "Pairs a second", "MB", "PyTorch", "MB", "Ratio")
    for recipe, batch, flags in [("article", 64, article), ("article", 1024, article), ("full", 128, full)]:
        common = ["--data", sample, "--held-out", 2000, "--epochs", 2, "--out", folder / str(batch)]
        ours = run(binary, *flags, *common, "--batch", batch, "--device", device)
        epochs = re.findall(r": loss ([\d.]+).*; (\d+) pairs/s", ours.log)
        if "failed its check" in ours.log or float(epochs[1][0]) >= float(epochs[0][0]):
            sys.exit(f"The {recipe} recipe did not train as it should:\n{ours.log}")
        theirs = run(sys.executable, HERE / "torch_peer.py", recipe, batch, device)
        speeds = float(epochs[1][1]), float(theirs.output.split()[-1])
        figures = (f"{figure:,.0f}" for figure in (speeds[0], ours.megabytes, speeds[1], theirs.megabytes))
        row(f"{recipe}, batch {batch:,}", *figures, f"{speeds[0] / speeds[1]:.1f}")
