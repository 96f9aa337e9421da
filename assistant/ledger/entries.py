"""Entries, and reading them back."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal

from assistant.commands.codec import decode
from assistant.commands.money import CONVERSION, Expense
from assistant.errors import NotFound
from assistant.ledger.groups import group_names
from assistant.ledger.people import Roster
from assistant.limits import MAX_NAME_CHARS, MAX_TURN_CHARS
from assistant.money import plain
from assistant.store.change import View
from assistant.store.database import Row, ids_starting, is_id, new_id, placeholders
from assistant.text import one_line

Kind = Literal["expense", "refund", "payment", "reversal"]

# An entry `e` that counts: not a reversal, and not reversed.
NOT_REVERSED = """e.kind <> 'reversal'
    AND NOT EXISTS (SELECT 1 FROM entries r WHERE r.owner = e.owner AND r.reverses = e.id)"""

Order = Literal["newest", "oldest", "latest day", "earliest day", "largest", "smallest", "any"]
_ORDERS: dict[Order, str] = {
    "newest": "ORDER BY seq DESC",
    "oldest": "ORDER BY seq",
    "latest day": "ORDER BY day DESC, seq DESC",
    "earliest day": "ORDER BY day, seq",
    "largest": "ORDER BY amount_minor DESC, seq DESC",
    "smallest": "ORDER BY amount_minor, seq DESC",
    "any": "",  # For look-ups by id: asked for an order, the planner would walk that index instead.
}
_PAGE = 500


@dataclass(frozen=True, kw_only=True)
class EntryDraft:
    """An entry to be posted. `paid` and `shares` are minor units by name, never negative, and have the same sum.

    In a payment the sender has `paid` and the receiver the share. A refund or a reversal keeps the roles of what it
    takes back, and its `sign` says that the money flows the other way.
    """

    kind: Kind
    day: date
    description: str
    currency: str
    paid: dict[str, int]
    shares: dict[str, int]
    category: str | None = None
    group: str | None = None
    original: tuple[str, int] | None = None  # The currency and minor units handed over, if it was converted.
    reverses: str | None = None
    reverses_refund: bool = False
    first_version: str | None = None
    refund_of: str | None = None
    origin: str | None = None  # Unique within the ledger, for imports and recurring bills.
    undoes_turn: str | None = None
    command_json: str | None = None  # An expense as it was told. A refund has only its merchant here.
    note: str = ""
    id: str = field(default_factory=new_id)

    @property
    def amount_minor(self) -> int:
        return sum(self.paid.values())

    @property
    def sign(self) -> int:
        return -1 if self.kind in ("refund", "reversal") and not self.reverses_refund else 1

    @property
    def line(self) -> str:
        """The id that an entry shares with its corrected versions."""
        return self.first_version or self.id

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys([*self.paid, *self.shares]))

    @property
    def converts(self) -> bool:
        """Whether it is one of the two payments that move a debt to another currency."""
        return self.kind == "payment" and self.category == CONVERSION

    @property
    def as_said(self) -> Expense | None:
        """The bill as it was told, with its kind of split and the rules that shaped it. Imports have none."""
        return decode(json.loads(self.command_json)) if self.command_json and self.kind == "expense" else None

    @property
    def merchant(self) -> str:
        return str(json.loads(self.command_json).get("merchant", "")) if self.command_json else ""

    def net(self, person: str) -> int:
        """What it does to this person's balance."""
        return self.sign * (self.paid.get(person, 0) - self.shares.get(person, 0))

    def to_json(self) -> dict[str, Any]:
        told: dict[str, Any] = {
            "id": self.id,
            "kind": self.kind,
            "date": self.day.isoformat(),
            "description": self.description,
            "currency": self.currency,
            "amount": plain(self.amount_minor, self.currency),
            "paid": {name: plain(part, self.currency) for name, part in self.paid.items()},
            "shares": {name: plain(part, self.currency) for name, part in self.shares.items()},
        }
        original = self.original and {"currency": self.original[0], "amount": plain(self.original[1], self.original[0])}
        more = {"category": self.category, "group": self.group, "reverses": self.reverses, "original": original}
        more["note"] = self.note
        return told | {key: value for key, value in more.items() if value}


@dataclass(frozen=True, kw_only=True)
class Entry(EntryDraft):
    owner: str
    seq: int
    turn_id: str
    recorded_by: str  # A user's id.
    said_at: datetime


def select_entries(
    view: View,
    where: str = NOT_REVERSED,
    values: Sequence[object] = (),
    *,
    limit: int = _PAGE,
    order: Order = "newest",
    roster: Roster | None = None,
) -> list[Entry]:
    """The speaker's own and shared entries that meet `where`, which may use `e` (entries) and `w` (entry_words)."""
    by = _ORDERS[order]
    # One branch for each owner, so that each walks its index in order and stops at the limit.
    branch = f"""SELECT * FROM (
        SELECT e.id, e.owner, e.seq, e.kind, e.sign, e.day, e.currency, e.category, e.group_id, e.original_currency,
               e.original_minor, e.reverses, e.first_version, e.refund_of, e.origin, e.turn_id, e.undoes_turn,
               e.recorded_by, e.said_at, w.description, w.command, w.note, e.amount_minor
        FROM entries e LEFT JOIN entry_words w ON w.owner = e.owner AND w.entry_id = e.id
        WHERE e.owner = ? AND ({where}) {by} LIMIT {limit:d})"""
    own, shared = view.speaker.owners
    rows = view.tx.rows(f"{branch} a UNION ALL {branch} b {by} LIMIT {limit:d}", own, *values, shared, *values)
    return _with_postings(view, rows, roster or Roster(view)) if rows else []


def count_entries(view: View, where: str = NOT_REVERSED, values: Sequence[object] = ()) -> int:
    counting = f"""SELECT COUNT(*) FROM entries e LEFT JOIN entry_words w ON w.owner = e.owner AND w.entry_id = e.id
        WHERE e.owner IN (?, ?) AND ({where})"""
    return int(view.tx.value(counting, *view.speaker.owners, *values))


def any_entry(view: View, where: str, values: Sequence[object]) -> bool:
    """Whether one that still stands meets `where`. It stops at the first."""
    looking = f"""SELECT 1 FROM entries e LEFT JOIN entry_words w ON w.owner = e.owner AND w.entry_id = e.id
        WHERE e.owner IN (?, ?) AND ({where}) AND {NOT_REVERSED} LIMIT 1"""
    return bool(view.tx.rows(looking, *view.speaker.owners, *values))


def total_of(view: View, where: str, values: Sequence[object]) -> dict[str, int]:
    """Minor units by currency."""
    summing = f"""SELECT e.currency, SUM(e.amount_minor) FROM entries e
        LEFT JOIN entry_words w ON w.owner = e.owner AND w.entry_id = e.id
        WHERE e.owner IN (?, ?) AND ({where}) GROUP BY 1 ORDER BY 1"""
    return {currency: int(total) for currency, total in view.tx.rows(summing, *view.speaker.owners, *values)}


def walk_entries(
    view: View, where: str = NOT_REVERSED, values: Sequence[object] = (), *, newest_first: bool = False
) -> Iterator[Entry]:
    """All that meet `where`, in the order recorded, a page at a time."""
    roster, edge, seen = Roster(view), 2**62 if newest_first else 0, set[str]()
    while True:
        # A private entry can have the same number as another member's shared one, so pages overlap at their edge.
        beyond = f"e.seq {'<=' if newest_first else '>='} ? AND ({where})"
        page = select_entries(
            view, beyond, (edge, *values), order="newest" if newest_first else "oldest", roster=roster
        )
        yield from (entry for entry in page if entry.id not in seen)
        if len(page) < _PAGE:
            return
        edge, seen = page[-1].seq, {entry.id for entry in page[-2:]}


def entries_by_id(view: View, ids: Sequence[str], *, in_force: bool = False) -> list[Entry]:
    """In the order given, leaving out those that the speaker cannot see."""
    ids, found = [each for each in ids if is_id(each)], dict[str, Entry]()
    for start in range(0, len(ids), _PAGE):
        page = ids[start : start + _PAGE]
        where = f"e.id IN ({placeholders(page)})" + (f" AND {NOT_REVERSED}" if in_force else "")
        found |= {entry.id: entry for entry in select_entries(view, where, page, order="any")}
    return [found[each] for each in ids if each in found]


def entry_by_id(view: View, entry_id: str) -> Entry:
    for entry in entries_by_id(view, [entry_id]):
        return entry
    raise NotFound("There is no such entry.")


def full_entry_id(view: View, start: str) -> str:
    """The one id that begins like this, since listings show only the first characters."""
    ends = ids_starting(start)
    found = select_entries(view, "e.id BETWEEN ? AND ?", ends, limit=2, order="any") if ends else []
    if len(found) != 1:
        raise NotFound(f"{'Several entries have' if found else 'No entry has'} an id that starts with {start[:40]!r}.")
    return found[0].id


def _with_postings(view: View, rows: list[Row], roster: Roster) -> list[Entry]:
    sides: dict[tuple[str, str, str], dict[str, int]] = defaultdict(dict)
    for owner in view.speaker.owners:
        if ids := [row[0] for row in rows if row[1] == owner]:
            for entry_id, side, person_id, amount in view.tx.rows(
                f"""SELECT entry_id, side, person_id, amount_minor FROM postings
                    WHERE owner = ? AND entry_id IN ({placeholders(ids)}) ORDER BY entry_id, line""",
                owner,
                *ids,
            ):
                parts, name = sides[entry_id, owner, side], roster.name_of(person_id)
                parts[name] = parts.get(name, 0) + abs(amount)
    groups = group_names(view) if any(row[8] for row in rows) else {}
    return [_entry(row, sides[row[0], row[1], "paid"], sides[row[0], row[1], "share"], groups) for row in rows]


def _entry(row: Row, paid: dict[str, int], shares: dict[str, int], groups: dict[str, str]) -> Entry:
    entry_id, owner, seq, kind, sign, day, currency, category, group_id, original_currency, original_minor = row[:11]
    reverses, first_version, refund_of, origin, turn_id, undoes_turn, recorded_by, said_at, words, command = row[11:21]
    return Entry(
        id=entry_id,
        owner=owner,
        seq=seq,
        kind=kind,
        day=date.fromisoformat(day),
        description=(words or "")[:MAX_TURN_CHARS],  # 0.1 set no bounds, and did not clean categories.
        currency=currency,
        paid=paid,
        shares=shares,
        category=category and one_line(category)[:MAX_NAME_CHARS],
        group=groups.get(group_id),
        original=original_currency and (original_currency, original_minor),
        reverses=reverses,
        reverses_refund=kind == "reversal" and sign > 0,
        first_version=first_version,
        refund_of=refund_of,
        origin=origin,
        turn_id=turn_id,
        undoes_turn=undoes_turn,
        recorded_by=recorded_by,
        said_at=datetime.fromisoformat(said_at),
        command_json=command,
        note=row[21] or "",
    )
