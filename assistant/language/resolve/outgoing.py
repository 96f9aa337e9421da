"""Asking for something to send to other people."""

from dataclasses import replace
from typing import Literal

from assistant.commands.dialogue import Say
from assistant.commands.frame import Frame
from assistant.commands.reports import WriteUp
from assistant.language.resolve.people import label_as_said, others_in, people_in
from assistant.language.resolve.scope import Commands, Refusal, Scope
from assistant.language.resolve.searches import search_of


def share(frame: Frame, scope: Scope) -> Commands:
    search, found = (
        search_of(frame.without("date"), scope),
        people_in(frame, scope, "person", "sharer", "owes", "payer"),
    )
    named = replace(frame, slots=tuple(replace(each.slot, role="person") for each in found if not each.group))
    people = others_in(named, scope, "person")
    if (slot := frame.first("group")) and not search.group and not people:
        # "The flat" may be a label for some people, and not a group.
        people = others_in(replace(frame, slots=(replace(slot, role="person"),)), scope, "person")
        if not set(people) <= {person.name for person in scope.context.people}:
            raise Refusal(f"There is no group or trip called {label_as_said(slot.text)}.")
    current = scope.context.current_group
    group = None if people else search.group or (current.name if current else None)
    summary = WriteUp(people, group, _form(frame))
    if frame.first("date") or (people and search.group) or (search.subject and frame.first("thing")):
        return (summary, Say("It counts everything that is owed today."))
    return (summary,)


def _form(frame: Frame) -> Literal["text", "file", "s3"]:
    if frame.says("s3", "bucket", "link", "upload", "online") and not frame.says("payment", "pay", "paypal", "venmo"):
        return "s3"
    return "file" if frame.says("page", "webpage", "html", "file", "print", "printable") else "text"
