"""Nothing is ever changed: a mistake is reversed, and what is right is posted after it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from assistant.commands.money import Expense, Payment, Refund
from assistant.errors import BadInput, NotFound
from assistant.ledger.conversions import other_leg
from assistant.ledger.entries import (
    NOT_REVERSED,
    Entry,
    EntryDraft,
    entries_by_id,
    entry_by_id,
    select_entries,
    walk_entries,
)
from assistant.ledger.payments import draft_payments
from assistant.ledger.posting import post
from assistant.ledger.recording import draft_expense, draft_refund, refunds_of
from assistant.ledger.recurring import ORIGIN as RECURRING
from assistant.money import to_decimal
from assistant.store.change import Change, View
from assistant.store.database import new_id


@dataclass(frozen=True)
class Correction:
    removed: list[Entry]
    posted: list[Entry]  # The reversals of `removed`, then whatever takes their place.

    @property
    def added(self) -> list[Entry]:
        return self.posted[len(self.removed) :]


def version_in_force(view: View, line: str) -> Entry | None:
    """The version of an entry that counts now, after any corrections."""
    later = select_entries(view, f"e.first_version = ? AND {NOT_REVERSED}", [line], limit=1)
    return next(iter(later or select_entries(view, f"e.id = ? AND {NOT_REVERSED}", [line], order="any")), None)


def entry_in_force(view: View, entry_id: str) -> Entry:
    """This very entry: if someone has corrected it meanwhile, the user should see that before acting on it."""
    entry = entry_by_id(view, entry_id)
    if entry.kind == "reversal" or version_in_force(view, entry.line) != entry:
        raise NotFound("That entry has already been removed or corrected.")
    return entry


def remove(change: Change, entry_id: str) -> Correction:
    """An expense takes its refunds with it, and either half of a conversion the other."""
    entry = entry_in_force(change, entry_id)
    removed = [*refunds_of(change, entry), *other_leg(change, entry), entry]
    return Correction(removed, post(change, map(reversal_of, removed)))


def edit(change: Change, entry_id: str, replacement: Expense | Payment | Refund) -> Correction:
    old = entry_in_force(change, entry_id)
    if old.converts:
        raise BadInput("A conversion cannot be corrected. Undo it, and convert again.")
    refunds = refunds_of(change, old)
    removed = [*refunds, old]
    reversals = post(change, map(reversal_of, removed))
    draft = _draft(change, replace(replacement, day=replacement.day or old.day), old)
    added = post(change, [replace(draft, first_version=old.line)])
    if refunds and (draft.currency != old.currency or draft.amount_minor < sum(each.amount_minor for each in refunds)):
        raise BadInput("That expense has a refund which would no longer fit it. Delete the refund first.")
    for refund in refunds:
        again = Refund(
            added[0].id, to_decimal(refund.amount_minor, refund.currency), currency=refund.currency, day=refund.day
        )
        added += post(change, [replace(draft_refund(change, again, added[0]), first_version=refund.line)])
    return Correction(removed, reversals + added)


def undo_last(change: Change) -> Correction:
    """Take back the speaker's latest turn that touched the ledger. Each further undo goes one turn further back."""
    before = change.last_seq + 1
    while latest := select_entries(change, _UNDOABLE, [before, change.speaker.id, *change.speaker.owners], limit=1):
        entries = list(walk_entries(change, "e.turn_id = ?", [latest[0].turn_id]))
        # Bills that fell due during a turn are not what the user is taking back, unless the turn posted nothing else.
        told = [entry for entry in entries if not (entry.origin or "").startswith(RECURRING)]
        correction = _take_back(change, told or entries)
        if correction.posted:
            return correction
        before = entries[0].seq
    return Correction([], [])


def latest_undoable(change: Change) -> int:
    """Where the entry that `undo_last` would start from stands in the order of events, or 0."""
    values = [change.last_seq + 1, change.speaker.id, *change.speaker.owners]
    return max((entry.seq for entry in select_entries(change, _UNDOABLE, values, limit=1)), default=0)


def undo_turn(change: Change, turn_id: str) -> Correction:
    entries = list(walk_entries(change, "e.turn_id = ?", [turn_id]))
    return _take_back(change, entries) if entries else Correction([], [])


def undo_reversals(change: Change, reversal_ids: Sequence[str]) -> Correction:
    """Bring back what one turn removed."""
    reversals = entries_by_id(change, reversal_ids)
    return _take_back(change, reversals) if reversals else Correction([], [])


_UNDOABLE = """e.seq < ? AND e.recorded_by = ? AND e.undoes_turn IS NULL
    AND NOT EXISTS (SELECT 1 FROM entries u WHERE u.owner IN (?, ?) AND u.undoes_turn = e.turn_id)"""


def _take_back(change: Change, entries: list[Entry]) -> Correction:
    removed: dict[str, Entry] = {}
    for entry in reversed(entries):
        if entry.kind != "reversal" and (now := version_in_force(change, entry.line)):
            removed |= {each.line: each for each in (*refunds_of(change, now), now)}
    own = {entry.id for entry in entries}
    earlier = [entry_by_id(change, e.reverses) for e in reversed(entries) if e.reverses and e.reverses not in own]
    restored = [old for old in earlier if old.line in removed or not version_in_force(change, old.line)]
    drafts = [*map(reversal_of, removed.values()), *(_copy(old, first_version=old.line) for old in restored)]
    return Correction(
        list(removed.values()), post(change, [replace(d, undoes_turn=entries[0].turn_id) for d in drafts])
    )


def _draft(change: Change, command: Expense | Payment | Refund, old: Entry) -> EntryDraft:
    if isinstance(command, Expense):
        return draft_expense(change, command, like=old)
    if isinstance(command, Refund):
        expense = command.entry_id and version_in_force(change, entry_by_id(change, command.entry_id).line)
        if not expense:
            raise NotFound("I can't tell which expense that refund belongs to. Delete it, and tell me again.")
        return draft_refund(change, command, expense)
    drafts = draft_payments(change, command)
    if len(drafts) > 1 and command.amount:
        raise BadInput("That would also set off debts between partners. Undo the payment, and tell me again.")
    if len(drafts) != 1:
        raise BadInput("I need to know how much that payment was.")
    return drafts[0]


def _copy(entry: Entry, **changes: Any) -> EntryDraft:
    return replace(entry, **{"id": new_id(), "origin": None, "undoes_turn": None, **changes})


def reversal_of(entry: Entry) -> EntryDraft:
    """Dated as its entry was, so that every period's figures come right."""
    links = {"reverses": entry.id, "first_version": None, "refund_of": None, "command_json": None}
    return _copy(entry, kind="reversal", reverses_refund=entry.kind == "refund", **links)
