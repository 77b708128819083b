"""Four of our 15 features with Python RapidFuzz, from file to file on every core.

Prints the seconds for the scorers alone, and then for all of it but starting Python.
"""

import sys
import time
from pathlib import Path

from common import read_rows, write_rows
from rapidfuzz import fuzz, process, utils

SCORERS = [fuzz.token_set_ratio, fuzz.token_sort_ratio, fuzz.QRatio, fuzz.partial_ratio]


def main() -> None:
    start = time.perf_counter()
    rows = read_rows(Path(sys.argv[1]))
    sides = [[utils.default_process(pair[side]) for pair in rows] for side in ("question1", "question2")]
    scoring_start = time.perf_counter()
    scores = [process.cpdist(*sides, scorer=scorer, workers=-1) for scorer in SCORERS]
    scoring = time.perf_counter() - scoring_start
    header = ["question1", "question2", *(scorer.__name__ for scorer in SCORERS)]
    write_rows(Path(sys.argv[2]), header, zip(*sides, *(column.tolist() for column in scores)))
    print(scoring, time.perf_counter() - start)


if __name__ == "__main__":
    main()
