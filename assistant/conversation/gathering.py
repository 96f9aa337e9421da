"""Gathers from the database all that understanding needs, so that understanding needs no database."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from assistant.agents.approvals import waiting_count
from assistant.commands import Command
from assistant.commands.context import Context, Debt, Hearing, OpenQuestion, PastEntry
from assistant.commands.dialogue import Ask, Decline
from assistant.commands.money import ME
from assistant.language.lexicon import wordlist
from assistant.language.parser import understand
from assistant.ledger.debts import debts
from assistant.ledger.entries import STANDING, Entry, entries_by_id, select_entries
from assistant.ledger.groups import current_group, known_groups
from assistant.ledger.money import to_decimal
from assistant.ledger.people import Roster
from assistant.ledger.recording import as_command
from assistant.ledger.searching import joined, like
from assistant.memory.facts import labels
from assistant.memory.records import Recalled
from assistant.memory.rules import known_rules
from assistant.memory.working import StoredTurn, latest_turns
from assistant.store.change import View
from assistant.text import fold, stems

_ENTRIES, _TURNS, _MOST_WORDS = 20, 6, 8
_IDS = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
QUESTION_LASTS = timedelta(hours=12)  # So that tomorrow's stray "yes" approves nothing.


def gather(view: View, channel: str, recalled: Sequence[Recalled] = (), hearing: Hearing | None = None) -> Context:
    roster = Roster(view)
    groups = known_groups(view, roster)
    turns = latest_turns(view, channel, _TURNS)
    entries = select_entries(view, limit=_ENTRIES, roster=roster)
    question = open_question(view, turns)
    asked_about = _IDS.findall(str(question.state)) if question else []
    older = {*asked_about, *(memory.entry_id for memory in recalled if memory.entry_id)} - {
        entry.id for entry in entries
    }
    entries += sorted(entries_by_id(view, list(older), standing=True), key=lambda entry: -entry.seq)
    return Context(
        today=view.today,
        now=view.at,
        currency=view.settings.currency,
        locale=view.settings.locale,
        own_names=roster.names_of(ME),
        people=roster.others(),
        labels=labels(view),
        groups=tuple(groups.values()),
        current_group=current_group(view, groups),
        rules=known_rules(view),
        entries=tuple(map(past_entry, entries)),
        debts=tuple(
            Debt(d.debtor, d.creditor, d.currency, to_decimal(d.amount_minor, d.currency)) for d in debts(view, roster)
        ),
        turns=tuple(turn.as_past() for turn in turns),
        facts=tuple(memory.text for memory in recalled if memory.kind == "semantic"),
        question=question,
        approvals_waiting=waiting_count(view),
        hearing=hearing,
    )


def understood(view: View, words: str, context: Context) -> tuple[Context, tuple[Command, ...]]:
    """Words that seem to be about no recent entry get a second reading, with older entries that they may name."""
    commands = understand(words, context)
    match commands:
        case (Decline() | Ask(kind="refund_of"),) if len(context.entries) >= _ENTRIES:
            context = _with_older_entries(view, context, words)
            commands = understand(words, context)
    return context, commands


def _with_older_entries(view: View, context: Context, words: str) -> Context:
    telling = [word for word in words.split() if len(word) > 2 and fold(word) not in wordlist("grammar")]
    wanted = stems(" ".join(telling))[:_MOST_WORDS]
    if not wanted:
        return context
    mentioned, values = joined("OR", [like("w.search_key", f" {word} ") for word in wanted])
    known = {entry.id for entry in context.entries}
    found = select_entries(view, f"{mentioned} AND {STANDING}", values, limit=_ENTRIES)
    return replace(context, entries=context.entries + tuple(past_entry(e) for e in found if e.id not in known))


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
