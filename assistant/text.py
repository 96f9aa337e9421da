"""Small things that are done to words everywhere."""

import re
import unicodedata
from collections.abc import Iterable

_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]{0,500}(?:\x07|\x1b\\)")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ufeff]")
_SURROGATES = re.compile("[\ud800-\udfff]")


def printable(text: str) -> str:
    """Without what a terminal would obey or a database would refuse. Line breaks and tabs stay."""
    return _SURROGATES.sub("\ufffd", _CONTROLS.sub("", _ESCAPES.sub("", text)))


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", printable(text)).split())


def fold(text: str) -> str:
    """For comparing names: José, jose and JOSE are one."""
    if text.isascii():
        return " ".join(text.lower().split())
    # Only Latin accents go: in other scripts a mark can be what tells two names apart.
    bare = re.sub("(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(bare.replace("’", "'").split())


def stems(text: str) -> list[str]:
    """Folded words with plurals and possessives made alike, for matching one description to another."""
    return [
        re.sub(r"(?<=\w\w\w)(ies|es|s|e|y)$", "", word) for word in re.findall(r"\w+", fold(text).replace("'s", ""))
    ]


def name_term(name: str) -> str:
    """A name as one search term, so that cake at Coffee Republic is not found as coffee."""
    return "".join(stems(name))


def listed(parts: Iterable[str], joiner: str = "and") -> str:
    *most, last = list(parts) or [""]
    return f"{', '.join(most)} {joiner} {last}" if most else last


def unlisted(text: str) -> list[str]:
    """The names in "Sam, Priya and Jo"."""
    return [name for part in re.split(r",|&|\band\b", text) if (name := one_line(part))]


def sentence(text: str) -> str:
    """With a capital and a full stop, leaving the other letters as they are."""
    first = text[:1] if text[1:2].isupper() else text[:1].upper()  # iCloud.
    return first + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
