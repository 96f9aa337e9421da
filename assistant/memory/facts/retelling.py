"""Turns the "I" of something told into "you", or into the teller's name."""

import re
from collections.abc import Iterable

from assistant.english import lexicon
from assistant.english.number_words import SMALL
from assistant.memory.facts.asides import interrupted, parted
from assistant.memory.facts.words import listed

_I = re.compile(
    r"(?<![\w'’./@-])(?:(i)(?:['’](m|ve|ll|d)\b|(?: ([a-z]+(?:['’]t)?)\b)?)|(me|my|mine|myself))"
    r"(?![\w@/-]|\.\w)",
    re.IGNORECASE,
)
_WE = re.compile(r"(?<![\w'’./@-])([Ww]e|[Oo]urs?|us|[Oo]urselves)(?![\w@/-]|\.\w)")
_AS_YOU = {
    "me": "you", "my": "your", "mine": "yours", "myself": "yourself",
    "we": "you", "our": "your", "ours": "yours", "us": "you", "ourselves": "yourselves",
}  # fmt: skip
_THIRD_PERSON = {
    "am": "is", "have": "has", "do": "does", "go": "goes", "study": "studies", "don't": "doesn't", "haven't": "hasn't",
}  # fmt: skip


def to_you(text: str) -> str:
    """For saying back to whoever told it."""

    def swap(found: re.Match[str]) -> str:
        one, short, verb, other = found.groups()
        if not one:
            return other if other.isupper() else _AS_YOU[other.lower()]
        if short:
            return "you'" + ("re" if short.lower() == "m" else short)
        return f"you {({'am': 'are', 'was': 'were'}).get(verb, _AS_YOU.get(verb, verb))}" if verb else "you"

    swapped = _WE.sub(lambda found: _AS_YOU[found[1].lower()], _I.sub(swap, text))
    return re.sub(r"(?<=\w\w[.!?] )you", "You", swapped)


def to_name(text: str, name: str) -> str:
    """For another member of the household, to whom "we" still means the household."""

    def swap(found: re.Match[str]) -> str:
        one, short, verb, other = found.groups()
        if not one:
            return f"{name}'s" if other.lower() in ("my", "mine") else name
        if short:
            return f"{name} {({'m': 'is', 've': 'has', 'll': 'will', 'd': 'would'})[short.lower()]}"
        if not verb:
            return name
        third = _THIRD_PERSON.get(verb.replace("’", "'"), verb + "s" if verb in listed("takes_s") else verb)
        return f"{name} {third}"

    opening, told, closing = parted(text)  # "Remember that for Ana" would no longer be known for an aside.
    before, aside, after = interrupted(told)
    return opening + _I.sub(swap, before) + aside + _I.sub(swap, after) + closing


def with_capitals(text: str, names: Iterable[str]) -> str:
    """A recogniser writes "sam". A name that is also a word, such as Will, is left to its place in the sentence."""
    for name in names:
        if not lexicon.is_ordinary(name.lower()):
            text = re.sub(rf"(?<![\w@./-]){re.escape(name.lower())}(?![\w@/-]|\.\w)", lambda _, name=name: name, text)  # type: ignore[misc]
    return text


def to_me(text: str, own_names: Iterable[str]) -> str:
    """What others have said of the speaker by name, as the speaker would ask about it."""
    for name in own_names:
        text = re.sub(rf"\b{re.escape(name)}\b(['’]s)?", lambda found: "my" if found[1] else "I", text)
    return re.sub(r"\bI is\b", "I am", text)


def with_digits(text: str) -> str:
    """A recogniser writes a code as "four four seven one"."""
    digits = {name: str(value) for name, value in SMALL.items() if value < 10} | {"oh": "0"}
    one = "|".join(digits)
    return re.sub(
        rf"\b(?:{one})(?:[ -](?:{one})){{2,}}\b",
        lambda found: "".join(digits[name] for name in re.split("[ -]", found[0].lower())),
        text,
        flags=re.IGNORECASE | re.ASCII,
    )
