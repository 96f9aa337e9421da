"""When speech is worth hearing again, by a better model or with its numbers in figures."""

import re
from difflib import SequenceMatcher
from itertools import pairwise

from assistant.commands.context import Hearing
from assistant.english.lexicon import wordlist
from assistant.english.numbers import figures_in, mark_numbers
from assistant.english.tokens import tokens
from assistant.language.reader.model import read
from assistant.language.understanding import Read
from audio.hearing.interpreting import SURE, interpret
from audio.hearing.recognisers.protocol import Hints, Transcript
from audio.hearing.recognisers.rescoring import rescored
from audio.hearing.vocabulary import NUMBERS, bare, numbers_in

_ONLY_WORDS = ("thing", "note")
_REMEMBERED = ("fact", "who", "rule", "remind")
_BARELY_HEARD = 0.3
_LARGE = 100
_FOUR_DIGITS = re.compile(r"(?<![$£€¥\d,])(\d),(\d{3})\b(?!,\d)")  # Nobody writes a door code as 5,519.


def deserves_second_hearing(transcript: Transcript, words: str, hearing: Hearing, read: Read = read) -> bool:
    """Words that will be remembered do, and so does a doubt that could change what is done."""
    frames = read(words).frames
    if transcript.hear_again or hearing.alternatives or any(frame.act in _REMEMBERED for frame in frames):
        return True
    slots = (slot for frame in frames for slot in frame.slots if slot.role not in _ONLY_WORDS)
    if any(bare(word) in hearing.unsure_words for slot in slots for word in slot.text.split()):
        return True
    if numbers_in(words) and all(frame.act == "none" for frame in frames):  # Its verb may have been misheard.
        return True
    return any(word.confidence < (SURE if numbers_in(word.text) else _BARELY_HEARD) for word in transcript.words)


def heard_again(transcript: Transcript, hints: Hints) -> tuple[str, Hearing]:
    """By the better model, if there is one. A fact keeps its numbers as people write them: room 214, at 7:30."""
    better = transcript.second_hearing() if transcript.second_hearing else rescored(transcript, hints)
    words, hearing = interpret(better, hints)
    if not (_wants_figures(words) and _is_fact(words)):
        return words, hearing
    if not better.in_figures:
        return in_figures(words, ""), hearing
    written, doubts = interpret(better.in_figures(), hints)
    return (in_figures(words, written), doubts) if _is_fact(written) else (words, hearing)


def in_figures(spoken: str, written: str) -> str:
    """Whisper knows a time from a code, but garbles large numbers: 8803 as 800803. Those are worked out here."""
    said = [mark for mark in mark_numbers(tokens(spoken)) if mark.kind == "number" and mark.value.value >= _LARGE]
    if {mark.value.value for mark in said} <= figures_in(written) and re.search(r"\d", written):
        return _with_figures_of(_FOUR_DIGITS.sub(r"\1\2", written), spoken)
    for mark in reversed(said):
        if not mark.value.is_money:
            spoken = f"{spoken[: mark.start]}{mark.value.value}{spoken[mark.end :]}"
    return spoken


def _with_figures_of(written: str, spoken: str) -> str:
    """The other words stay, since they have been weighed and those written have not."""
    ours, theirs = spoken.split(), written.split()
    changes = SequenceMatcher(None, [*map(bare, ours)], [*map(bare, theirs)], autojunk=False).get_opcodes()
    for _, start, end, first, last in reversed(changes):
        if re.search(r"\d", " ".join(theirs[first:last])) or numbers_in(" ".join(ours[start:end])):
            ours[start:end] = theirs[first:last]
    return " ".join(ours)


def _wants_figures(words: str) -> bool:
    """Any number does but a size, which reads as well in words: "a ten gallon tank"."""
    said = re.findall(r"\w+", words.lower())
    return any(word in NUMBERS and after not in NUMBERS | wordlist("measures") for word, after in pairwise([*said, ""]))


def _is_fact(words: str) -> bool:
    return {frame.act for frame in read(words).frames} == {"fact"}
