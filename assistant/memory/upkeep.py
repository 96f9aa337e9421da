"""What keeps memory in order without a scheduler: heat, archiving, and the expiry of turns."""

from collections.abc import Collection

from assistant.memory import rows
from assistant.store.change import Change
from assistant.store.database import marks


def after_turn(change: Change, recalled_ids: Collection[str]) -> None:
    if recalled_ids:
        change.tx.run(
            f"UPDATE memories SET uses = uses + 1, used_day = ? WHERE owner IN (?, ?) AND id IN ({marks(recalled_ids)})",
            *(rows.day_number(change.now), *change.speaker.owners, *recalled_ids),
        )


def restore(change: Change, memory_id: str) -> None:
    """Bring an archived memory back into recall."""
    memory = rows.memory_with_id(change, memory_id)
    warmed = "UPDATE memories SET archived = ?, uses = uses + 1, used_day = ? WHERE owner = ? AND id = ?"
    change.tx.run(warmed, False, rows.day_number(change.now), memory.owner, memory.id)
    change.log(memory.owner, "memory.restored", memory.id)
