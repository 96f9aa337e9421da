"""How to spell the name of somebody new, and whether that is sure.

Whisper spells a name that it is not expecting by ear: "Preeya". So the usual names that sound like it are put to it.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from assistant.commands.frame import PEOPLE
from assistant.english.lexicon import is_ordinary, wordlist
from assistant.language.reader.model import read
from assistant.language.resolve.people import is_word_for_people
from audio.hearing.recognisers.protocol import Word
from audio.hearing.sounds import likeness, sounds_of
from audio.hearing.vocabulary import bare

_NAME = re.compile(r"(?:[A-Z]'(?=[A-Z]))?[^\W\d_]{2,}(?:-[A-Z]\w+)*")  # Zoltán, O'Neil, Mary-Kate.
_CLEAR = 0.85
_UNCLEAR_IF_DISPUTED, _UNCLEAR_IF_RESPELLED = 0.45, 0.15
_ALIKE, _FAIRLY_ALIKE = 1.05, 1.2  # Of 1.5.
_SAME_SOUNDS = 0.9
_MOST_WEIGHED = 3
# In natural logarithms: how much likelier a usual name is than Whisper thinks, and how near a rival may come.
_HEAD_START, _TORN_WITHIN = 4.0, 1.2
_PER_LIKENESS = 15.0  # A far name gets less of that start, or Florin would become Florence.


@dataclass(frozen=True)
class Newcomer:
    heard: str
    name: str
    sure: bool


def newcomers(
    text: str, words: Sequence[Word], known: Collection[str], weigh: Callable[[str], float] | None
) -> list[Newcomer]:
    """`words` are the recogniser's, and `known` is in small letters."""
    heard = {bare(word.text).removesuffix("'s"): word for word in words}
    possible = [found[0] for found in _NAME.finditer(text) if _may_be_a_name(found)]
    if not (unknown := [name for name in dict.fromkeys(possible) if name.lower() in heard.keys() - known]):
        return []
    slots = (slot for frame in read(text, frozenset(known)).frames for slot in frame.all(*PEOPLE))
    people = {word for slot in slots for word in _NAME.findall(slot.text)}
    return [_spelled(name, heard[name.lower()], text, known, weigh) for name in unknown if name in people]


def respelled(text: str, heard: str, name: str) -> str:
    return re.sub(rf"\b{re.escape(heard)}\b", name, text)


def _may_be_a_name(found: re.Match[str]) -> bool:
    word, opens = found[0].lower(), not re.search(r"[\w,] $", found.string[: found.start()])
    capital = found[0][0].isupper() and (_is_usual(word) or not opens)
    return (capital or not is_ordinary(word)) and not is_word_for_people(word)


def _spelled(
    heard: str, word: Word, text: str, known: Collection[str], weigh: Callable[[str], float] | None
) -> Newcomer:
    """Any name is a surprise to Whisper, so for a usual one low confidence alone is no doubt."""
    gains = {heard: 0.0}
    if weigh and (word.confidence < _CLEAR or (is_ordinary(heard.lower()) and not _is_usual(heard.lower()))):
        for name, alike in _alike(heard.lower(), known).items():
            unlike = max(_FAIRLY_ALIKE - alike, 0)
            gains[name] = weigh(respelled(text, heard, name)) - weigh(text) - _PER_LIKENESS * unlike
    usual = sorted((name for name in gains if _is_usual(name.lower())), key=lambda name: -gains[name])
    if not usual or gains[usual[0]] < -_HEAD_START:
        return Newcomer(heard, heard, word.confidence >= _CLEAR)
    best = usual[0]
    torn = any(gains[best] - gains[rival] < _TORN_WITHIN for rival in usual[1:])
    disputed = word.agreed is False and not _is_spelled_by_ear(bare(word.instead).removesuffix("'s"), best.lower())
    needed = _UNCLEAR_IF_DISPUTED if disputed or not weigh else _UNCLEAR_IF_RESPELLED if best != heard else 0
    seconded = best != heard and bare(word.instead) == best.lower()
    return Newcomer(heard, best, (seconded or word.confidence >= needed) and not torn)


def _is_spelled_by_ear(other: str, name: str) -> bool:
    """The other model's "Tesser" is a second vote for Tessa. Its "Tess" would not be."""
    return other == name or (not _is_usual(other) and likeness(sounds_of(other), sounds_of(name)) >= _SAME_SOUNDS)


def _alike(heard: str, known: Collection[str]) -> dict[str, float]:
    """By ear and by eye, since eSpeak says many names wrongly."""
    sounds = sounds_of(heard) + sounds_of(heard.replace("i", "ee"))  # As most languages say it.
    names = sorted(wordlist("given", "names") - {heard, *known})
    alike = {name: likeness(sounds, sounds_of(name)) + Indel.normalized_similarity(heard, name) / 2 for name in names}
    closest = sorted(alike, key=lambda name: -alike[name])[:_MOST_WEIGHED]
    return {name.title(): alike[name] for name in closest if alike[name] >= _ALIKE}


def _is_usual(name: str) -> bool:
    return name in wordlist("given", "names") or name in wordlist("also_words", "names")
