"""Whom a question asks about, and whether a statement is about somebody else."""

import re
from collections.abc import Collection

from assistant.english import lexicon
from assistant.memory.facts.statements import names_in, subject_of, without_asides
from assistant.memory.facts.terms import plain_words, speaker_of
from assistant.memory.facts.words import listed
from assistant.text import fold

_SPELT_ALIKE, _SOUNDS_ALIKE = 75, 60  # Of 100. A recogniser seldom spells a rare name the same way twice.


def proper_names(text: str) -> list[str]:
    """Not "Mum" or "Christmas", which have other words for them."""
    given = lexicon.wordlist("given", "names")
    return [name for name in names_in(text) if fold(name) in given or not lexicon.is_ordinary(fold(name))]


def people_in(question: str) -> list[str]:
    """Those of its names that are surely somebody's."""
    given = lexicon.wordlist("given", "names")
    owners = re.findall(r"(?<= )([A-Z][a-z]+)['’]s\b", question)
    return [name for name in proper_names(question) if fold(name) in given or name in owners]


def names_any(text: str, names: Collection[str]) -> bool:
    from rapidfuzz import fuzz

    words, theirs = plain_words(text), [fold(name) for name in proper_names(text)]
    return any(
        fuzz.ratio(name, word) >= (_SOUNDS_ALIKE if word in theirs and word[0] == name[0] else _SPELT_ALIKE)
        for name in map(fold, names)
        for word in words
    )


def is_mine(text: str) -> bool:
    return not {*listed("first_person"), "we", "us", "our", "ours"}.isdisjoint(plain_words(text))


def is_anothers(statement: str, question: str) -> bool:
    """As "Ana's dog is Rex" is, to "what's my dog called?" or "what's Ben's?". Not so "Ana is my boss"."""
    speaker, said = speaker_of(without_asides(statement))
    subjects = proper_names(speaker or ("" if is_mine(said) else subject_of(said)))
    if re.search(r"\bwho", question, re.IGNORECASE) and not speaker:  # The subject may be the very answer.
        owns = not re.search(r"\bwhose\b", question, re.IGNORECASE)
        subjects = subjects if owns and re.search(r"['’]s \w", subject_of(said)) else []
    return bool(subjects) and not names_any(question, subjects)
