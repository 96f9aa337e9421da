"""The context as it will be once some commands are carried out, for resolving the rest of the same turn."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.commands import Command
from assistant.commands.context import Context, KnownGroup, KnownPerson, KnownRule, Label, Membership
from assistant.commands.couples import Couple
from assistant.commands.household import AddPerson, LeaveGroup, Move, NamePeople, Nickname, Rename, Repeat, SetGroup
from assistant.commands.money import ME
from assistant.commands.rules import TeachRule
from assistant.language.circles import after
from assistant.language.resolve.days import day_of
from assistant.language.who import distinct, group_named, label_key


def knowing(context: Context, commands: Sequence[Command]) -> Context:
    for command in commands:
        if day := day_of(command, context.today):
            context = replace(context, day_just_said=day)
        match command:
            case NamePeople(label, people, change):
                old = [
                    name
                    for known in context.labels
                    if known.label == label and change != "set"
                    for name in known.people
                ]
                now = [name for name in old if name not in people] if change == "remove" else [*old, *people]
                others = (known for known in context.labels if label_key(known.label) != label_key(label))
                context = replace(context, labels=(*others, Label("", label, distinct(now))))
            case SetGroup(name, joining, leaving):
                group = group_named(name, context.groups) or KnownGroup(name, (Membership(ME),))
                members = (*(m for m in group.members if m.person not in leaving), *map(Membership, joining))
                group = replace(group, members=members, currency=command.currency or group.currency)
                is_current = command.switch or (context.current_group and context.current_group.name == group.name)
                groups = (*(g for g in context.groups if g.name != group.name), group)
                context = replace(context, groups=groups, current_group=group if is_current else context.current_group)
            case Move():
                context = after(command, context)
            case Repeat():
                context = replace(context, bills=(*context.bills, command))
            case LeaveGroup():
                context = replace(context, current_group=None)
            case AddPerson(person):
                context = replace(context, people=(*context.people, KnownPerson(person)))
            case Nickname(person, nickname) | Rename(person, nickname):
                context = replace(context, people=(*context.people, KnownPerson(person, (nickname,))))
            case Couple(people):
                context = replace(context, couples=(*context.couples, people))
            case TeachRule(rule):
                kept = (known for known in context.rules if known.rule.topic != rule.topic)
                context = replace(context, rules=(*kept, KnownRule("", rule)))
    return context
