"""Our commands' jobs, done with all-MiniLM-L6-v2 in int8 on onnxruntime. Prints the seconds taken.

It gets its best case: every core, batches of like length, and no time counted for starting Python,
loading the model or writing results.
"""

import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime
from common import PEER_FOLDER, read_rows
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

BATCH = 32
ROWS_AT_ONCE = 1_024
SAME = 0.85


class Encoder:
    def __init__(self) -> None:
        tokenizer = Tokenizer.from_file(str(PEER_FOLDER / "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=256)
        self.tokenizer = tokenizer.compile()
        self.session = onnxruntime.InferenceSession(PEER_FOLDER / "onnx/model_quantized.onnx")

    def __call__(self, texts: list[str]) -> NDArray[np.float32]:
        encoded = [list(encoding.ids) for encoding in self.tokenizer.encode_batch(texts)]
        order = np.argsort([len(ids) for ids in encoded])
        vectors = np.empty((len(texts), 384), np.float32)
        for start in range(0, len(texts), BATCH):
            places = order[start : start + BATCH]
            width = len(encoded[places[-1]])
            ids = np.array([encoded[place] + [0] * (width - len(encoded[place])) for place in places])
            inputs = {"input_ids": ids, "attention_mask": (ids > 0).astype(np.int64), "token_type_ids": 0 * ids}
            vectors[places] = np.einsum("btw,bt->bw", self.session.run(None, inputs)[0], (ids > 0).astype(np.float32))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main() -> None:
    command, *paths = sys.argv[1:]
    encode = Encoder()
    start = time.perf_counter()
    tables = [read_rows(Path(path)) for path in paths]
    if command == "predict":
        first, second = (encode([row[side] for row in tables[0]]) for side in ("question1", "question2"))
        (first * second).sum(axis=1)
    else:
        vectors = [encode([row["question"] for row in rows]) for rows in tables]
        for at in range(0, 0 if command == "index" else len(vectors[-1]), ROWS_AT_ONCE):
            if command == "search":
                np.argpartition(vectors[1][at : at + ROWS_AT_ONCE] @ vectors[0].T, -5)
            else:
                np.nonzero(vectors[0][at : at + ROWS_AT_ONCE] @ vectors[0][: at + ROWS_AT_ONCE].T > SAME)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
