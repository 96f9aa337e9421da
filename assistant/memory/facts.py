"""Semantic memory."""

import json

from assistant.commands.context import Label
from assistant.memory import rows
from assistant.store.change import View


def labels(view: View) -> tuple[Label, ...]:
    found = rows.select(view, "topic = 'label' AND state = 'current'")
    return tuple(Label(m.id, (d := json.loads(m.detail or "{}"))["label"], tuple(d["people"])) for m in found)
