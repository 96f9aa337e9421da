"""Mends the mishearings that their context gives away. The list is `assets/speech/mishearings.toml`."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache, partial

from audio.hearing.vocabulary import MONEY, NUMBERS, TEN_FOR_TEEN, TENS, UNITS, bare, speech_data, things_bought

_BARE_NUMBERS = {sound: number for number, sounds in speech_data("sounds")["bare_numbers"].items() for sound in sounds}
_TEN_FOR_UNIT = {UNITS[n - 1]: TENS[n - 2] for n in (4, 6, 7, 8, 9)}


def _any_of(words: Iterable[str]) -> str:
    return r"\b(?:" + ("|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)") + r")\b"


# No amount is "fifteen three dollars".
_TEEN_BEFORE_UNIT = re.compile(
    rf"{_any_of(TEN_FOR_TEEN)}(?= {_any_of(UNITS)}(?: {_any_of([*MONEY, *TENS, 'cents', 'for', 'on'])}|\.?$))",
    re.IGNORECASE,
)
_FOUR_BEFORE_A_THING = re.compile(rf"{_any_of(TENS)} (?P<wrong>four) (?:an? )?(?P<thing>\w+)", re.IGNORECASE)
_FOR_BEFORE_A_NUMBER = re.compile(
    rf"(?:^|\b(?:paid|spent|was|cost|me|back|to) )(?P<wrong>for),? (?:{_any_of(NUMBERS)} ?)+"
    rf"(?:{_any_of([*MONEY, 'for', 'on', 'with'])}|\W*$)",
    re.IGNORECASE,
)

# Whisper has met "nineteen eighty" as a year so often that it hears it for 90.80. And few prices end in four cents.
_MAY_BE_A_TEN = re.compile(
    rf"{_any_of(TEN_FOR_TEEN)}(?= {_any_of(TENS)})|(?<=and ){_any_of(_TEN_FOR_UNIT)}(?= cents)", re.IGNORECASE
)


@lru_cache(4)
def _mends(names: tuple[str, ...]) -> list[tuple[re.Pattern[str], str]]:
    classes = {"NAME": names, "NUMBER": NUMBERS, "UNIT": UNITS, "TENS": TENS, "MONEY": MONEY}
    mends = []
    for entry in speech_data("mishearings")["mend"]:
        pattern = re.sub("|".join(classes), lambda found: _any_of(classes[found[0]]), entry["heard"])
        mends.append((re.compile(re.sub(r"\n *", "", pattern), re.IGNORECASE), entry["meant"]))
    return mends


def mend(text: str, names: tuple[str, ...]) -> str:
    for pattern, meant in _mends(names):
        text = pattern.sub(partial(_replace_wrong, meant), text)
    return _TEEN_BEFORE_UNIT.sub(lambda found: TEN_FOR_TEEN[found[0].lower()], text)


def with_for(text: str) -> list[str]:
    """The other reading of "I paid forty four taxi", if `text` has one. The two sound the same."""
    found = _FOUR_BEFORE_A_THING.search(text)
    if not found or found["thing"].lower() not in things_bought():
        return []
    return [text[: found.start("wrong")] + "for" + text[found.end("wrong") :]]


def with_four(text: str) -> list[str]:
    """The other reading of "I paid for fifty for coffee", if `text` has one."""
    found = _FOR_BEFORE_A_NUMBER.search(text)
    return [text[: found.start("wrong")] + "four" + text[found.end("wrong") :]] if found else []


def with_tens(text: str, unclear: Container[str]) -> list[str]:
    """Other readings, in which an `unclear` number is the multiple of ten that it sounds like."""
    tens = TEN_FOR_TEEN | _TEN_FOR_UNIT
    places = (found for found in _MAY_BE_A_TEN.finditer(text) if found[0].lower() in unclear)
    return [text[: found.start()] + tens[found[0].lower()] + text[found.end() :] for found in places]


def mend_bare_amount(text: str) -> str:
    """For an answer to "how much?", in which "For." is four."""
    words = [_BARE_NUMBERS.get(word, word) for word in map(bare, text.split())]
    return " ".join(words) if all(word in (*NUMBERS, *MONEY, "and") for word in words) else text


def _replace_wrong(meant: str, found: re.Match[str]) -> str:
    start, end = found.span("wrong")
    return found.string[found.start() : start] + meant + found.string[end : found.end()]
