"""Facts that let a word stand for people: "my roommates", "the hiking group"."""

import json
from dataclasses import replace
from datetime import date

from assistant.commands.codec import encode
from assistant.commands.household import NamePeople
from assistant.commands.membership import Members, with_people
from assistant.commands.money import ME
from assistant.english import lexicon
from assistant.ledger.people import Roster, checked_name
from assistant.memory import rows
from assistant.memory.labels import labels
from assistant.memory.semantic import Written, insert, reinforce
from assistant.store.change import Change
from assistant.text import fold, listed, stems

_OWNERS = ("my", "our", "the")


def name_people(change: Change, command: NamePeople, words: str, members: Members | None = None) -> Written:
    """`members` are the label's dated stays. Without them, those that it has are kept, as far as they still fit."""
    roster, label = Roster(change), checked_name(command.label)
    for person in (*command.people, *(stay.person for stay in members or ())):
        roster.know(change, person)
    named = [name for name in map(roster.usual_name, command.people) if name != ME]
    known = [each for each in labels(change) if stems(each.label) == stems(label)]
    had = [roster.usual_name(name) for each in known for name in each.people]
    people = list(
        dict.fromkeys({"set": named, "add": had + named, "remove": [n for n in had if n not in named]}[command.change])
    )
    if known and command.change != "set":
        label = known[-1].label
    if members is None:
        stays = (replace(stay, person=roster.usual_name(stay.person)) for each in known for stay in each.members)
        members = with_people(tuple(stays), people, change.today)
    text = _sentence(label, people, words) + _moves_ahead(members, change.today)
    detail = json.dumps({"label": label, "people": people} | ({"members": encode(members)} if members else {}))
    before = rows.by_ids(change, [each.fact_id for each in known])
    telling = rows.Telling(quote=words or text)
    for old in before:
        if old.detail == detail:
            return Written(reinforce(change, old, telling), "confirmed")
    draft = rows.MemoryDraft(kind="semantic", topic="label", text=text, detail=detail, pinned=True)
    new = insert(change, draft, telling)
    for old in before:
        rows.close(change, old, change.at, new.id)
    return Written(new, "replaced" if before else "added", tuple(before))


def restate_labels(change: Change) -> None:
    """After somebody is renamed, so that "my housemates are…" has their new name."""
    roster = Roster(change)
    for label in labels(change):
        if any(roster.usual_name(name) != name for name in label.people):
            name_people(change, NamePeople(label.label, label.people), rows.memory_with_id(change, label.fact_id).text)


def _sentence(label: str, people: list[str], words: str) -> str:
    said, named = fold(words), fold(label).split()
    owner = next((each for each in _OWNERS if f"{each} {fold(label)}" in said), "my")
    subject = label if named[0] in _OWNERS else f"{owner} {label}"
    plural = lexicon.is_plural(named[-1]) or named[-1].endswith("-laws")
    if not people:
        return f"{subject} {'are' if plural else 'is'} nobody now"
    if len(people) == 1 and plural:
        return f"{subject} are now just {people[0]}"
    return f"{subject} {'are' if plural else 'is'} {listed(people)}"


def _moves_ahead(members: Members, today: date) -> str:
    moves = (
        (day, f"{stay.person} {verb}")
        for stay in members
        for day, verb in ((stay.left, "leaves"), (stay.joined, "arrives"))
        if day and day > today and stay.person != ME
    )
    said = listed(f"{who} on {day:%B} {day.day}, {day.year}" for day, who in sorted(moves))
    return f", until {said}" if said else ""
