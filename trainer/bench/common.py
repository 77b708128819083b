"""What the benchmarks share: running and weighing a command, and the peer's model."""

import csv
import gzip
import os
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PEER = "Xenova/all-MiniLM-L6-v2"
PEER_FOLDER = ROOT / ".tools/peer/models" / PEER


@dataclass
class Finished:
    output: str
    log: str
    seconds: float
    megabytes: float


def run(*command: object) -> Finished:
    # A child's peak memory counts from its parent's size, so a small process stands in between.
    weigh = (
        "import os, sys, time; start = time.perf_counter();"
        "_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0);"
        "print(time.perf_counter() - start, usage.ru_maxrss, file=open(sys.argv[1], 'w')); sys.exit(status != 0)"
    )
    with tempfile.NamedTemporaryFile("r") as figures:
        arguments = [sys.executable, "-S", "-c", weigh, figures.name, *map(str, command)]
        done = subprocess.run(arguments, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"{command[0]} failed:\n{done.stderr}")
        seconds, peak = map(float, figures.read().split())
    return Finished(done.stdout, done.stderr, seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))


def read_rows(path: Path) -> list[dict[str, str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> Path:
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(rows)
    return path


def write_questions(path: Path, questions: Iterable[str]) -> Path:
    """Each has its place, from 0, as its id."""
    return write_rows(path, ["id", "question"], enumerate(questions))


def distinct_questions(pairs: list[dict[str, str]]) -> list[str]:
    return list(dict.fromkeys(pair[side] for pair in pairs for side in ("question1", "question2") if pair[side]))


def fetch_peer() -> None:
    for name in "config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx":
        path = PEER_FOLDER / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            urllib.request.urlretrieve(f"https://huggingface.co/{PEER}/resolve/main/{name}", f"{path}.part")
            os.replace(f"{path}.part", path)


def table(*header: str) -> None:
    print()
    row(*header)
    row(*["---"] * len(header))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
