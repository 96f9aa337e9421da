"""A reading that is offered for a yes, and the doubts that come from the recogniser."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from assistant.commands.context import Context, Hearing
from assistant.commands.dialogue import Ask
from assistant.commands.frame import Frame, Reading, Slot
from assistant.commands.money import ME, Edit, Refund, Undo
from assistant.commands.questions import Option, Question, Request
from assistant.english.lexicon import is_finite_verb, is_noun, is_ordinary, wordlist
from assistant.english.number_words import number_in_words
from assistant.english.numbers import figures_in
from assistant.language.resolve.amounts import PRICES, marks_in
from assistant.language.resolve.effects import effect_of, moves_money
from assistant.language.resolve.names import people_of
from assistant.language.resolve.offers import offer
from assistant.language.resolve.request import SURE, resolve
from assistant.language.resolve.scope import Commands, asking
from assistant.language.who import known_names
from assistant.text import fold

TORN = "torn"
_MEASURE = re.compile(r"[ -](?:ounce|oz|inch|gallon|lit(?:er|re)|gram|mile|minute|pack)s?\b", re.IGNORECASE)
_DIGITS = {number_in_words(unit) for unit in range(2, 10)}
_SAY_NOTHING = ("none", "hello", "thanks", "request")
_READ_BACK = ("who", "fact", "recall", "balance", "spending", "entries", "plan")


def offered(request: Request, commands: Commands, context: Context) -> Ask:
    question = Question(request, SURE, options=(Option(""),), yes_no=True)
    return asking(offer(commands, request.words, context), question)


def as_meant(transcripts: Mapping[str, Reading]) -> tuple[str, Reading]:
    """The recogniser's first choice, unless that makes no sense and one that it nearly chose does."""
    first, *others = transcripts.items()
    if _is_garbled(first[1].frames):  # "Twelve pheasant yen" is no rival to "twelve thousand yen".
        fuller = (other for other in others if figures_in(other[0]) - figures_in(first[0]))
        return next((other for other in fuller if not _is_garbled(other[1].frames)), first)
    if _only(first[1], _SAY_NOTHING):  # Money does not move on a second choice: `torn` offers that.
        return next((other for other in others if _only(other[1], _READ_BACK)), first)
    return first


def torn(request: Request, words: str, other: Reading, context: Context) -> Ask | None:
    """A question, if another transcript that the recogniser nearly chose would move the money differently."""
    rival = replace(request, frames=other.frames, words=words)
    mine, theirs = resolve(request, context), resolve(rival, context)
    if _is_garbled(other.frames) or not moves_money(theirs) or effect_of(mine, context) == effect_of(theirs, context):
        return None
    if not moves_money(mine):
        far_fetched = not isinstance(mine[0], Ask) and is_misheard(rival, theirs, context)
        return None if far_fetched else offered(rival, theirs, context)
    if _has_a_word_for_a_stranger(theirs, context) and not _has_a_word_for_a_stranger(mine, context):
        return None
    labels = [_difference(one, two) for one, two in ((request.words, words), (words, request.words))]
    options = (Option(labels[0], frames=request.frames), Option(labels[1], frames=other.frames))
    return asking(f"Was that {labels[0]} or {labels[1]}?", Question(request, TORN, options=options))


def doubts_the_amount(words: str, frames: Sequence[Frame], hearing: Hearing | None) -> bool:
    """That has to outlast any other question, since the answer comes with a hearing of its own."""
    if not hearing:
        return False
    said = {word for frame in frames for slot in frame.all(*PRICES) for word in _words(slot.text)} - {"a", "and"}
    torn_over_it = any(figures_in(other) != figures_in(words) for other in hearing.alternatives)
    return torn_over_it or bool(said & (hearing.unsure_words | hearing.disputed_words)) or _is_garbled(frames)


def is_misheard(request: Request, commands: Commands, context: Context) -> bool:
    """A word that the recogniser doubted matters in a slot that moves money, or if it doubted nearly all."""
    if not (hearing := context.hearing) or not moves_money(commands):
        return False
    figures = figures_in(request.words)
    if context.question and any(figures_in(other) != figures for other in hearing.alternatives):
        return True  # `torn` does not look at answers.
    amounts = [(slot, frame) for frame in request.frames for slot in frame.all("amount")]
    if any((own := figures_in(slot.text)) and own.isdisjoint(figures) for slot, _ in amounts):
        return True  # It is only a piece of a spoken number: the "sixty two" of "sixty two thirty".
    if any(_MEASURE.search(slot.text) or _MEASURE.match(frame.after(slot)) for slot, frame in amounts):
        return True
    doubted, said = hearing.unsure_words | hearing.disputed_words, _words(request.words)
    if _is_garbled(request.frames) or any(_may_have_lost_a_part(*each, doubted) for each in amounts):
        return True
    picks_an_entry = any(isinstance(each, Edit | Undo | Refund) for each in commands)
    idle = ("note",) if picks_an_entry else ("thing", "note", "date")
    slots = (slot for frame in request.frames for slot in frame.slots if slot.role not in idle)
    if not figures and doubted.intersection(said) - wordlist("grammar"):
        return True  # With no amount to go by, any word may decide how much: "she sent her rent".
    telling = {word for slot in slots for word in _words(slot.text)} - {"a", "an", "the", "and", "of"}
    return bool(doubted & telling) or 2 * len(doubted & set(said)) > len(said)


def _may_have_lost_a_part(amount: Slot, frame: Frame, doubted: frozenset[str]) -> bool:
    """A word beside it has no part in the sentence, and is a digit or was doubted: "four to seven", for 47."""
    before = re.search(r"(\w+)(,| to)? $", frame.before(amount))
    after = re.match(r", (\w+)", frame.after(amount))
    if after and after[1] in _DIGITS and not _is_in_a_slot(amount.start + len(amount.text) + after.start(1), frame):
        return True
    if not before or _is_in_a_slot(frame.start + before.start(), frame):
        return False
    word = before[1]  # With a capital, it is a name.
    unexplained = word in doubted - wordlist("grammar") - wordlist("hesitations") and not is_finite_verb(word)
    return word in _DIGITS if before[2] == " to" else unexplained


def _is_in_a_slot(place: int, frame: Frame) -> bool:
    return any(0 <= place - slot.start < len(slot.text) for slot in frame.slots)


def _has_a_word_for_a_stranger(commands: Commands, context: Context) -> bool:
    """ "Page paid me back" is no rival where there is a Paige."""
    strangers = {fold(name) for name in people_of(commands) if name != ME} - known_names(context).keys()
    return any(is_ordinary(name) or figures_in(name) for name in strangers - wordlist("given", "names"))


def _only(reading: Reading, acts: Sequence[str]) -> bool:
    return all(frame.act in acts for frame in reading.frames)


def _is_garbled(frames: Sequence[Frame]) -> bool:
    """Part of an amount was heard as other words: "four tea pounds", "eight and an eighty yen"."""
    return any(_has_other_words(slot, frame) for frame in frames for slot in frame.all("amount"))


def _has_other_words(amount: Slot, frame: Frame) -> bool:
    marks = marks_in(amount.text)
    if any(
        one.kind == "number" and other.kind == "word" and is_noun(other.word) for one, other in pairwise(marks[:-1])
    ):
        return True
    lead = re.search(r"(\w+) and an? $", frame.before(amount))
    return bool(lead and figures_in(lead[1]) and not any(slot.text.endswith(lead[1]) for slot in frame.slots))


def _difference(mine: str, theirs: str) -> str:
    figures = figures_in(mine) - figures_in(theirs)
    words = [word for word in re.findall(r"[\w']+", mine) if fold(word) not in _words(theirs)]
    return f"{min(figures):.2f}".removesuffix(".00") if figures else " ".join(words) or f"“{mine.rstrip('.')}”"


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", fold(text))
