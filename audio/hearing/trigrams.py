"""A trigram model of what people say to Quipu. `tests/training/trigrams.py` makes it from the corpus."""

import io
import re
import zlib
from collections.abc import Container, Sequence
from functools import cache

import numpy as np

from assistant.english.lexicon import wordlist
from assistant.paths import bundled

ORDER = 3
EDGE, NAME, UNKNOWN = "<s>", "<name>", "<unk>"
FILE = ("assets", "models", "trigrams.npz")

_TOKEN = re.compile(r"'s\b|\w+(?:'(?!s\b)\w+)*")


def tokens_of(text: str, names: Container[str]) -> list[str]:
    """Every name is one word, and stops are none, since a recogniser puts them anywhere."""
    return [NAME if word in names else word.lower() for word in _TOKEN.findall(text.replace("’", "'"))]


def usual_names() -> frozenset[str]:
    given = wordlist("given", "names")
    return given.union(map(str.title, given))


def key_of(words: Sequence[str]) -> int:
    return zlib.crc32(" ".join(words).encode())


class Trigrams:
    """In backoff form, with each n-gram stored as its checksum, in order. All figures are natural logarithms."""

    def __init__(self, data: bytes) -> None:
        tables = np.load(io.BytesIO(data))
        self._keys, self._figures = tables["keys"], tables["figures"]

    def knows(self, word: str) -> bool:
        return self._find([word]) is not None

    def in_order(self, tokens: Sequence[str]) -> float:
        """The log probability of a whole turn."""
        words = [EDGE, *map(self._listed, tokens), EDGE]
        return sum(self.of_last(words[max(end - ORDER, 0) : end]) for end in range(2, len(words) + 1))

    def one_by_one(self, tokens: Sequence[str]) -> float:
        """The same, if no word depended on another."""
        return sum(self.of_last([self._listed(token)]) for token in tokens)

    def _listed(self, word: str) -> str:
        return word if self.knows(word) else UNKNOWN

    def of_last(self, words: Sequence[str]) -> float:
        if found := self._find(words):
            return found[0]
        _, backoff = self._find(words[:-1]) or (0.0, 0.0)
        return backoff + self.of_last(words[1:])

    def _find(self, words: Sequence[str]) -> tuple[float, float] | None:
        """The log probability of the last word after the others, and the backoff from them all."""
        key = np.uint32(key_of(words))
        at = min(int(self._keys.searchsorted(key)), len(self._keys) - 1)
        return (float(self._figures[at, 0]), float(self._figures[at, 1])) if self._keys[at] == key else None


@cache
def trigrams() -> Trigrams:
    return Trigrams(bundled(*FILE).read_bytes())
