"""Bringing a file's entries in: all of them or none, and none of them twice."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from assistant.commands.household import SetGroup
from assistant.commands.money import ME
from assistant.errors import BadInput
from assistant.exchange import matching, naming
from assistant.exchange.bulk import in_bulk
from assistant.exchange.history import Choices, History, Notes
from assistant.exchange.reading import read_file
from assistant.exchange.recognising import recognise
from assistant.exchange.statements import receiving
from assistant.exchange.statements.statement import Statement
from assistant.ledger.corrections import reversal_of
from assistant.ledger.debts import Balances
from assistant.ledger.entries import Entry, EntryDraft, entries_by_id
from assistant.ledger.groups import find_group, set_group
from assistant.ledger.people import Roster, checked_name
from assistant.ledger.posting import post
from assistant.memory.episodes import record_episode, retire_entries
from assistant.money import currency_code, show
from assistant.store.change import Change, View
from assistant.store.session import Session
from assistant.store.vectors import Vectors
from assistant.text import counted, fold, listed, one_line

Progress = Callable[[int, int], None]

_STEP = 500
_ENTRIES_NAMED = 3


@dataclass(frozen=True)
class Imported:
    source: str
    added: int
    already_here: int
    reversed: int
    changes: Balances  # What the import does to each balance.
    notes: tuple[str, ...]  # What was assumed, rounded or left out.
    reconciled: bool
    dry_run: bool
    waiting: int = 0  # A statement's rows, which go to the inbox.

    @property
    def summary(self) -> str:
        if self.waiting:
            rows = f"{counted(self.waiting, 'row')} from {self.source}"
            known = f"; {self.already_here:,} already here" if self.already_here else ""
            return f"{'Would put' if self.dry_run else 'Put'} {rows} in the inbox{known}."
        added = f"{'Would import' if self.dry_run else 'Imported'} {_entries(self.added)} from {self.source}"
        parts = [added if self.added else f"Nothing new from {self.source}"]
        if self.already_here:
            parts.append(f"{self.already_here:,} already here")
        if self.reversed:
            parts.append(f"{self.reversed:,} reversed, as corrected or removed since")
        return "; ".join(parts) + (". The rows match the file's total balances." if self.reconciled else ".")


@dataclass(frozen=True)
class TakenBack:
    count: int
    decided: int | None = None  # For a statement: those of its rows that stay, having been decided.

    def summary(self, *, dry_run: bool) -> str:
        if self.decided is None:
            entries = counted(self.count, "imported entry", "imported entries")
            return f"{'Would reverse' if dry_run else 'Reversed'} {entries}."
        if not (self.count or self.decided):
            return "None of its rows is in the inbox. If it was imported with options, give them again."
        taken = f"{'Would take' if dry_run else 'Took'} {counted(self.count, 'waiting row')} out of the inbox."
        stay = counted(self.decided, "decided row stays", "decided rows stay")
        return f"{taken} {stay}, as do any entries; `quipu inbox undo` takes a batch back." if self.decided else taken


@dataclass(frozen=True)
class _Plan:
    drafts: list[EntryDraft]
    leaving: list[Entry]
    episode: str
    report: Imported
    own_name: str | None


@in_bulk()
def import_file(
    assistant: Session,
    path: Path,
    choices: Choices | None = None,
    *,
    dry_run: bool = False,
    progress: Progress | None = None,
    user: str | None = None,
) -> Imported:
    """`progress` is told how many entries are written, of how many. Raises BadInput with the row and the cause."""
    choices, notes = _checked(choices or Choices()), Notes()
    with _about(path):
        history = read_file(path, receiving.reader_for(assistant, choices, notes, user))
        if isinstance(history, Statement):
            return _receive(assistant, history, choices, notes, dry_run=dry_run, user=user)
        planned = partial(_plan, history=history, choices=choices, file_notes=notes, path=path)
        plan, version = assistant.read(lambda view: (planned(view), view.version()), user=user)
        if dry_run or not (plan.drafts or plan.leaving):
            return replace(plan.report, dry_run=dry_run)
        vectors = Vectors(assistant.embedder)
        vectors.prepare([plan.episode])

        def work(change: Change) -> Imported:
            current = plan if change.version() == version else planned(change)
            _carry_out(change, current, progress)
            return current.report

        return assistant.change(work, user=user, source="import", vectors=vectors)


def import_lines(assistant: Session, text: str, *, user: str | None = None) -> Imported | None:
    """Lines copied from a bank's page or a sheet, which go to the inbox. None if they are not a statement's."""
    choices, notes = Choices(), Notes("line")
    reader = receiving.reader_for(assistant, choices, notes, user)
    statement = receiving.read_pasted(text, replace(reader, locale=assistant.settings.locale))
    return _receive(assistant, statement, choices, notes, user=user) if statement else None


def _receive(
    assistant: Session, statement: Statement, choices: Choices, notes: Notes, *, dry_run: bool = False, user: str | None
) -> Imported:
    if ignored := [option for option, given in (("--group", choices.group), ("--prune", choices.prune)) if given]:
        notes.add(f"It is a statement, so {listed(ignored)} did nothing.")
    if dry_run:
        received = assistant.read(lambda view: receiving.would_receive(view, statement), user=user)
    else:
        received = assistant.change(
            partial(receiving.receive, statement=statement, choices=choices), user=user, source="import"
        )
    return Imported(
        source=statement.source,
        added=0,
        already_here=received.already_here,
        reversed=0,
        changes={},
        notes=tuple(notes.lines()),
        reconciled=False,
        dry_run=dry_run,
        waiting=received.waiting,
    )


def undo_import(
    assistant: Session, path: Path, choices: Choices | None = None, *, dry_run: bool = False, user: str | None = None
) -> int:
    """Reverse the imported entries that this file has rows for, so that it can be imported afresh. Returns how many."""
    return take_back(assistant, path, choices, dry_run=dry_run, user=user).count


@in_bulk()
def take_back(
    assistant: Session, path: Path, choices: Choices | None = None, *, dry_run: bool = False, user: str | None = None
) -> TakenBack:
    with _about(path):
        history = read_file(path, receiving.reader_for(assistant, _checked(choices or Choices()), Notes(), user))
    if isinstance(history, Statement):
        if dry_run:
            rows = assistant.read(partial(receiving.rows_here, statement=history), user=user)
        else:
            rows = assistant.change(partial(receiving.withdraw, statement=history), user=user, source="import")
        decided = sum(bool(row.decision) for row in rows)
        return TakenBack(len(rows) - decided, decided)

    def brought(view: View) -> list[Entry]:
        known = matching.match(view, history).known
        return entries_by_id(view, [version.id for version in known if version.series and version.stands])

    def work(change: Change) -> int:
        if entries := brought(change):
            record_episode(change, f"Took back {_entries(len(entries))} imported from {path.name}.", topic="import")
            if not change.vectors.missing:  # Otherwise this run is only finding out what to embed.
                post(change, (replace(reversal_of(e), undoes_turn=e.turn_id) for e in reversed(entries)))
        return len(entries)

    if dry_run:
        return TakenBack(len(assistant.read(brought, user=user)))
    return TakenBack(assistant.change(work, user=user, source="import"))


@contextmanager
def _about(path: Path) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(one_line(f"Cannot import {path.name or path}. {error}")) from None


def _checked(choices: Choices) -> Choices:
    return replace(
        choices,
        currency=choices.currency and currency_code(choices.currency),
        group=choices.group and checked_name(choices.group),
    )


def _plan(view: View, history: History, choices: Choices, file_notes: Notes, path: Path) -> _Plan:
    roster, found, notes = Roster(view), matching.match(view, history), Notes(file_notes.row_word)
    told = choices.me and naming.named(history.people, choices.me)
    same = recognise(view, found, history.people, told) if history.author and found.new else {}
    me = naming.who_is_me(history, choices.me, found.series, roster, same)
    complaint = naming.change_of_me(history, me, found.series, roster)
    if found.other_currency and not history.author:
        complaint = f"It was imported before in {found.other_currency}. Give that --currency, or first use --undo."
    if complaint and found.new:
        raise BadInput(complaint)
    if complaint:
        notes.add(complaint)
    names = naming.ledger_names(history, me, roster, notes, same) if found.new else {}
    drafts = _drafts(history, found, me, names, choices) if found.new else []
    # Their own exports then say whose they are, to the friend who wrote this one.
    own_name = told if history.author and told and roster.public_name(ME) == ME and not roster.find(told) else None
    missing = matching.no_longer_there(found) if not history.author else []
    leaving = entries_by_id(view, found.outdated + (missing if choices.prune else []))
    if missing and not choices.prune:
        notes.add(_missing_note(view, missing))
    for number in found.differing:
        notes.about_row("The ledger has another version of this entry, which was kept", number)
    for number in matching.lookalikes(found):
        notes.about_row("Possibly recorded before, as another entry has the same day and amount", number)
    report = Imported(
        source=history.source,
        added=len(drafts),
        already_here=len(found.known),
        reversed=len(leaving),
        changes=_changes(drafts, leaving, roster),
        notes=(*file_notes.lines(), *notes.lines()),
        reconciled=history.reconciled,
        dry_run=False,
    )
    return _Plan(drafts, leaving, _episode(drafts, leaving, history, me, path), report, own_name)


def _drafts(
    history: History, found: matching.Match, me: str | None, names: dict[str, str], choices: Choices
) -> list[EntryDraft]:
    series = found.series or naming.series_for(history, me)
    return [
        replace(
            row.draft,
            paid=_renamed(row.draft.paid, names),
            shares=_renamed(row.draft.shares, names),
            group=choices.group or row.draft.group or history.group,
            **matching.links(found, row, series),
        )
        for row in found.new
    ]


def _renamed(parts: dict[str, int], names: dict[str, str]) -> dict[str, int]:
    """Two people there may be one here."""
    renamed: dict[str, int] = {}
    for name, part in parts.items():
        here = names.get(name, name)
        renamed[here] = renamed.get(here, 0) + part
    return renamed


def _carry_out(change: Change, plan: _Plan, progress: Progress | None) -> None:
    if not (plan.drafts or plan.leaving):
        return

    def counting() -> Iterator[EntryDraft]:
        for done, draft in enumerate(plan.drafts):
            if progress and done % _STEP == 0:
                progress(done, len(plan.drafts))
            yield draft

    if plan.own_name:
        Roster(change).rename(change, ME, plan.own_name)
    _start_groups(change, plan.drafts)
    post(change, map(reversal_of, plan.leaving))
    for start in range(0, len(plan.leaving), _STEP):
        retire_entries(change, [entry.id for entry in plan.leaving[start : start + _STEP]])
    post(change, counting())
    record_episode(change, plan.episode, topic="import")
    if progress:
        progress(len(plan.drafts), len(plan.drafts))


def _start_groups(change: Change, drafts: list[EntryDraft]) -> None:
    """A new group's members are those in its entries, so that "we" has a meaning there."""
    members: dict[str, dict[str, int]] = defaultdict(dict)
    for draft in drafts:
        if draft.group:
            members[draft.group] |= draft.paid | draft.shares
    for group, people in members.items():
        if not find_group(change, group):
            set_group(change, SetGroup(group, tuple(people)))


def _changes(drafts: list[EntryDraft], leaving: list[Entry], roster: Roster) -> Balances:
    written: Counter[tuple[str, str]] = Counter()
    for direction, entries in ((1, drafts), (-1, leaving)):
        for entry in entries:
            for sign, parts in ((direction * entry.sign, entry.paid), (-direction * entry.sign, entry.shares)):
                for name, part in parts.items():
                    written[entry.currency, name] += sign * part
    nets: Counter[tuple[str, str]] = Counter()
    for (currency, name), net in written.items():
        nets[currency, roster.usual_name(name)] += net
    changes: Balances = {}
    for currency, name in sorted(nets, key=lambda key: (key[0], key[1] != ME, fold(key[1]))):
        if nets[currency, name]:
            changes.setdefault(currency, {})[name] = nets[currency, name]
    return changes


def _missing_note(view: View, ids: list[str]) -> str:
    shown = entries_by_id(view, ids[:_ENTRIES_NAMED])
    named = [f"{one_line(e.description)[:40]} ({show(e.amount_minor, e.currency)}, {e.day})" for e in shown]
    more = [f"{len(ids) - len(shown):,} more"] if len(ids) > len(shown) else []
    return (
        f"Still in the ledger from an earlier export, but edited or deleted since: {listed([*named, *more])}. "
        "To reverse what this file no longer has, import it again with --prune."
    )


def _episode(drafts: list[EntryDraft], leaving: list[Entry], history: History, me: str | None, path: Path) -> str:
    text = f"Imported {_entries(len(drafts))} from the {history.source} file {path.name}"
    if drafts:
        text += f", dated {min(draft.day for draft in drafts)} to {max(draft.day for draft in drafts)}"
    if others := [name for name in history.people if name != me]:
        text += f", shared with {naming.people_listed(others, 'and')}"
    return one_line(text + (f", and reversed {_entries(len(leaving))}." if leaving else "."))


def _entries(count: int) -> str:
    return counted(count, "entry", "entries")
