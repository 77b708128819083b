"""Every command at three sizes, beside RapidFuzz or MiniLM on onnxruntime."""

import os
import sys
from pathlib import Path

from common import HERE, row, run, table, write_questions, write_rows

SIZES = {"short": (1_000, 10_000, 100_000), "paragraph": (100, 1_000, 10_000)}
QUERIES = 1_000
RAPIDFUZZ = HERE / "rapidfuzz_peer.py"


def commands(binary: Path, texts: dict[str, list[str]], pairs: dict[str, list[tuple[str, ...]]], folder: Path) -> None:
    table("Command", "Text", "Rows", "Seconds", "MB", "Peer's seconds", "Peer's MB", "Ratio")
    for length, sizes in SIZES.items():
        one = run(binary, "compare", *texts[length][:2])
        row("`compare`", length, 1, f"{one.seconds:.3f}", f"{one.megabytes:.0f}", "", "", "")
        queries = write_questions(folder / "queries.csv", texts[length][-min(QUERIES, sizes[0]) :])
        for size in sizes:
            labelled = write_rows(folder / "pairs.csv", ["question1", "question2", "label"], pairs[length][:size])
            questions = write_questions(folder / "questions.csv", texts[length][:size])
            index, features = folder / "questions.index", folder / f"features-{length}-{size}.csv"
            jobs: dict[str, tuple[list[object], list[object]]] = {
                "features": ([labelled, "--out", features], [labelled, folder / "theirs.csv"]),
                "predict": ([labelled, "--out", os.devnull], [labelled]),
                "eval": ([labelled], []),
                "index": ([questions, "--out", index], [questions]),
                "search": ([questions, "--queries", queries], [questions, queries]),
                "search an index": ([index, "--queries", queries], []),
                "dedupe": ([questions, "--out", os.devnull], [questions]),
            }
            for name, (arguments, peer_files) in jobs.items():
                command, *remark = name.split()
                ours, peer = run(binary, command, *arguments), ["", "", ""]
                # At the largest size MiniLM would take minutes for each command.
                if name == "features" or (peer_files and size < sizes[-1]):
                    script: list[object] = [RAPIDFUZZ] if name == "features" else [HERE / "minilm.py", command]
                    theirs = run(sys.executable, *script, *peer_files)
                    seconds = float(theirs.output.split()[-1])
                    peer = [f"{seconds:.3f}", f"{theirs.megabytes:.0f}", f"{seconds / ours.seconds:.1f}"]
                label = " ".join([f"`{command}`", *remark])
                row(label, length, f"{size:,}", f"{ours.seconds:.3f}", f"{ours.megabytes:.0f}", *peer)

    table("Kernel", "Ours", "Beside", "Ratio")
    features = folder / f"features-short-{SIZES['short'][-1]}.csv"
    speed = float(run(binary.parent / "examples/fuzzy_speed", features).output)
    peer_speed = SIZES["short"][-1] / float(run(sys.executable, RAPIDFUZZ, features, os.devnull).output.split()[0])
    row("The four fuzzy ratios", f"{speed:,.0f} pairs/s", f"RapidFuzz, {peer_speed:,.0f}", f"{speed / peer_speed:.2f}")
    print(run(binary.parent / "examples/kernel_speed").output, end="")
