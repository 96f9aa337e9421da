"""The stems and cues that keyword search goes by."""

import re
from datetime import date
from functools import lru_cache

import Stemmer

from assistant.text import fold


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def keywords(text: str) -> list[str]:
    return [stem(word) for word in re.findall(r"\w+", fold(text)) if 2 < len(word) < 40]


def index_terms(text: str, day: date) -> str:
    return " ".join(keywords(text))
