"""Finds what is said to Quipu about a telling: "remember that for me", "just so you don't lose it".

Such a clause names nothing in the world. Neither the reader nor the judge tells it from "you have to jiggle it", so it
is known by its grammar, and by having no words but those for keeping and recalling.
"""

import re
from functools import cache, lru_cache
from itertools import pairwise

from assistant.english import lexicon
from assistant.english.stemmer import stem
from assistant.memory.facts.terms import keywords, plain_words
from assistant.memory.facts.words import listed
from assistant.text import fold

_BREAK = re.compile(r"(?<=[^\s,.;:!?])(?:[,.;:!?]+| [-–—]) +")
# Where one may begin or end in speech that came with no punctuation.
_CLOSING = re.compile(r"(?i) (?=(?:(?:and|so|please) )?(?:in case|i['’]ll|i will|don['’]?t|\w+ th(?:at|is)\b))")
_OPENING = re.compile(r"(?i)\b(?:it|that|this|down|somewhere|forget|remember) (?=(?:the|my|our) )")
_BEFORE_AN_ORDER = r"(?:(?:and|but|so|oh|now|just|please|do(?! not)|quipu|(?:can|could|will|would) you) )*"
_NOT = r"(?:n't|\bnot|\bnever)\b"
_PURPOSE = re.compile(r"\b(?:so(?: that)?|in case) (?:you|it'?s)\b|\bin case i\b")
# These say something after all: a doubt, a retraction, a thing to be done.
_TELLING = re.compile(
    rf"^as\b|\bi (?:do|did|ca|can|could) ?{_NOT} (?:\w+ )?(?:remember|know)|^{_BEFORE_AN_ORDER}forget"
    r"|\b(?:remember|forget) to\b|\b(?:if|until|he|she|they|him|her|his|their|them|out|up|back|off)\b"
)
_LONGEST = 70  # Characters.


@lru_cache(maxsize=1024)
def parted(text: str) -> tuple[str, str, str]:
    """The asides that open it, what it tells, and the asides that close it. Joined, they are the text."""
    if not _has_any(text, "recalling", "keeping"):
        return "", text, ""
    end = _end_of_telling(text)
    start = _start_of_telling(text[:end])
    return (text[:start], text[start:end], text[end:]) if keywords(text[start:end]) else ("", text, "")


def interrupted(told: str) -> tuple[str, str, str]:
    """The words before an aside in its middle, that aside with its commas, and the rest. Joined, they are the text."""
    joints = list(_BREAK.finditer(told)) if _has_any(told, "recalling", "keeping") else []
    for opening, closing in pairwise(joints):
        if is_aside(told[opening.end() : closing.start()]):
            before = told[: opening.start()]
            # After a whole clause, the first mark also parts that from the next.
            start = opening.end() if _is_whole(before) else opening.start()
            end = closing.end() if _is_whole(before) else closing.end() - 1
            return told[:start], told[start:end], told[end:]
    return told, "", ""


def is_aside(clause: str) -> bool:
    said = _plain(clause)
    words = set(plain_words(said))
    if len(clause) > _LONGEST or not _stems("recalling", "keeping", "vague").issuperset(keywords(said)):
        return False
    if _TELLING.search(said) or words & listed("asking"):
        return False
    # "Keep that somewhere" points at what was said, and "keep it somewhere" may point at a thing.
    points = re.search(r"\b(?:that|this|for me|it down|a note)\b", said) and not re.search(_NOT, said)
    ordered = _is_order(said) and (points or "let me" in said)
    addressed = "you" in words and words & {"i", "that", "this"}
    keeping = _has_any(said, "keeping") and (ordered or addressed or _PURPOSE.search(said))
    return bool(keeping) or _has_any(said, "recalling")


def asks_to_keep(text: str) -> bool:
    opening, told, closing = parted(text)
    asides = opening, interrupted(told)[1], closing
    return any(_is_order(clause) for each in asides for clause in _BREAK.split(each))


def gives_an_order(text: str) -> bool:
    """With a "me" in it, as "ring me if it leaks" does. Turned round, that would be nonsense."""
    order = rf"(?=.*\bm[ey]\b){_BEFORE_AN_ORDER}(?:don't )?(\w+) (?:me|it|that|this)\b"
    verbs = (found[1] for clause in _BREAK.split(text) if (found := re.match(order, _plain(clause))))
    return any(lexicon.base_verb(verb) == verb for verb in verbs)


def _end_of_telling(text: str) -> int:
    end = len(text)
    for joint in reversed(list(_BREAK.finditer(text))):
        told, closing = text[: joint.start()], text[joint.end() : end]
        # In "Mum's birthday, I always forget it", the forgetting is the point.
        if not is_aside(closing) or not (_is_order(closing) or _is_whole(told) or len(keywords(told)) > 2):
            break
        end = joint.start()
    for joint in _CLOSING.finditer(text, max(end - _LONGEST, 0), end):
        if is_aside(text[joint.end() : end]) and _is_whole(_BREAK.split(text[: joint.start()])[-1]):
            return joint.start()
    return end


def _start_of_telling(text: str) -> int:
    start = 0
    for joint in _BREAK.finditer(text):
        if is_aside(text[start : joint.start()]):
            start = joint.end()
        elif joint.start() - start > _LONGEST or keywords(text[start : joint.start()]):
            break
    for joint in _OPENING.finditer(text, start, start + _LONGEST):
        opening, told = text[start : joint.end()], _BREAK.split(text[joint.end() :])[0]
        if _PURPOSE.search(_plain(opening)) and is_aside(opening) and _is_whole(told):
            return joint.end()
    return start


def _is_order(clause: str) -> bool:
    verb = re.match(rf"{_BEFORE_AN_ORDER}(?:(?:do ?{_NOT}|never) )?(\w+)", _plain(clause))
    return verb is not None and verb[1] in listed("recalling", "keeping", "vague") and lexicon.is_verb(verb[1])


def _is_whole(clause: str) -> bool:
    """It has a verb and something after that, and does not lead on as "Jo is never going to" does."""
    words = plain_words(clause)
    verbs = (word in listed("copulas") or lexicon.base_verb(word) not in (None, word) for word in words[1:-1])
    return any(verbs) and bool(keywords(words[-1]))


def _plain(clause: str) -> str:
    return " ".join(re.findall(r"[\w']+", re.sub(r"\d+%", "", fold(clause)).replace("dont", "don't")))


def _has_any(text: str, *lists: str) -> bool:
    return not _stems(*lists).isdisjoint(keywords(text))


@cache
def _stems(*lists: str) -> frozenset[str]:
    return frozenset(map(stem, listed(*lists)))
