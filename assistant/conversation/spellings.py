"""Which names are spelled by ear. A recogniser's spelling stands only until the user gives their own."""

import re

from assistant.commands.context import SPELLING, Context
from assistant.ledger.people import Roster
from assistant.store.change import Change, View
from assistant.text import fold


def spelled_by_ear(view: View, roster: Roster) -> tuple[str, ...]:
    heard = view.tx.column("SELECT person_id FROM heard_people WHERE owner = ?", view.speaker.id)
    return tuple(person.name for person in roster.others() if roster.find(person.name) in heard) if heard else ()


def note_spellings(change: Change, words: str, context: Context) -> None:
    """After a turn's commands. `context` is from before them."""
    if context.hearing is None:
        for name in context.spelled_by_ear:
            if re.search(rf"\b{re.escape(fold(name))}\b", fold(words)):
                settle_spelling(change, name)
    elif not (context.question and context.question.kind == SPELLING):
        roster = Roster(change)
        before = {roster.find(person.name) for person in context.people}
        for person_id in {roster.find(person.name) for person in roster.others()} - before:
            change.tx.run("INSERT INTO heard_people (owner, person_id) VALUES (?, ?)", change.speaker.id, person_id)


def settle_spelling(change: Change, name: str) -> None:
    person_id = Roster(change).find(name)
    change.tx.run("DELETE FROM heard_people WHERE owner = ? AND person_id = ?", change.speaker.id, person_id)
