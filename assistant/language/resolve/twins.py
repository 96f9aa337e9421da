"""Whether a whole expense is a new one, corrects one that is much like it, or only mentions that again."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from assistant.commands.context import Context, PastEntry
from assistant.commands.frame import Frame
from assistant.commands.money import Expense
from assistant.english.categories import key_words
from assistant.english.lexicon import wordlist
from assistant.language.resolve.corrections import edit
from assistant.language.resolve.expenses import expense_of
from assistant.language.resolve.names import people_of
from assistant.language.resolve.offers import offer
from assistant.language.resolve.people import others_in
from assistant.language.resolve.referents import (
    entries_about,
    entries_meant,
    just_posted,
    label_of,
    named_thing,
)
from assistant.language.resolve.scope import Commands, Scope

_RECENT = 4
_SAME_TALK = timedelta(hours=1)


def as_a_correction(frame: Frame, scope: Scope) -> Commands | None:
    """ "Sam was in the taxi too" and "Jo missed the taxi" correct the one just recorded, though they give a price."""
    recent, thing = scope.context.entries[:_RECENT], frame.first("thing")
    if not thing or frame.first("payer", "date") or not _points_back(frame):
        return None
    twin = next((e for e in entries_about(thing.text, scope.context) if e in recent and e.kind == "expense"), None)
    if not twin:
        return None
    added = set(others_in(frame, scope, "sharer")) - set(twin.shares) and frame.says(*wordlist("adding"), "same")
    removed = _is_the_same_thing(twin, thing.text) and set(others_in(frame, scope, "without")) & set(twin.shares)
    return edit(replace(frame, act="edit"), scope) if added or (removed and not _says_another(frame)) else None


def restated(frame: Frame, scope: Scope) -> Commands | None:
    """A whole expense, said as a correction. Only the books can tell whether there is anything to correct."""
    context, whole = scope.context, named_thing(frame) and frame.first("amount") and frame.first("payer", "sharer")
    if not whole or frame.first("old", "which", "name"):
        return None
    alike, plainly = entries_meant(frame, context), _points_back(frame) or not frame.first("payer")
    if alike and (plainly or _told_lately(alike, context)):
        return None
    if alike and scope.agrees("meant", f"Does that correct {label_of(alike[0])}?", yes="change", no="new another"):
        return None
    expense = expense_of(replace(frame, act="expense"), scope)
    if not alike and (plainly or just_posted(context)):  # It may be the thing itself that was wrong.
        scope.confirm("new", f"I have no entry for that. {offer([expense], scope.words, context)}")
    return (expense,)


def check_it_is_new(expense: Expense, frame: Frame, scope: Scope) -> None:
    twin = _with_somebody_else_too(expense, frame, scope.context) or _mentioned_again(expense, frame, scope.context)
    if twin:
        scope.confirm("new", f"I already have {label_of(twin)}. Is this another one? If not, tell me what to change.")


def _with_somebody_else_too(expense: Expense, frame: Frame, context: Context) -> PastEntry | None:
    alike = [entry for entry in entries_about(expense.description, context) if entry.kind == "expense"]
    twin = next((e for e in alike if e.amount == expense.amount and e.day == context.today), None)
    unpaid_for = [] if frame.first("payer") else [entry for entry in alike if entry in just_posted(context, 3)]
    twin = twin or next(iter(unpaid_for), None)
    return twin if twin and frame.says("too", "also", "well") and not _has_all_its_people(twin, expense) else None


def _mentioned_again(expense: Expense, frame: Frame, context: Context) -> PastEntry | None:
    """The same thing and payer with fewer people, at the same price or a revised one. With all, the commit asks."""
    if frame.first("date", "solo", "same") or _says_another(frame):
        return None
    payers, sharers = ({part.person for part in parts} for parts in (expense.payers, expense.shares))
    revised = frame.first("without") or (frame.says("actually") and not frame.first("payer"))
    for entry in _told_lately(context.entries, context):
        alike = entry.kind == "expense" and _is_the_same_thing(entry, expense.description) and payers == set(entry.paid)
        if alike and sharers < set(entry.shares) and (entry.amount == expense.amount or revised):
            return entry
    return None


def _told_lately(entries: Sequence[PastEntry], context: Context) -> list[PastEntry]:
    turns = (turn for turn in context.turns if context.now and context.now - turn.at < _SAME_TALK)
    ids = {each for turn in turns for each in turn.entry_ids}
    return [entry for entry in entries if entry.id in ids]


def _points_back(frame: Frame) -> bool:
    return any(re.search(r"(?i)\b(?:the|that|those) $", frame.before(slot)) for slot in frame.all("thing")[:1])


def _is_the_same_thing(entry: PastEntry, thing: str) -> bool:
    return bool(thing) and key_words(thing) <= key_words(entry.description)


def _has_all_its_people(entry: PastEntry, expense: Expense) -> bool:
    return set(people_of([expense])) <= set(entry.shares)


def _says_another(frame: Frame) -> bool:
    return frame.says("another", "again", "more", "second", "next", "back", "home")
