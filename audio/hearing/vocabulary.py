"""The words that hearing treats specially."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Any

from assistant.english.number_words import number_in_words
from assistant.paths import bundled

UNITS = tuple(map(number_in_words, range(1, 10)))
TENS = tuple(map(number_in_words, range(20, 100, 10)))
NUMBERS = frozenset([*map(number_in_words, range(20)), *TENS, "hundred", "thousand", "million"])
MONEY = ("dollars", "dollar", "bucks", "euros", "euro", "pounds", "quid", "yen", "rupees", "pesos", "francs")
TEN_FOR_TEEN = {number_in_words(10 + n): number_in_words(10 * n) for n in range(3, 10)}
SOUNDS_LIKE_NUMBER = TEN_FOR_TEEN | {ten: teen for teen, ten in TEN_FOR_TEEN.items()}
_OTHER_NAMES = 3


def speech_data(name: str) -> dict[str, Any]:
    return tomllib.loads(bundled("assets", "speech", f"{name}.toml").read_text(encoding="utf-8"))


@cache
def things_bought() -> frozenset[str]:
    categories = tomllib.loads(bundled("assets", "categories.toml").read_text(encoding="utf-8")).values()
    lists = [each.get(key, "") for each in categories for key in ("called", "things")]
    listed = map(str.strip, ",".join(lists).split(","))
    return frozenset(form for thing in listed if thing.isalpha() for form in (thing, f"{thing}s"))


def with_other_names(subjects: Sequence[str]) -> tuple[str, ...]:
    """Whoever speaks of the rent will speak of the landlord."""
    called = _categories_called()
    return tuple(dict.fromkeys([*subjects, *(other for word in subjects for other in called.get(word.lower(), ()))]))


@cache
def _categories_called() -> dict[str, list[str]]:
    categories = tomllib.loads(bundled("assets", "categories.toml").read_text(encoding="utf-8"))
    return {name: re.split(r",\s*", each.get("called", name))[:_OTHER_NAMES] for name, each in categories.items()}


def bare(word: str) -> str:
    """In lower case, without the punctuation around it."""
    return re.sub(r"^\W+|\W+$", "", word).lower()


def numbers_in(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word in NUMBERS]


def differ_in_money(one: str, other: str) -> bool:
    """In a figure, or in which of two currencies they name. Only the sound may decide between those."""
    ours, theirs = ({*map(bare, text.split())}.intersection(MONEY) for text in (one, other))
    return numbers_in(one) != numbers_in(other) or bool(ours and theirs and ours != theirs)
