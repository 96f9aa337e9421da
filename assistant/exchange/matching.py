"""Holding a file against the ledger: what is new, what was corrected since, and what is here already.

An imported entry keeps the id of its row, and its origin is `import:<row id>:<attempt>:<series>`. A series is the
successive exports of one group: each inherits it from the rows that it shares with those before.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from assistant.exchange.history import History, Row
from assistant.ledger.entries import STANDING
from assistant.store.change import View
from assistant.store.database import marks, new_id

_ORIGIN = "import"
_PAGE = 500


class Version(NamedTuple):
    """An entry of the ledger that a row of the file may be about."""

    id: str
    line: str
    origin: str | None
    day: str
    currency: str
    amount_minor: int
    stands: bool
    withdrawn: bool  # Its whole import was undone, so it may come in again.

    @property
    def row_id(self) -> str:
        return self.origin.split(":")[1] if self.series and self.origin else self.id

    @property
    def series(self) -> str | None:
        return self.origin.split(":")[3] if self.origin and self.origin.startswith(f"{_ORIGIN}:") else None


@dataclass
class Match:
    series: str | None
    new: list[Row] = field(default_factory=list)
    known: list[Version] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # Ids of entries that the file corrects or takes back.
    differing: list[int] = field(default_factory=list)  # Numbers of rows whose entry is here with other figures.
    other_currency: str | None = None  # What those entries are in, if it is not their rows' currency.
    attempts: Counter[str] = field(default_factory=Counter)  # How often each row's import has been undone.


def match(view: View, history: History) -> Match:
    versions = _versions(view, [*(row.draft.line for row in history.rows), *history.undone])
    kept = [version for version in versions if not version.withdrawn]
    by_row = {version.row_id: version for version in kept} | {version.id: version for version in kept}
    by_line: dict[str, list[Version]] = defaultdict(list)
    for version in kept:
        by_line[version.line].append(version)
    found = Match(next((version.series for version in kept if version.series), None))
    found.attempts.update(version.row_id for version in versions if version.withdrawn)
    for row in history.rows:
        draft, earlier = row.draft, by_line.get(row.draft.line, ())
        if known := by_row.get(draft.id):
            found.known.append(known)
            if (known.day, known.currency, known.amount_minor) != (str(draft.day), draft.currency, draft.amount_minor):
                found.differing.append(row.number)
                found.other_currency = known.currency if known.currency != draft.currency else found.other_currency
        elif any(version.row_id not in row.replaces for version in earlier):
            found.known.append(earlier[-1])
            found.differing.append(row.number)
        else:
            found.new.append(row)
            found.outdated += [version.id for version in earlier if version.stands]
    found.outdated += [by_row[each].id for each in history.undone if each in by_row and by_row[each].stands]
    found.outdated = list(dict.fromkeys(found.outdated))
    return found


def links(found: Match, row: Row, series: str) -> dict[str, Any]:
    """The fields that tie a new entry to its row. If an undone import used up the row's id, it takes a fresh one."""
    draft, attempt = row.draft, found.attempts[row.draft.id]
    origin = {"origin": f"{_ORIGIN}:{draft.id}:{attempt}:{series}"}
    return origin | {"id": new_id(), "first_version": draft.line} if attempt else origin


def no_longer_there(view: View, found: Match) -> list[str]:
    """The ids of entries that an earlier export in the series had, and this one has not."""
    if not found.series:
        return []
    present = {version.id for version in found.known}
    of_series = f"SELECT e.id FROM entries e WHERE e.owner IN (?, ?) AND e.origin LIKE ? AND {STANDING} ORDER BY e.seq"
    ids = view.tx.column(of_series, *view.speaker.owners, f"{_ORIGIN}:%:{found.series}")
    return [each for each in ids if each not in present]


def lookalikes(view: View, found: Match, leaving: list[str]) -> list[int]:
    """The numbers of new rows with the day and amount of an entry that came some other way."""
    if not found.new:
        return []
    days, explained = [row.draft.day for row in found.new], {*leaving, *(version.id for version in found.known)}
    rows = view.tx.rows(
        f"""SELECT e.id, e.day, e.currency, e.amount_minor FROM entries e
            WHERE e.owner IN (?, ?) AND e.day BETWEEN ? AND ? AND {STANDING}""",
        *(*view.speaker.owners, min(days), max(days)),
    )
    here = {row[1:] for row in rows if row[0] not in explained}
    return [n for n, draft, _ in found.new if here and (str(draft.day), draft.currency, draft.amount_minor) in here]


def _versions(view: View, lines: list[str]) -> list[Version]:
    found: dict[str, Version] = {}
    for column in ("id", "first_version"):
        for start in range(0, len(lines), _PAGE):
            page = lines[start : start + _PAGE]
            for row in view.tx.rows(
                f"""SELECT e.id, COALESCE(e.first_version, e.id), e.origin, e.day, e.currency, e.amount_minor,
                           r.id IS NULL, e.origin LIKE '{_ORIGIN}:%' AND r.undoes_turn = e.turn_id
                    FROM entries e LEFT JOIN entries r ON r.owner = e.owner AND r.reverses = e.id
                    WHERE e.owner IN (?, ?) AND e.{column} IN ({marks(page)})""",
                *(*view.speaker.owners, *page),
            ):
                found[row[0]] = Version(*row)
    return list(found.values())
