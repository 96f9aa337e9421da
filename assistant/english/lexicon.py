"""The word lists in `assets/language/`, and a dictionary that tells ordinary words from names."""

import gzip
import re
import tomllib
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from assistant.english.number_words import ORDINALS, SMALL, TENS
from assistant.paths import bundled


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(bundled("assets", "language", f"{name}.toml").read_text(encoding="utf-8"))


@cache
def wordlist(name: str, file: str = "words") -> frozenset[str]:
    """A list of single words, written with spaces between them."""
    return frozenset(table(file)[name].split())


@cache
def _dictionary() -> str:
    """Lines of "word,part of speech,base forms", sorted by word."""
    # LemmInflect's table has 70,000 common words and no proper names. Its own loader takes 0.3 s and imports numpy.
    if not (package := find_spec("lemminflect")) or not package.origin:
        raise ModuleNotFoundError("No module named 'lemminflect'", name="lemminflect")
    path = Path(package.origin).parent / "resources" / "lemma_lu.csv.gz"
    return gzip.decompress(path.read_bytes()).decode()


@lru_cache(maxsize=8192)
def _senses(word: str) -> dict[str, str]:
    """Each part of speech that a word can be, with its base form as that."""
    text, senses = _dictionary(), {}

    def word_around(at: int) -> str:
        start = text.rfind("\n", 0, at) + 1
        return text[start : text.index(",", start)]

    # Searched where it lies: splitting it into lines would take longer than a short command's every look-up.
    at = bisect_left(range(len(text)), word, key=word_around)
    while text.startswith(f"{word},", at):
        end = text.index("\n", at)
        _, part, bases = text[at:end].split(",", 2)
        senses[part], at = bases.split("/")[0], end + 1
    return senses


@cache
def _not_nouns() -> frozenset[str]:
    """Words that the dictionary lacks, or that it has as nouns though they name no thing."""
    dates = table("dates")
    calendar = {*dates["months"], *dates["weekdays"]} - wordlist("also_words", "names") - {"sun"}
    return (
        wordlist("grammar")
        | wordlist("informal")
        | wordlist("finite_verbs")
        | calendar
        | {*SMALL, *TENS, *ORDINALS, "hundred", "thousand"}
    )


def is_ordinary(word: str) -> bool:
    if word in _not_nouns() or _senses(word):
        return True
    return "-" in word and all(is_ordinary(part) for part in word.split("-"))


def is_mostly_unknown(text: str) -> bool:
    """Whether a text is in another language, where the reader would still find the numbers and the names."""
    known = wordlist("dialect") | wordlist("given", "names")
    plain = [word for word in re.findall(r"[^\W\d]{2,}", text) if word.islower()]
    return sum(not is_ordinary(word) and word not in known for word in plain) > max(2, len(plain) / 2)


def is_noun(word: str) -> bool:
    """Whether a word can name a thing. One that no list knows probably does."""
    if word in _not_nouns():
        return False
    senses = _senses(word)
    return "noun" in senses or (not senses and word[:1].isalnum())


def is_plural(word: str) -> bool:
    return is_noun(word) and (singular(word) != word or word in ("people", "children"))


def is_verb(word: str) -> bool:
    return "verb" in _senses(word)


def is_finite_verb(word: str) -> bool:
    """Whether a word surely carries a clause: "paid", "owes", "wants", but not "drinks"."""
    if word == "'s":
        return False  # The dictionary has it as "is".
    if word in wordlist("finite_verbs"):
        return True
    senses = _senses(word)
    return senses.get("verb", word) != word and "noun" not in senses and not word.endswith("ing")


def singular(word: str) -> str:
    senses = _senses(word)
    if not senses and len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return word[:-1]
    return senses.get("noun", word)


def stem(word: str) -> str:
    """One form for "rehearsals" and "rehearsal", or "parking" and "parked".

    It is a real word, to be looked for in the word lists, as a stemmer's "rehears" would not be.
    """
    word = singular(word)
    return (base_verb(word) or word) if word.endswith(("ing", "ed")) else word


def base_verb(word: str) -> str | None:
    return _senses(word).get("verb")


def picked_by(text: str) -> str:
    """ "latest", "earliest", "largest" or "smallest", if the words pick one of several."""
    words = text.lower().split()
    places = ("largest", "smallest", "earliest", "latest")
    return next((place for place in places if not wordlist(place).isdisjoint(words)), "")
