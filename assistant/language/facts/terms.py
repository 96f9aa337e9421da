"""The stems and cues that keyword search goes by. A cue starts with a sign that no stem has."""

import re
from datetime import date

from assistant.language.facts.words import listed, stem, words_of
from assistant.text import fold

_WORD = re.compile(r"\w{1,40}")
_SPEAKER = re.compile(r"([^\W\d_][\w.'’-]{0,30}(?: [A-Z][\w.'’-]{0,30})?): +(?=\S)")
_GRAMMAR = (
    "determiners",
    "first_person",
    "pronouns",
    "copulas",
    "auxiliaries",
    "negations",
    "asking",
    "placing",
    "linking",
    "grammar",
)


def keywords(text: str) -> list[str]:
    plain = re.sub(r"n't\b|'\w{1,2}\b", "", fold(text))
    return [stem(word) for word in _WORD.findall(plain) if not any(word in listed(name) for name in _GRAMMAR)]


def meanings(text: str) -> list[str]:
    """The headings that its words stand under, so that "rubbish" finds "trash"."""
    return sorted({sense for word in words_of(text) for sense in word.senses | word.kinds if sense.startswith("~")})


def speaker_of(text: str) -> tuple[str, str]:
    """A line of a transcript, "Sam: I moved house", as its speaker and their words. Others have no speaker."""
    found = _SPEAKER.match(text)
    return (found[1], text[found.end() :]) if found and found[1][0].isupper() else ("", text)


def index_terms(text: str, day: date, *, fact: bool = False) -> str:
    return " ".join([*keywords(text), *(meanings(text) if fact else ())])
