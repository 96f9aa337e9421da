"""The one place where entries are written."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from assistant.errors import BadInput, BrokenInvariant
from assistant.ledger.debts import Pair, Web, direct_debts
from assistant.ledger.entries import Entry, EntryDraft
from assistant.ledger.groups import ensure_group
from assistant.ledger.people import Roster
from assistant.limits import MAX_NAME_CHARS, MAX_NOTE_CHARS, MAX_TURN_CHARS, check_day, check_words
from assistant.money import DECIMALS
from assistant.store.change import Change
from assistant.store.database import placeholders, stamp
from assistant.text import name_term, one_line, printable, stems

_COLUMNS = {
    "entries": """owner, id, seq, kind, sign, day, currency, decimals, amount_minor, category, group_id,
        original_currency, original_minor, reverses, first_version, refund_of, origin, undoes_turn,
        turn_id, recorded_by, said_at, recorded_at""",
    "postings": "owner, entry_id, line, side, person_id, amount_minor",
    "entry_words": "owner, entry_id, description, search_key, command, note",
    "cancelled_debts": "owner, seq, debtor, creditor, currency, amount_minor",
}
_BATCH = 5_000


def post(change: Change, drafts: Iterable[EntryDraft]) -> list[Entry]:
    """Post in order, adding any people and groups that are new. One entry or a whole import: it is the same work."""
    writer = _Writer(change)
    entries = [writer.add(draft) for draft in drafts]
    writer.finish()
    return entries


def search_key(description: str, merchant: str = "") -> str:
    return f" {' '.join(filter(None, [*stems(description), name_term(merchant)]))} "


def _with_clean_words(draft: EntryDraft) -> EntryDraft:
    """Words that are too long are refused. Those copied from an older entry or a bill are cut, so that it can post."""
    description, category = printable(draft.description), one_line(draft.category or "") or None
    if draft.kind in ("expense", "payment") and not draft.origin:
        check_words(description, category)
    clean = description[:MAX_TURN_CHARS], category and category[:MAX_NAME_CHARS]
    return (
        draft
        if clean == (draft.description, draft.category)
        else replace(draft, description=clean[0], category=clean[1])
    )


class _Writer:
    def __init__(self, change: Change) -> None:
        self._change, self._roster = change, Roster(change)
        self._person_id = cache(lambda name: self._roster.ensure(change, name))
        self._group_id = cache(lambda name: ensure_group(change, name))
        self._webs: dict[str, Web] = {}
        self._rows: dict[str, list[Sequence[object]]] = {table: [] for table in _COLUMNS}
        self._signature = (change.turn_id, change.speaker.id, stamp(change.at), stamp(change.now))

    def add(self, draft: EntryDraft) -> Entry:
        check_day(draft.day)
        draft = _with_clean_words(draft)
        speaker = self._change.speaker
        paid, shares = self._by_id(draft.paid), self._by_id(draft.shares)
        if sum(paid.values()) != sum(shares.values()) or min([*paid.values(), *shares.values()], default=-1) < 0:
            raise BrokenInvariant(f"entry {draft.id} does not balance")
        owner = self._owner(draft, personal={*paid, *shares} == {speaker.person_id})
        seq = self._change.log(owner, f"entry.{draft.kind}", draft.id)
        self._write_entry(draft, owner, seq)
        sides = [("paid", draft.sign, paid), ("share", -draft.sign, shares)]
        lines = [(side, who, sign * part) for side, sign, parts in sides for who, part in parts.items()]
        self._rows["postings"] += [
            (owner, draft.id, line, side, speaker.id if owner == speaker.id else who, amount)
            for line, (side, who, amount) in enumerate(lines)
        ]
        if owner == speaker.ledger:
            self._move_debts(draft, seq, direct_debts(paid, shares, draft.sign))
        if len(self._rows["entries"]) >= _BATCH:
            self._flush()
        told = {name: value for name, value in vars(draft).items() if name in EntryDraft.__dataclass_fields__}
        told |= {"paid": self._by_name(paid), "shares": self._by_name(shares)}
        return Entry(
            **told, owner=owner, seq=seq, turn_id=self._change.turn_id, recorded_by=speaker.id, said_at=self._change.at
        )

    def finish(self) -> None:
        self._flush()
        for web in self._webs.values():
            web.save()

    def _by_id(self, parts: dict[str, int]) -> dict[str, int]:
        by_id: dict[str, int] = {}
        for name, part in parts.items():
            person_id = self._person_id(name)
            by_id[person_id] = by_id.get(person_id, 0) + part
        return by_id

    def _by_name(self, parts: dict[str, int]) -> dict[str, int]:
        return {self._roster.name_of(person_id): part for person_id, part in parts.items()}

    def _owner(self, draft: EntryDraft, *, personal: bool) -> str:
        """What concerns the speaker alone is theirs alone. A reversal goes where its entry is."""
        if draft.reverses:
            self._flush()
            found = "SELECT owner FROM entries WHERE owner IN (?, ?) AND id = ?"
            return str(self._change.tx.value(found, *self._change.speaker.owners, draft.reverses))
        return self._change.speaker.id if personal else self._change.speaker.ledger

    def _write_entry(self, draft: EntryDraft, owner: str, seq: int) -> None:
        self._rows["entries"].append(
            (
                *(owner, draft.id, seq, draft.kind, draft.sign, draft.day.isoformat()),
                *(draft.currency, DECIMALS[draft.currency], draft.amount_minor),
                *(draft.category, draft.group and self._group_id(draft.group), *(draft.original or (None, None))),
                *(draft.reverses, draft.first_version, draft.refund_of, draft.origin, draft.undoes_turn),
                *self._signature,
            )
        )
        if len(draft.note) > MAX_NOTE_CHARS:
            raise BadInput(f"A note is at most {MAX_NOTE_CHARS:,} characters long.")
        key = search_key(draft.description, draft.merchant)
        words = (draft.description, key, draft.command_json, printable(draft.note) or None)
        self._rows["entry_words"].append((owner, draft.id, *words))

    def _move_debts(self, draft: EntryDraft, seq: int, direct: dict[Pair, int]) -> None:
        if draft.currency not in self._webs:
            self._webs[draft.currency] = Web(self._change, draft.currency)
        reopened = self._cancelled_by(draft.reverses) if draft.reverses else Counter()
        cancelled = self._webs[draft.currency].add([*direct.items(), *reopened.items()], draft.day)
        cancelled.subtract(reopened)
        ledger = self._change.speaker.ledger
        self._rows["cancelled_debts"] += [(ledger, seq, *pair, draft.currency, n) for pair, n in cancelled.items() if n]

    def _cancelled_by(self, entry_id: str) -> Counter[Pair]:
        """Reversing an entry reopens the circles that it closed, so that undo puts each pair back as it was."""
        found: Counter[Pair] = Counter()
        for debtor, creditor, amount in self._change.tx.rows(
            """SELECT c.debtor, c.creditor, c.amount_minor FROM entries e
               JOIN cancelled_debts c ON c.owner = e.owner AND c.seq = e.seq WHERE e.owner = ? AND e.id = ?""",
            self._change.speaker.ledger,
            entry_id,
        ):
            found[self._roster.current_id(debtor), self._roster.current_id(creditor)] += amount
        return found

    def _flush(self) -> None:
        for table, rows in self._rows.items():
            if rows:
                self._change.tx.many(f"INSERT INTO {table} ({_COLUMNS[table]}) VALUES ({placeholders(rows[0])})", rows)
                rows.clear()
