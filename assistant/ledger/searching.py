"""Turning a search into SQL over `e` (entries) and `w` (entry_words)."""

import re

from assistant.commands.reports import Search
from assistant.ledger.entries import NOT_REVERSED
from assistant.ledger.groups import find_group, group_id
from assistant.ledger.people import Roster
from assistant.store.change import View
from assistant.store.database import placeholders
from assistant.text import name_term, stems

Test = tuple[str, list[object]]  # A condition and its values.


def conditions(view: View, search: Search, *, in_force: bool = True) -> Test:
    """With `in_force` off, reversals and what they reversed are let through."""
    tests: list[Test] = [(NOT_REVERSED if in_force else "1 = 1", [])]
    if either := _about(search):
        tests.append(joined("OR", either))
    for test, value in (("e.day >= ?", search.start), ("e.day <= ?", search.end), ("e.currency = ?", search.currency)):
        if value:
            tests.append((test, [value]))
    if search.merchant:
        tests.append(_named(search.merchant))
    if search.group:
        tests.append(("e.group_id = ?", [group_id(view, search.group)]))
    if search.person:
        tests.append(involving(Roster(view).all_ids(search.person)))
    return joined("AND", [*tests, *(_apart_from(view, each) for each in search.apart_from)])


def joined(joiner: str, tests: list[Test]) -> Test:
    return f"({f' {joiner} '.join(test for test, _ in tests)})", [value for _, values in tests for value in values]


def like(column: str, part: str) -> Test:
    return f"{column} LIKE ? ESCAPE '!'", ["%" + re.sub("[%_!]", r"!\g<0>", part) + "%"]


def involving(person_ids: list[str], *, as_payer: bool = False) -> Test:
    theirs = f"q.owner = e.owner AND q.entry_id = e.id AND q.person_id IN ({placeholders(person_ids)})"
    side = " AND q.side = 'paid'" if as_payer else ""
    return f"EXISTS (SELECT 1 FROM postings q WHERE {theirs}{side})", list(person_ids)


def called(view: View, subject: str) -> Test:
    """The entries of a group, or else those about a thing."""
    from assistant.english.categories import category_named

    if group := find_group(view, subject):
        return "e.group_id = ?", [group]
    return joined("OR", _about(Search(subject, category_named(subject))) or [("1 = 0", [])])


def _apart_from(view: View, subject: str) -> Test:
    test, values = called(view, subject)
    return f"CASE WHEN {test} THEN 1 ELSE 0 END = 0", values  # NOT would drop those with no category too.


def _named(name: str) -> Test:
    """By the description's words, or by the merchant, which is one term."""
    words, whole = stems(name), like("w.search_key", f" {name_term(name)} ")
    if len(words) < 2:
        return whole
    return joined("OR", [joined("AND", [like("w.search_key", f" {word} ") for word in words]), whole])


def _about(search: Search) -> list[Test]:
    either: list[Test] = []
    if words := stems(search.subject):
        either.append(_named(search.subject))
    if search.category:
        from assistant.english.categories import costs_in_common, family  # Its tables are slow to load.

        categories = sorted(family(search.category))
        either.append((f"e.category IN ({placeholders(categories)})", list(categories)))
        common, others = costs_in_common(search.category)
        if common and words:  # The vet is a cost of the dog, unless the visit was the cat's.
            theirs, names = joined("OR", [like("w.search_key", f" {word} ") for word in stems(" ".join(others))])
            either.append((f"(e.category IN ({placeholders(common)}) AND NOT {theirs})", [*common, *names]))
    return either
