"""Gathers from the database all that understanding needs, so that understanding needs no database."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from assistant.approvals.requests import waiting_count
from assistant.commands.context import Context, Hearing, OpenQuestion, PastEntry
from assistant.conversation.household import household_context
from assistant.conversation.spellings import spelled_by_ear
from assistant.ledger.entries import Entry, entries_by_id, select_entries
from assistant.ledger.people import Roster
from assistant.ledger.recording import as_command
from assistant.memory.records import Recalled
from assistant.memory.working import StoredTurn, latest_turns
from assistant.money import to_decimal
from assistant.store.change import View

RECENT_ENTRIES, _TURNS = 20, 6
_IDS = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
QUESTION_LASTS = timedelta(hours=12)  # So that tomorrow's stray "yes" approves nothing.


def gather(view: View, channel: str, recalled: Sequence[Recalled] = (), hearing: Hearing | None = None) -> Context:
    roster = Roster(view)
    turns = latest_turns(view, channel, _TURNS)
    entries = select_entries(view, limit=RECENT_ENTRIES, roster=roster)
    question = open_question(view, turns)
    asked_about = _IDS.findall(str(question.state)) if question else []
    older = {*asked_about, *(memory.entry_id for memory in recalled if memory.entry_id)} - {
        entry.id for entry in entries
    }
    entries += sorted(entries_by_id(view, list(older), in_force=True), key=lambda entry: -entry.seq)
    return replace(
        household_context(view, roster),
        entries=tuple(map(past_entry, entries)),
        turns=tuple(turn.as_past() for turn in turns),
        facts=tuple(memory.text for memory in recalled if memory.kind == "semantic"),
        question=question,
        approvals_waiting=waiting_count(view),
        hearing=hearing,
        spelled_by_ear=spelled_by_ear(view, roster),
    )


def open_question(view: View, turns: Sequence[StoredTurn]) -> OpenQuestion | None:
    """Only the channel's last turn can hold one, so any other words let it lapse."""
    return turns[0].question if turns and view.at - turns[0].at < QUESTION_LASTS else None


def past_entry(entry: Entry) -> PastEntry:
    return PastEntry(
        id=entry.id,
        kind=entry.kind,
        day=entry.day,
        description=entry.description,
        category=entry.category,
        currency=entry.currency,
        amount=to_decimal(entry.amount_minor, entry.currency),
        paid={name: to_decimal(part, entry.currency) for name, part in entry.paid.items()},
        shares={name: to_decimal(part, entry.currency) for name, part in entry.shares.items()},
        command=as_command(entry),
    )
