"""Reads the words that stand for people, such as "my roommates". `naming` writes them."""

import json

from assistant.commands.codec import decode
from assistant.commands.context import Label
from assistant.commands.membership import present
from assistant.commands.money import ME
from assistant.memory import rows
from assistant.store.change import View


def labels(view: View) -> tuple[Label, ...]:
    """The words that stand for people. Another member's "my sister" is not the speaker's, and is left out."""
    found = []
    for memory in rows.select(view, "topic = 'label' AND state = 'current'"):
        detail = json.loads(memory.detail or "{}")
        if memory.told_by == ME:
            found.append(Label(memory.id, detail["label"], tuple(detail["people"]), decode(detail.get("members", []))))
    return tuple(found)


def outdated_labels(view: View) -> list[Label]:
    """The labels whose people, as their facts have them, are no longer today's."""
    dated = (label for label in labels(view) if label.members)
    return [label for label in dated if {*label.people} != {*present(label.members, view.today)} - {ME}]
