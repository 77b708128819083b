"""The two methods that quality is measured against. Each gives texts vectors of length 1."""

import hashlib
import json
from functools import cache
from typing import Any

import numpy as np
from common import ROOT, fetch_peer
from minilm import Encoder
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer

CACHE = ROOT / ".tools/peer/vectors"


@cache
def encoder() -> Encoder:
    fetch_peer()
    return Encoder()


def minilm(texts: list[str]) -> NDArray[np.float32]:
    """Kept on disk, since encoding takes minutes and never changes."""
    path = CACHE / f"{hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]}.npy"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        np.save(path.with_suffix(".part.npy"), encoder()(texts))
        path.with_suffix(".part.npy").replace(path)
    return np.load(path)


def tfidf(entries: list[str], queries: list[str]) -> tuple[Any, Any]:
    """Sparse, over runs of three and four characters, or of one and two in Chinese."""
    text = "".join(entries)
    is_chinese = 2 * sum("\u4e00" <= character <= "\u9fff" for character in text) > len(text)
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 2) if is_chinese else (3, 4), sublinear_tf=True)
    return vectorizer.fit_transform(entries), vectorizer.transform(queries)
