"""Turning a search into SQL over `e` (entries) and `w` (entry_words)."""

from assistant.commands.reports import Search
from assistant.language.categories import family
from assistant.ledger.entries import STANDING
from assistant.ledger.groups import group_id
from assistant.ledger.people import Roster
from assistant.store.change import View
from assistant.store.database import marks
from assistant.text import stems


def conditions(view: View, search: Search, *, standing: bool = True) -> tuple[str, list[object]]:
    """A WHERE clause and its values. With `standing` off, reversals and what they reversed are let through."""
    tests: list[tuple[str, list[object]]] = [(STANDING if standing else "1 = 1", [])]
    if about := _about(search):
        tests.append(about)
    for test, value in (("e.day >= ?", search.start), ("e.day <= ?", search.end), ("e.currency = ?", search.currency)):
        if value:
            tests.append((test, [value]))
    if search.group:
        tests.append(("e.group_id = ?", [group_id(view, search.group)]))
    if search.person:
        ids = Roster(view).all_ids(search.person)
        part = (
            f"SELECT 1 FROM postings q WHERE q.owner = e.owner AND q.entry_id = e.id AND q.person_id IN ({marks(ids)})"
        )
        tests.append((f"EXISTS ({part})", list(ids)))
    return " AND ".join(test for test, _ in tests), [value for _, values in tests for value in values]


def _about(search: Search) -> tuple[str, list[object]] | None:
    either: list[str] = []
    values: list[object] = []
    if words := stems(search.subject):
        either.append(" AND ".join(["w.search_key LIKE ? ESCAPE '!'"] * len(words)))
        values += [f"% {word.replace('_', '!_')} %" for word in words]
    if search.category:
        categories = sorted(family(search.category) | {search.category})
        either.append(f"e.category IN ({marks(categories)})")
        values += categories
    return (f"({' OR '.join(either)})", values) if either else None
