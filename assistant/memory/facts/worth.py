"""Tells what is worth keeping from chatter."""

import re

from assistant.english import lexicon
from assistant.english.stemmer import stem
from assistant.memory.facts.statements import (
    Statement,
    has_phrase,
    is_personal,
    names_in,
    pronoun_in,
    sentences_of,
    statements_of,
    subject_of,
    without_asides,
)
from assistant.memory.facts.terms import keywords, plain_words
from assistant.memory.facts.words import listed

_LONGEST_LASTING = 24  # Words.


def is_chatter(text: str) -> bool:
    """Such as "ok", "hmm let me think", "I'm tired", "nice weather"."""
    passing = {stem(word) for word in listed("passing")}
    said = without_asides(text)
    told = [word for word in keywords(said) if word not in passing]
    dated = not listed("months").isdisjoint(word.lower() for word in text.split()[1:] if word.istitle())
    return not (told or dated) or said.endswith("?") or (len(plain_words(text)) == 1 and text.isalpha())


def only_names_a_thing(text: str) -> bool:
    """As "wifi password" does, which tells nothing and so is asking."""
    words = plain_words(text)
    telling = subject_of(text) or not set(words).isdisjoint(listed("pronouns", "placing", "copulas"))
    return (
        len(keywords(text)) <= 2
        and not telling
        and all(map(lexicon.is_noun, filter(keywords, words)))
        and not re.search(r"\d", text)
    )


def states_a_fact(text: str) -> bool:
    """Or corrects one, so plainly that no language model need be asked."""
    corrects = any((each.mistaken or each.changed) and not is_chatter(each.text) for each in statements_of(text))
    return corrects or bool(lasting_statements(text, noted=True))


def lasting_statements(text: str, *, noted: bool = False) -> list[Statement]:
    """Those that are sure enough to be drawn, unasked, out of other talk.

    In what was `noted` down, any plain sentence will do. In talk, "dinner was 60" is a bill.
    """
    found = []
    for sentence in sentences_of(text):
        if sentence.endswith("?") or has_phrase(sentence, "unsure"):
            continue
        parts = [sentence] if noted and subject_of(sentence) else re.split(r", | [-–—] ", sentence)
        for each in (each for part in parts for each in statements_of(part)):
            said, before = without_asides(each.text), names_in(text[: text.find(each.quote)])
            person = before[0] if is_personal(pronoun_in(said)) and len(set(before)) == 1 else ""
            subject = subject_of(said)
            lasting = has_phrase(said, "lasting") and (subject or person or plain_words(said)[:1] == ["i"])
            if (lasting or (noted and subject)) and len(said.split()) <= _LONGEST_LASTING and not is_chatter(said):
                found.append(Statement(said, each.quote, person))
    return found
