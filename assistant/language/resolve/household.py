"""Frames about people and groups: who the roommates are, which trip it is, what somebody is called."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

from assistant.commands.frame import Frame, Slot
from assistant.commands.household import AddPerson, LeaveGroup, Merge, NamePeople, Nickname, Rename, SetGroup
from assistant.commands.memory import Remember
from assistant.commands.money import ME
from assistant.english.lexicon import is_ordinary, wordlist
from assistant.language.resolve.amounts import currency_of
from assistant.language.resolve.people import (
    is_spelled_out,
    label_as_said,
    mentioned,
    name_as_said,
    names_in,
    others_in,
    people_in,
)
from assistant.language.resolve.scope import Commands, Refusal, Scope, missing
from assistant.language.who import distinct, group_named, is_plural_label, known_names, label_key, labels_for
from assistant.text import fold


def who(frame: Frame, scope: Scope) -> Commands:
    """ "My roommates are Sam and Priya", "Lena is my sister"."""
    worded = (slot for slot in frame.slots if slot.role != "label" or fold(slot.text) not in wordlist("grammar"))
    frame = replace(frame, slots=tuple(worded))
    if len(labels := [slot for slot in frame.all("label") if not _is_the_home(slot.text)]) > 1:
        return tuple(command for part in _by_label(frame, labels) for command in _labelled(part, scope))
    return _labelled(frame, scope)


def _labelled(frame: Frame, scope: Scope) -> Commands:
    context, found = scope.context, people_in(frame, scope, "person")
    people = distinct(name for each in found for name in each.names if name != ME)
    slots = frame.all("label", "group")
    said = [slot.text for slot in slots]
    if len(slots) == 2 and frame.after(slots[0]).startswith(f" {said[1]}"):
        said = [" ".join(said)]
    elif frame.first("group"):  # "I'm travelling with Sam, call us the Nomads".
        said = [
            slot.text
            for slot in slots
            if slot.role == "group" or not slot.text.endswith(" with") or _is_the_home(slot.text)
        ]
    if not people or any(each.kind == "unknown" for each in found):
        return (Remember(scope.words),)
    if not said:
        return tuple(map(AddPerson, people))
    at_home = [text for text in said if _is_the_home(text)]
    label = next((label_as_said(text) for text in said if text not in at_home), "roommates")
    if label.endswith(" with"):  # "I work with Jo" gives nothing to call her by.
        return (*map(AddPerson, people), Remember(scope.words))
    if group_named(label, context.groups) or label.split()[-1].lower() in wordlist("trips"):
        return (SetGroup(_group_name(label, scope), people),)
    same = next(
        (known for known in labels_for(label, context.labels) if label_key(known.label) == label_key(label)), None
    )
    one_of_many = len(found) == 1 and not is_plural_label(label) and label not in wordlist("only_one", "names")
    adds = same and (frame.says(*wordlist("adding"), "another") or (one_of_many and not frame.says("now", "only")))
    if same and (adds or is_plural_label(label) == is_plural_label(same.label) or at_home):
        label = same.label
    return (NamePeople(label, people, "add" if adds else "set"),)


def nickname(frame: Frame, scope: Scope) -> Commands:
    known, said = known_names(scope.context), [name_as_said(slot.text) for slot in frame.all("person", "name")]
    if len(said) != 2:
        raise Refusal("I didn't follow who goes by what. Try: Sam's nickname is Sammy.")
    first = [*names_in(frame, scope, "person"), said[0]][0]
    person, other = (first, name_as_said(frame.text("name"))) if frame.first("name") else said
    if fold(other) in known and fold(person) not in known and person != ME:
        person, other = other, person
    if fold(other) in known and known[fold(other)] != known.get(fold(person), person):
        return _merged(*((person, other) if frame.act == "merge" else (other, person)), scope)
    return (Nickname(known.get(fold(person), person), other),)


def rename(frame: Frame, scope: Scope) -> Commands:
    if not frame.first("name"):
        raise missing("name", "What is the new name?")
    name, people = name_as_said(frame.text("name")), names_in(frame, scope, "person")
    if not people and is_spelled_out(frame.text("name")) and not frame.says("me", "my", "am", "im"):
        just_heard = mentioned(" ".join(turn.words for turn in scope.context.turns[:1]), scope.context)
        if not (people := tuple(get_close_matches(name, just_heard, n=1, cutoff=0.3))):
            raise Refusal("Whose name is that? Try: Jon is spelled J-O-H-N.")
    return (Rename(next(iter(people), ME), name),)


def trip(frame: Frame, scope: Scope) -> Commands:
    context, slot = scope.context, frame.first("into", "currency")
    currency, words = currency_of(slot, scope) if slot else None, label_as_said(frame.text("group"))
    people = others_in(frame, scope, "person", "sharer", "joins")
    unnamed = not words or (words.lower() in (*wordlist("trips"), "group") and not group_named(words, context.groups))
    if unnamed and context.current_group and not frame.says("new", "start", "another"):
        return (SetGroup(context.current_group.name, people, currency=currency),)
    if not words:
        raise missing("group", "What is the trip called?")
    labelled = [] if group_named(words, context.groups) else labels_for(words, context.labels)
    people = distinct((*people, *(labelled[0].people if labelled else ())))
    return (SetGroup(_group_name(words, scope), people, currency=currency, switch=True),)


def leave_trip(frame: Frame, scope: Scope) -> Commands:
    words = label_as_said(frame.text("group"))
    group = group_named(words, scope.context.groups) if words else None
    if not group and not scope.context.current_group:
        raise Refusal(f"You are on no trip{f' called {words}' if words else ''}, so nothing changed.")
    return (LeaveGroup(group.name if group else None, close=frame.act == "close"),)


def _is_the_home(label: str) -> bool:
    return not wordlist("living_with").isdisjoint(fold(label).split())


def _by_label(frame: Frame, labels: Sequence[Slot]) -> Iterator[Frame]:
    """Each label with the people who follow it, or who come before it if that is how the sentence starts."""
    people = frame.all("person")
    before = [slot for slot in people if slot.start < labels[0].start]
    after = [slot for slot in people if slot.start > labels[-1].start]
    if before and after and len(before) + len(after) == len(people):  # "Derek is my ex. Our kids are Mo and Jo."
        yield from (replace(frame, slots=slots) for slots in ((labels[0], *before), (labels[-1], *after)))
        return
    label_first = bool(people) and labels[0].start < people[0].start
    starts = [-1, *(label.start for label in labels), math.inf]
    own: tuple[Slot, ...] = ()
    for place, label in enumerate(labels, 1):
        first, end = (label.start, starts[place + 1]) if label_first else (starts[place - 1], label.start)
        # A label with nobody of its own is another word for the last: "my wife's sister, my cuñada".
        if own := tuple(slot for slot in people if first < slot.start < end) or own:
            yield replace(frame, slots=(label, *own))


def _merged(person: str, into: str, scope: Scope) -> Commands:
    known = known_names(scope.context)
    person, into = known.get(fold(person), person), known.get(fold(into), into)
    scope.confirm("merge", f"Shall I make {person} and {into} one person? That cannot be undone.")
    return (Merge(person, into),)


def _group_name(words: str, scope: Scope) -> str:
    words = re.sub(r"^(?:trip|holiday|vacation) (?:to|in|through|around) (.+)", r"\1 trip", words)
    known = group_named(words, scope.context.groups)
    name = " ".join(word.title() if word.islower() and not is_ordinary(word) else word for word in words.split())
    return known.name if known else name
