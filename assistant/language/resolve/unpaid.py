"""Frames about one person's share of one bill: that it was paid, or whether it was."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from assistant.commands.bills import PayShare
from assistant.commands.context import Context
from assistant.commands.frame import Frame, Slot
from assistant.commands.money import LOAN, ME
from assistant.commands.reports import Search, ShowBalance, ShowUnpaid
from assistant.commands.rules import ShowRules
from assistant.english.dates import Period
from assistant.english.lexicon import table
from assistant.language.resolve.amounts import is_their_share, percent_of
from assistant.language.resolve.couples import also_for
from assistant.language.resolve.days import day_in, period_of, read_period
from assistant.language.resolve.due import bills_named
from assistant.language.resolve.people import names_in, names_of, people_in
from assistant.language.resolve.periods import either_side
from assistant.language.resolve.referents import entries_about, named_thing
from assistant.language.resolve.scope import Commands, Scope
from assistant.language.resolve.teaching import rules_about
from assistant.language.who import distinct

_A_MONTH = "|".join(name for name in table("dates")["months"] if len(name) > 3 or name == "may")
_FOR_A_MONTH = re.compile(rf"\b(?:({_A_MONTH})|((?:this|last|next) month))(?:['’]s)?\b", re.IGNORECASE)


def unpaid(frame: Frame, scope: Scope) -> Commands:
    context, slot = scope.context, frame.first("date", "period")
    period = period_of(replace(slot, text=slot.text.removesuffix("'s")), context) if slot else None
    period = period or next(_months_in(frame, context), None)
    if _thing(frame) and not _subject(_thing(frame), context) and (rules := rules_about(frame, scope)):
        return (ShowRules(rules),)  # Nothing stands on it but what was agreed.
    search = Search(_subject(_thing(frame), context) or _thing(frame))
    search = replace(search, start=period.start, end=period.end) if period else search
    people = names_of(each for each in people_in(frame, scope, "person", "payer") if each.kind != "label")
    if people and not search.subject:
        return tuple(map(ShowBalance, people))
    people = (ME,) if re.search(r"(?i)\bI (?:\w+ )?owe\b", frame.words) else people  # The one named is owed.
    return tuple(ShowUnpaid(replace(search, person=name)) for name in people or (None,))


def share_paid(frame: Frame, scope: Scope) -> Commands | None:
    """ "Maya sent her rent". None unless a known bill is named, with no figure."""
    context, thing = scope.context, _thing(frame)
    fraction = any(map(percent_of, frame.all("part"))) and not is_their_share(frame)
    if not thing or fraction or frame.first("amount", "each") or frame.says("everything", "plus", "also"):
        return None
    paying = people_in(frame, scope, "payer") or ([] if frame.says("with") else people_in(frame, scope, "person"))
    if len(frame.all("thing")) > 1 or not paying or not (subject := _subject(thing, context)):
        return None
    sharers, payers = _people_on(subject, context)
    senders = names_of(paying) or tuple(name for name in sharers if name not in (*payers, ME))
    if not senders or (not bills_named(subject, context.bills) and not set(senders) <= set(sharers) - set(payers)):
        return None
    frame = replace(frame, slots=tuple(slot for slot in frame.slots if not _is_the_month_for(slot, frame)))
    receiver, day = next(iter(names_in(frame, scope, "owes")), None), day_in(frame, scope)
    if len(senders) == 1 and (not (first := frame.first("sharer")) or frame.before(first).endswith("for ")):
        others = also_for(senders[0], receiver or payers[0], frame, scope)
        senders = (*senders, *(name for name in others if name in sharers))
    months: list[tuple[date | None, date | None]] = [(each.start, each.end) for each in _months_in(frame, context)]
    return tuple(
        PayShare(sender, subject, receiver, day, *days) for sender in senders for days in months or [(None, None)]
    )


def _is_the_month_for(slot: Slot, frame: Frame) -> bool:
    """ "April's rent" and "the rent for April" do not say when it was paid."""
    said_so = slot.text.endswith(("'s", "’s")) or frame.before(slot).endswith("for ")
    return slot.role == "date" and said_so and _FOR_A_MONTH.fullmatch(slot.text) is not None


def _thing(frame: Frame) -> str:
    return " ".join(_FOR_A_MONTH.sub("", named_thing(frame)).split())


def _subject(thing: str, context: Context) -> str:
    """What the books call it."""
    bills = (each.expense.description for each in (bills_named(thing, context.bills) if thing else ()))
    entries = entries_about(thing, context) if thing else ()
    return next(iter((*bills, *(e.description for e in entries if e.kind == "expense" and e.category != LOAN))), "")


def _people_on(subject: str, context: Context) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Who shares and who paid the latest such bill."""
    for entry in (each for each in context.entries if each.kind == "expense" and each.description == subject):
        return tuple(entry.shares), tuple(entry.paid)
    expense = bills_named(subject, context.bills)[0].expense
    return distinct(share.person for share in expense.shares), distinct(payer.person for payer in expense.payers)


def _months_in(frame: Frame, context: Context) -> Iterator[Period]:
    """The months that a bill is for, which no slot marks: "April's rent"."""
    taken = frame.all("date", "payer", "owes", "person")
    for found in _FOR_A_MONTH.finditer(frame.words):
        text, place = found[1] or found[2], frame.start + found.start()
        free = not any(slot.start <= place < slot.start + len(slot.text) for slot in taken)
        if free and text != "may" and read_period(text, context):
            yield either_side(Slot("date", text), "", context)
