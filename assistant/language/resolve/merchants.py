"""The shop that is named beside a thing: "groceries at Aldi". The reader gives it no slot."""

import re
from itertools import takewhile

from assistant.commands.context import Context
from assistant.commands.frame import Frame
from assistant.english.categories import category_named, is_thing
from assistant.english.lexicon import is_ordinary, wordlist
from assistant.english.numbers import figures_in
from assistant.language.resolve.days import read_period
from assistant.language.who import group_named, known_names
from assistant.text import fold

_WORD = r"(?:[^\W_][\w'’&-]{0,29}|&)"
_PLACE = re.compile(rf"\b(at|from)( the)?(?=((?: {_WORD}){{1,4}}))", re.IGNORECASE)


def merchant_in(frame: Frame, context: Context) -> str:
    """Empty unless the words are plainly a name: "at the gym" and "at Sam's" only say where it happened."""
    for found in _PLACE.finditer(_unmarked(frame)):
        words = found[3].split()
        name = _known_shop(words)
        if found[1].lower() == "at":  # What follows "from" is as often the start of a journey.
            name = max(name, _proper_name(words), key=len)
        described = found[2] and name.islower()  # "At the fundraiser".
        if name and not described and not _is_something_else(name, context):
            return name
    return ""


def _unmarked(frame: Frame) -> str:
    """The words, with those of each slot struck out."""
    words = frame.words
    for slot in frame.slots:
        if (start := slot.start - frame.start) >= 0:
            words = words[:start] + "|" * len(slot.text) + words[start + len(slot.text) :]
    return words


def _known_shop(words: list[str]) -> str:
    """The categories list things along with shops, and one everyday word in lower case is more likely a thing."""
    names = (" ".join(words[:end]) for end in range(len(words), 0, -1))
    return next((name for name in names if is_thing(name) and not is_ordinary(name)), "")


def _proper_name(words: list[str]) -> str:
    """Words with capitals or, since speech may have none, words that are not English."""

    def is_part(word: str) -> bool:
        bare = re.sub("['’].*", "", fold(word))
        strange = bare.isalpha() and len(bare) > 3 and not is_ordinary(bare)
        return (word[0].isupper() or word == "&" or strange) and bare not in wordlist("grammar")

    return " ".join(takewhile(is_part, words)).removesuffix(" &")


def _is_something_else(name: str, context: Context) -> bool:
    person = re.sub("['’]s$", "", fold(name)) in known_names(context)
    other = category_named(name) or group_named(name, context.groups) or read_period(name, context)
    return bool(person or other or (figures_in(name) and not is_thing(name)))
