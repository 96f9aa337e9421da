"""An expense that is much like one just recorded may correct it, or only mention it again."""

import re
from dataclasses import replace
from datetime import timedelta

from assistant.commands.context import Context, PastEntry
from assistant.commands.frame import Frame
from assistant.commands.money import Expense
from assistant.english.categories import key_words
from assistant.english.lexicon import wordlist
from assistant.language.resolve.corrections import edit
from assistant.language.resolve.names import people_of
from assistant.language.resolve.people import others_in
from assistant.language.resolve.referents import entries_about, just_posted, label_of
from assistant.language.resolve.scope import Commands, Scope

_RECENT = 4
_SAME_TALK = timedelta(hours=1)


def as_a_correction(frame: Frame, scope: Scope) -> Commands | None:
    """ "Sam was in the taxi too" and "Jo missed the taxi" correct the one just recorded, though they give a price."""
    recent, thing = scope.context.entries[:_RECENT], frame.first("thing")
    if not thing or frame.first("payer", "date") or not re.search(r"\b(?:the|that) $", frame.before(thing), re.I):
        return None
    twin = next((e for e in entries_about(thing.text, scope.context) if e in recent and e.kind == "expense"), None)
    if not twin:
        return None
    added = set(others_in(frame, scope, "sharer")) - set(twin.shares) and frame.says(*wordlist("adding"), "same")
    removed = _is_the_same_thing(twin, thing.text) and set(others_in(frame, scope, "without")) & set(twin.shares)
    return edit(replace(frame, act="edit"), scope) if added or (removed and not _says_another(frame)) else None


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
    """The same thing, price and payer, with fewer people or one left out. With all of them, the commit asks."""
    if frame.first("date", "solo", "same") or _says_another(frame) or not context.now:
        return None
    ids = {each for turn in context.turns[:_RECENT] if context.now - turn.at < _SAME_TALK for each in turn.entry_ids}
    payers, sharers = ({part.person for part in parts} for parts in (expense.payers, expense.shares))
    for entry in (each for each in context.entries if each.id in ids and each.kind == "expense"):
        alike = _is_the_same_thing(entry, expense.description) and payers == set(entry.paid)
        if alike and sharers < set(entry.shares) and (entry.amount == expense.amount or frame.first("without")):
            return entry
    return None


def _is_the_same_thing(entry: PastEntry, thing: str) -> bool:
    return bool(thing) and key_words(thing) <= key_words(entry.description)


def _has_all_its_people(entry: PastEntry, expense: Expense) -> bool:
    return set(people_of([expense])) <= set(entry.shares)


def _says_another(frame: Frame) -> bool:
    return frame.says("another", "again", "more", "second", "next", "back", "home")
