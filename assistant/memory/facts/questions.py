"""Reads what sort of question it is. Which statement answers it is for the judge."""

import re
from dataclasses import dataclass

from assistant.english import lexicon
from assistant.english.numbers import figures_in
from assistant.memory.facts.statements import has_phrase, is_personal, names_in, pronoun_in, without_asides
from assistant.memory.facts.terms import keywords, plain_words
from assistant.memory.facts.whom import is_mine
from assistant.memory.facts.words import listed, phrases
from assistant.memory.facts.worth import only_names_a_thing
from assistant.text import one_line

_LONGEST = 300  # Characters. Of more, the end is read, where the asking usually is.
_LEANING = re.compile(r"\b(?:it|they|them|their|that|there|(?<!the )one)\b", re.IGNORECASE)
_PERSONAL = re.compile(r"\b(?:he|she|him|his|her)\b", re.IGNORECASE)
_PAST = re.compile(r"\b(?:did|was|were)\b", re.IGNORECASE)
_PERIOD = re.compile(r" (?:last \w+|(?:back )?in (?:\w+ )?\d{4}|\w+ \w+ ago)(?=\W*$)", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    text: str
    subject: str | None = None  # All that is known of this is wanted. Empty, all that is known.

    @property
    def earlier(self) -> bool:
        """It asks for what was true before."""
        return has_phrase(self.timed, "bygone") or has_phrase(self.timed, "earlier")

    @property
    def past(self) -> bool:
        """It is in the past tense, so a period in it says when the answer was true."""
        return bool(_PAST.search(self.timed))

    @property
    def timed(self) -> str:
        """The words that say which time it is about. "I used to know this, what's the code?" is about today."""
        clause = _question_in(self.text)
        apart = clause == self.asking or not _PAST.search(clause)
        return clause if apart and is_mine(self.text.replace(clause, "")) else self.text

    @property
    def undated(self) -> str:
        """Without the "last year" of "where did Sam work last year?"."""
        return _PERIOD.sub("", self.text) if self.past else self.text

    @property
    def briefing(self) -> bool:
        """It asks what matters for some occasion."""
        return has_phrase(self.text, "briefing")

    @property
    def asking(self) -> str:
        """Without the "Jo's at the door" of "Jo's at the door, what's the gate code?", if the rest stands by itself."""
        clause = _question_in(self.text)
        leans = _LEANING.search(clause) or (_PERSONAL.search(clause) and not names_in(clause))
        return self.text if leans or len(keywords(clause)) <= 1 else clause

    @property
    def wants_what_it_names(self) -> bool:
        """As "saddle height?" and "what's the door code?" do. "When is the interview?" wants more."""
        return (listed("asking") - {"what", "which"}).isdisjoint(plain_words(self.text))

    def has_room_in(self, statement: str) -> bool:
        """Asked for a name or a figure, it has something that could be one. "Ana has two brothers" names neither."""
        if has_phrase(self.text, "asks_figure"):
            return bool(figures_in(statement) or re.search(r"\d", statement))
        if not has_phrase(self.text, "asks_name") or has_phrase(statement, "asks_name"):
            return True
        asked = set(keywords(self.text))
        new = [word for word in re.findall(r"\w+", statement) if not asked.issuperset(keywords(word))]
        return statement.islower() or any(not (word.islower() and lexicon.is_ordinary(word)) for word in new)


def is_a_question(text: str) -> bool:
    """Typed and recognised words often have no question mark."""
    first = "".join(plain_words(text)[:1])
    asks = first in listed("copulas", "auxiliaries") or first.removesuffix("s") in listed("asking")
    return asks or text.endswith("?")


def read_question(said: str, person: str = "", thing: str = "") -> Question:
    """`person` and `thing` were last spoken of, for a "she" or an "it" that the question itself does not explain."""
    text = one_line(said)[-_LONGEST:]
    pronoun = pronoun_in(text)
    if is_personal(pronoun) and (person or thing) and not names_in(text) and not _says_who(text):
        owns = pronoun == "his" or (pronoun == "her" and re.search(r"\bher \w", text, re.IGNORECASE))
        text = _with(text, pronoun, (person or thing) + ("'s" if owns else ""))
    elif pronoun == "it" and thing and len(keywords(text)) <= 1:
        text = _with(text, pronoun, thing)
    bare = text.rstrip("?!. ")
    if re.fullmatch(phrases("anything"), bare, re.IGNORECASE):
        return Question(text, "")
    about = re.search(rf"\b{phrases('everything')} (.+)", bare, re.IGNORECASE)
    return Question(text, about[1] if about else None)


def _question_in(text: str) -> str:
    """The one clause that asks, or else all of it."""
    clauses = [each for each in re.split(r"(?<=[,.?!;]) ", text) if is_a_question(each.rstrip("?"))] or _run_on(text)
    return clauses[0] if len(clauses) == 1 else text


def _run_on(text: str) -> list[str]:
    """The question that ends "I'm at the door what's the code". "The man who is fixing the roof" holds none."""
    verb = "|".join(listed("copulas", "auxiliaries"))
    inverted = rf"(?:(?:what|how|whose)(?: \w+){{0,2}}|which(?: \w+){{1,2}}|where|when|why) (?:{verb})"
    return re.findall(rf"(?i)(?<= )(?:{inverted}|who (?:do|did)|(?:what|where|when|who|how)['’]?s) .*", text)


def _says_who(text: str) -> bool:
    """As "what's his name, the butcher?" does."""
    parts = re.split(r"[,.] ", without_asides(text))
    return any(keywords(part) and not pronoun_in(part) and only_names_a_thing(part) for part in parts)


def _with(text: str, pronoun: str, meant: str) -> str:
    return re.sub(rf"\b{pronoun}\b", lambda _: meant, text, count=1, flags=re.IGNORECASE)
