"""Cuts a telling into statements, each an unbroken span of it, and reads the few cues that need no model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from assistant.english import lexicon
from assistant.memory.facts.asides import is_aside, parted
from assistant.memory.facts.terms import keywords, plain_words
from assistant.memory.facts.words import GRAMMAR, listed, phrases
from assistant.text import fold, one_line

_TITLES = "mr mrs ms mx dr dra prof st sr sra srta jr fr rev capt sgt lt mme mlle atty engr mt apt"
_NOT_SHORTENED = "".join(rf"(?<!\b(?i:{word}))" for word in _TITLES.split())
_SENTENCE_END = re.compile(rf"(?=[.;!?]){_NOT_SHORTENED}(?<!\b[A-Z])(?<!\.[a-z]). +")
_AND = re.compile(r",? (?=and )")
_TOKEN = re.compile(r"\w[\w&./@-]*\w|\w|['’]\w+|[,:;=]")
_HE, _SHE = ("he", "him", "his", "hes"), ("she", "her", "shes")
_PERSON = (*_HE, *_SHE)
_THING = ("it", "its", "they", "them", "their")
_OWNED = re.compile(r"\b((?:my|our|the) [\w-]+)(?=((?: [\w-]+){0,2}))", re.IGNORECASE)
_LONGEST_SUBJECT = 7  # Words.


@dataclass(frozen=True)
class Statement:
    text: str
    quote: str  # With any request to remember it, and what joined it to the one before.
    person: str = ""  # Whom its "he" or "she" means, if the words around it leave no doubt.

    @property
    def mistaken(self) -> bool:
        """It puts right something that was never true."""
        return bool(re.match(rf"(?:{phrases('lead_in')}\W*)*{phrases('mistaken')}", self.text, re.IGNORECASE))

    @property
    def changed(self) -> bool:
        return has_phrase(self.text, "changed")

    @property
    def is_fragment(self) -> bool:
        """As "no, 4417" is, which means nothing without what it corrects."""
        said = without_asides(self.text)
        return (self.mistaken or self.changed) and not _has_subject(said) and len(keywords(said)) <= 3


def statements_of(telling: str) -> list[Statement]:
    """It is cut only before words with a subject of their own. Joined by spaces, the quotes are the telling."""
    quotes: list[str] = []
    for piece in _pieces(one_line(telling)):
        if quotes and not (_stands_alone(piece) and _has_verb(quotes[-1]) and not is_aside(quotes[-1])):
            quotes[-1] += f" {piece}"
        else:
            quotes.append(piece)
    return [Statement(_without_request(quote), quote) for quote in quotes if quote]


def sentences_of(text: str) -> list[str]:
    return _cut(text, _SENTENCE_END)


def has_phrase(text: str, name: str) -> bool:
    return bool(re.search(rf"\b{phrases(name)}", text, re.IGNORECASE))


def without_asides(text: str) -> str:
    """For saying back and comparing. What is stored keeps its "oh, by the way" and its "remember that for me"."""
    opening = rf"(?:(?:{phrases('lead_in')}|{phrases('request')}|{phrases('mistaken')})[ ,:.!–—-]+)*"
    told = parted(text)[1]
    return re.sub(f"^{opening}", "", told, count=1, flags=re.IGNORECASE) or told


def subject_of(text: str) -> str:
    """The words before its verb: "the spare key", "Sam's locker". Empty for a pronoun, or if it is not plain."""
    tokens = list(_TOKEN.finditer(text := without_asides(text)))[: _LONGEST_SUBJECT + 2]
    words = [fold(token[0]) for token in tokens]
    if not words or words[0] in listed("pronouns", "copulas", "auxiliaries", "asking") or words[0] in ("that", "there"):
        return ""
    if text[0].isdigit() or (lexicon.is_finite_verb(words[0]) and not is_name(tokens[0][0])):
        return ""
    end = next((at for at in range(1, len(words)) if _ends_subject(words, at)), 0)
    # "Dropped it in the lake, …" opens with a clause.
    return text[: tokens[end - 1].end()] if end and {"it", "them", "him"}.isdisjoint(words[:end]) else ""


def value_of(text: str) -> str:
    """What it says of its subject, less the verb: "9082" of "they changed the code, it's 9082 now"."""
    said = without_asides(text)
    last = re.split(r"(?i)\b(?:is|are)\b|\b(?:it|that)['’]s\b|[:=]", said)
    rest = last[-1] if len(last) > 1 else said[len(subject_of(said)) :].strip().partition(" ")[2]
    return one_line(re.sub(rf"(?i)\b{phrases('changed')}", "", rest))


def pronoun_in(text: str) -> str:
    """The "she" or "it" that comes before anything that it could stand for."""
    for at, word in enumerate(re.findall(r"[^\W\d]+", without_asides(text))[:5]):
        if word.lower() in (*_PERSON, *_THING):
            return str(word.lower())
        if word.lower() in listed("determiners") - {"that"} or (
            is_name(word) and (at or not lexicon.is_verb(fold(word)))
        ):
            break
    return ""


def is_personal(pronoun: str) -> bool:
    return pronoun in _PERSON


def are_two_people(pronoun: str, other: str) -> bool:
    return is_personal(pronoun) and is_personal(other) and (pronoun in _HE) != (other in _HE)


def referent_in(text: str) -> str:
    """What a later "she" or "it" would stand for: its subject, or else the one name or thing that it brings in."""
    names, things = names_in(text), [_noun_phrase(*found) for found in _OWNED.findall(text)]
    return subject_of(text) or (names[0] if len(names) == 1 else things[0] if len(things) == 1 else "")


def named_in(text: str) -> str:
    """Who "my cousin is Clara" says that somebody is. The name will still mean her when the role has passed on."""
    value = value_of(text)
    introduces = re.search(r"\bis\b", text) and not names_in(subject_of(text))
    return value if introduces and value and all(map(is_name, value.split())) else ""


def person_in(text: str) -> str:
    """The same, if that is surely somebody."""
    referent = referent_in(text)
    return referent if is_name(referent) and " " not in referent else ""


def names_in(text: str) -> list[str]:
    """A capital at the start of a sentence proves nothing."""
    return [
        found[0]
        for found in re.finditer(r"(?<!['’\w])[^\W\d][\w&-]+", text)
        if is_name(found[0]) and (found.start() or _is_given(fold(found[0])) or not lexicon.is_ordinary(fold(found[0])))
    ]


def is_name(word: str) -> bool:
    low = fold(word)
    if not low or low in listed(*GRAMMAR, "first_person", "months") or low.endswith(("day", "days")):
        return word.istitle() and low in ("will", "may")
    return word[0].isupper() or (_is_given(low) and not lexicon.is_ordinary(low))


def _noun_phrase(start: str, rest: str) -> str:
    """ "The fancy" goes on to "dress party", and "the shed" does not go on to "last week"."""
    nouns = takewhile(lambda word: keywords(word) and lexicon.is_noun(word) and not _is_timing(word), rest.split())
    return " ".join([start, *nouns])


def _is_timing(word: str) -> bool:
    return has_phrase(word, "times") or has_phrase(word, "changed")


def _is_given(word: str) -> bool:
    return word in lexicon.wordlist("given", "names")


def _ends_subject(words: list[str], at: int) -> bool:
    word, before, after = words[at], words[at - 1], "".join(words[at + 1 : at + 2])
    if before in listed("determiners") or before == "'s":
        return False
    if word == "'s":  # "Sam's a vet", but not "Sam's locker".
        return after in listed(*GRAMMAR) or after[:1].isdigit() or after.endswith("ed") or not words[at + 2 :]
    if word in ",:;=" or word.removesuffix("n") in listed("copulas", "auxiliaries") or word in ("can", "'re", "'ve"):
        return True
    if after in listed("copulas", "auxiliaries"):
        return False
    inflected = lexicon.base_verb(word) not in (None, word) and not word.endswith("ing")
    return inflected or word in ("just", "still", "only", "always", "never", "also", "now", "usually")


def _pieces(telling: str) -> Iterator[str]:
    for sentence in sentences_of(telling):
        yield from _cut(sentence, _AND)


def _cut(text: str, joint: re.Pattern[str]) -> list[str]:
    ends = [found.end() for found in joint.finditer(text)]
    return [text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True)]


def _has_verb(text: str) -> bool:
    """And something after it, so "Sam and Priya" is not cut, nor "I told Sam and Priya is cross"."""
    said = without_asides(text)
    leads_up = has_phrase(said, "changed") and len(keywords(said)) == 1  # "We've swapped, and Jo cooks."
    return _has_subject(said) and len(plain_words(said[len(subject_of(text)) :])) > 1 and not leads_up


def _has_subject(said: str) -> bool:
    return bool(subject_of(said)) or plain_words(said)[:1] in (["i"], ["we"])


def _stands_alone(piece: str) -> bool:
    subject = subject_of(piece)
    opening = subject.split()[0] if subject else ""
    named = opening.lower() in ("the", "my", "our") or bool(names_in(subject))
    # News of a change leans on what led up to it: "Dr Lau retired. My dentist is Dr Moreno now."
    return named and _has_verb(piece) and not has_phrase(piece, "changed") and " and " not in subject


def _without_request(quote: str) -> str:
    opening = rf"^(?:(?:{phrases('lead_in')}[ ,:]+)*{phrases('request')}[ ,:]+|and )"
    return re.sub(opening, "", quote, count=1, flags=re.IGNORECASE).rstrip(" ,.;") or quote
