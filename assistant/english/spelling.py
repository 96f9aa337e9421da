"""Figures and dates as a thumb or an accent spells them: "twinty", "yesterdy"."""

from functools import lru_cache

from assistant.english.lexicon import is_ordinary, wordlist
from assistant.english.number_words import SMALL, TENS


@lru_cache(maxsize=1024)
def respelt(word: str) -> str | None:
    """The word of a figure or a date that an unknown word is close to, unless another is nearly as close."""
    plain = 4 < len(word) < 12 and word.isalpha() and word.islower()
    if not plain or word in wordlist("given", "names") or is_ordinary(word):
        return None
    from rapidfuzz.distance import OSA  # Slow to load, and seldom needed.

    targets = (each for each in (*SMALL, *TENS, *wordlist("often_misspelt")) if len(each) > 4)
    (least, nearest), *others = sorted((OSA.distance(word, each), each) for each in targets)
    # Fifty and fifteen sound so alike that one letter does not decide between them.
    rivalled = any(distance <= least + (each[:3] == nearest[:3]) for distance, each in others)
    close = 0 < least <= 1 + (len(word) > 6) and word[0] == nearest[0] and not rivalled
    return nearest if close else None
