"""A line of the corpus as a recogniser might write it: figures in words, other stops, and a word misheard."""

import re
from pathlib import Path

from assistant.english.number_words import number_in_words
from audio.speaking.aloud import in_words
from tests.training.notation import lines

_MISHEARD = {
    said: heard.split(", ")
    for said, heard in (line.split(": ") for line in lines(Path(__file__).with_name("mishearings.txt")))
}
_MAY_BE_MISHEARD = re.compile(rf"(?<![\w'’])(?:{'|'.join(_MISHEARD)})(?![\w'’])", re.IGNORECASE)
_MARK = re.compile(r"(^(?:@\w+ )?\w+: | \|\| \w+: |\[|\]\([^)]*\))")
_FIGURES = ("amount", "each", "part", "item", "paid", "extra", "less", "count", "ways", "rate", "old", "worth")
_WHOLE_NUMBER = re.compile(r"(?<![\w.,:/-])(?:\d{1,3}(?:,\d{3})+|\d{1,6})(?![\w:/-]|[.,]\d)")
_PRICE = re.compile(r"(?<![\w.,])(\d{1,2})\.([1-9]\d)(?![\w.])")


def as_transcribed(line, rng):
    parts = _MARK.split(line)
    for at in range(0, len(parts), 2):
        parts[at] = figures_in_words(parts[at], rng)
        if not "".join(parts[at + 1 : at + 2]).startswith(tuple(f"]({role}" for role in _FIGURES)):
            parts[at] = _MAY_BE_MISHEARD.sub(lambda word: _misheard(word[0], rng), parts[at])
    return re.sub(r", (\[?)(\w)", lambda comma: _for_a_comma(comma, rng), "".join(parts))


def figures_in_words(text, rng):
    def said(number):
        words = number_in_words(int(number[0].replace(",", "")))
        words = re.sub(r"hundred (?=\w)", "hundred and ", words) if rng.random() < 0.6 else words
        return re.sub("^one hundred", "a hundred", words) if rng.random() < 0.4 else words

    return _WHOLE_NUMBER.sub(said, _PRICE.sub(r"\1 \2", in_words(text)))


def _misheard(word, rng):
    often = word.lower() in ("a head", "halves", "venmoed", "zelled")
    return rng.choice(_MISHEARD[word.lower()]) if rng.random() < (0.5 if often else 0.07) else word


def _for_a_comma(comma, rng):
    return rng.choice((f". {comma[1]}{comma[2].upper()}", comma[0], comma[0], f" {comma[1]}{comma[2]}"))
