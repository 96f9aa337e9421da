"""Why: from an entry or an answer to the rules and facts used, the words that taught them, and what they replaced."""

from dataclasses import dataclass
from typing import Any

from assistant.errors import BadInput, NotFound
from assistant.ledger.entries import Entry, entry_by_id, full_entry_id
from assistant.memory import rows
from assistant.memory.history import history
from assistant.memory.records import Memory, Source
from assistant.store.change import View
from assistant.store.database import is_id


@dataclass(frozen=True)
class Reason:
    memory: Memory
    sources: tuple[Source, ...]  # Oldest first.
    earlier: tuple[Memory, ...]  # The versions before it, oldest first.

    def to_json(self) -> dict[str, Any]:
        return self.memory.to_json() | {
            "sources": [source.to_json() for source in self.sources],
            "earlier": [version.to_json() for version in self.earlier],
        }


def reason_for(view: View, memory: Memory) -> Reason:
    versions = history(view, memory.id)
    earlier = versions[: [version.id for version in versions].index(memory.id)]
    return Reason(memory, tuple(rows.sources_of(view, memory)), tuple(earlier))


def reasons_for_entry(view: View, entry: Entry) -> list[Reason]:
    """They are named in the entry itself, so they outlive its turn."""
    named = entry.as_said.shaped_by if entry.as_said else ()
    used = [each for each in used_by_turn(view, entry.turn_id) if each.kind != "episodic"]
    return [reason_for(view, memory) for memory in rows.by_ids(view, named) or used]


def used_by_turn(view: View, turn_id: str) -> list[Memory]:
    """The memories that one of the speaker's turns wrote, or that its reply rested on."""
    used = "SELECT memory_id FROM turn_memories WHERE owner = ? AND turn_id = ? AND used"
    return rows.by_ids(view, view.tx.column(used, view.speaker.id, turn_id))


def explain(view: View, some_id: str) -> tuple[Entry | None, list[Reason]]:
    """For the id of an entry, a memory or a turn. The start of an entry's or a memory's will do."""
    if is_id(some_id) and (used := used_by_turn(view, some_id)):
        return None, [reason_for(view, memory) for memory in used]
    try:
        return None, [reason_for(view, rows.memory_with_id(view, rows.full_id(view, some_id)))]
    except NotFound:
        pass
    try:
        entry = entry_by_id(view, full_entry_id(view, some_id))
    except (NotFound, BadInput):
        raise NotFound("No entry, memory or answer has that id.") from None
    return entry, reasons_for_entry(view, entry)
