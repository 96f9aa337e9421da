"""How much sense a reading makes in this household, which the reader cannot know. It multiplies the reader's odds."""

import re
from collections.abc import Iterator
from math import prod

from assistant.commands import Command
from assistant.commands.context import Context
from assistant.commands.currencies import Convert
from assistant.commands.dialogue import Ask, Decline
from assistant.commands.frame import PEOPLE, Frame, Slot
from assistant.commands.money import ME, Expense, Payment, SettleUp
from assistant.commands.questions import Request
from assistant.english.categories import key_words
from assistant.english.lexicon import is_ordinary, wordlist
from assistant.language.resolve.names import people_of
from assistant.language.resolve.people import mentioned
from assistant.language.resolve.referents import just_posted
from assistant.language.resolve.scope import Commands
from assistant.language.who import debts_between, known_names
from assistant.text import fold

_UNLIKELY, _UNUSUAL = 0.12, 0.35
# Questions that a misreading raises more often than real words do.
_ODD_QUESTIONS = {"person": _UNLIKELY, "who": _UNUSUAL, "rate": _UNLIKELY, "payers": _UNUSUAL}
_NO_DATE = ("so", "far", "this", "that", "in", "on", "of")
_BY_THE_UNIT = re.compile(
    r"(?i)\b(?:each|ea|apiece|piece|per|pp|head|pop|times|at(?! \d+ ?[ap]m)|an?|x)\b|[@×*/]|\dx|x\d"
)
_OF_ENTRIES = ("expense", "loan", "payment", "settle", "edit")


def sense_of(request: Request, commands: Commands, context: Context) -> float:
    """1 unless something about it is odd."""
    frames = (_of_a_frame(frame, commands, context) for frame in request.frames if frame.act in _OF_ENTRIES)
    outcomes = (_of_a_command(command, request, context) for command in commands)
    return prod(factor for factors in (*frames, *outcomes) for factor in factors)


def _of_a_frame(frame: Frame, commands: Commands, context: Context) -> Iterator[float]:
    if frame.act == "edit" and not (frame.first("thing", "old", "which") or just_posted(context) or context.question):
        yield _UNUSUAL
    if len(frame.all("amount")) > 1 and isinstance(commands[0], Ask):
        yield _UNLIKELY
    if frame.act == "expense" and not frame.first("thing"):
        yield _UNUSUAL
    if frame.act == "expense" and not frame.first("amount", "each", "part", "item", "paid", "same"):
        yield _UNUSUAL
    if any(_is_a_name(slot.text) and slot.text.istitle() and slot.start > 0 for slot in frame.all("thing")):
        yield _UNUSUAL
    if frame.first("each") and not _BY_THE_UNIT.search(frame.words):
        yield _UNLIKELY
    yield from (_UNLIKELY for part in frame.all("part") if _is_one_persons(part, frame))
    sharers = [fold(slot.text) for slot in frame.all("sharer") if not slot.link]
    if len(set(sharers)) < len(sharers):
        yield _UNLIKELY
    placed = {*mentioned(" ".join(slot.text for slot in frame.all(*PEOPLE, "thing", "note")), context)}
    yield from (_UNUSUAL for name in mentioned(frame.words, context) if name not in (*placed, *people_of(commands)))


def _is_one_persons(part: Slot, frame: Frame) -> bool:
    """A part is given to others too, though one person is named again just before it."""
    owners = frame.linked(part, "sharer")
    since = max((slot.start + len(slot.text) for slot in frame.slots if slot.start < part.start), default=part.start)
    between = frame.words[since - frame.start : part.start - frame.start].split()
    again = [slot.text for slot in frame.all("sharer") if _is_a_name(slot.text) and slot.text in between]
    return len(again) == 1 and any(owner.text not in again for owner in owners)


def _of_a_new_name(name: str, words: str) -> float:
    if _is_a_name(name):
        return 1
    if re.search(rf"[\w,] {re.escape(name)}", words):
        return 1  # It has a capital that no sentence asks for.
    return _UNLIKELY if " " in name or is_ordinary(fold(name)) else 0.6  # Two are run together in "colm pru".


def _is_a_name(word: str) -> bool:
    return any(fold(word) in wordlist(kind, "names") for kind in ("given", "also_words", "called_so"))


def _of_a_command(command: Command, request: Request, context: Context) -> Iterator[float]:
    known = known_names(context)
    strangers = (name for name in people_of([command]) if name != ME and fold(name) not in known)
    yield from (_of_a_new_name(name, request.words) for name in strangers)
    match command:
        case Ask(kind="sharers") if any(frame.first("without") for frame in request.frames):
            yield _UNUSUAL
        case Ask(kind="date") if any(slot.text in _NO_DATE for each in request.frames for slot in each.all("date")):
            yield _UNLIKELY
        case Ask(kind=kind):
            yield _ODD_QUESTIONS.get(kind, 1)
        case Decline() if any(frame.act in ("delete", "refund", "answer", *_OF_ENTRIES) for frame in request.frames):
            yield _UNLIKELY
        case Payment(sender, receiver) if context.debts:
            owed = any((debt.debtor, debt.creditor) == (sender, receiver) for debt in context.debts)
            yield 1 if owed else _UNUSUAL
        case Convert(into):
            yield 1 if any(debt.currency != into.currency for debt in context.debts) else _UNLIKELY
        case SettleUp(person, other):
            yield 1 if debts_between(person, other, context) else _UNLIKELY
        case Expense(description=thing) if thing and not any(frame.first("payer") for frame in request.frames):
            again = any(key_words(thing) & key_words(entry.description) for entry in just_posted(context, 2))
            yield _UNUSUAL if again else 1
