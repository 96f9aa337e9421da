"""Disagreements between sources. Both facts stand until the user says which is right."""

from datetime import datetime

from assistant.errors import NotFound
from assistant.memory import rows
from assistant.memory.records import Conflict, Memory
from assistant.store.change import Change, View
from assistant.store.database import new_id


def record_conflict(change: Change, older: Memory, newer: Memory, *, settled: bool = False) -> None:
    owner, conflict_id = rows.owner_of(change, older.shared and newer.shared), new_id()
    change.tx.run(
        """INSERT INTO memory_conflicts (owner, id, older_id, newer_id, opened_at, resolved_at)
           VALUES (?, ?, ?, ?, ?, ?)""",
        owner,
        conflict_id,
        older.id,
        newer.id,
        change.at,
        change.at if settled else None,
    )
    change.log(owner, "conflict.opened", conflict_id)


def open_conflicts(view: View) -> list[Conflict]:
    """Oldest first. One lapses by itself when either fact is replaced."""
    return _conflicts(view, "resolved_at IS NULL")


def overruled(view: View) -> set[str]:
    """The ids of the household's facts that the speaker has, for themselves, chosen a private one over."""
    settled = _conflicts(view, "resolved_at IS NOT NULL")
    return {side.id for conflict in settled for side in (conflict.older, conflict.newer) if side.shared}


def was_ruled_out(view: View, memory: Memory) -> bool:
    """The user chose the fact that replaced it over this one, so there is no doubt left to voice."""
    settled = """SELECT 1 FROM memory_conflicts WHERE owner IN (?, ?) AND resolved_at IS NOT NULL
                 AND older_id IN (?, ?) AND newer_id IN (?, ?)"""
    sides = memory.id, memory.replaced_by
    return bool(memory.replaced_by and view.tx.value(settled, *view.speaker.owners, *sides, *sides))


def resolve(change: Change, keep_id: str) -> list[Memory]:
    """Settle every conflict that this fact is in, in its favour. Returns the facts that lost, which become history."""
    kept, losers = rows.memory_with_id(change, keep_id), []
    for conflict in open_conflicts(change):
        if keep_id not in (conflict.older.id, conflict.newer.id):
            continue
        loser = conflict.newer if conflict.older.id == keep_id else conflict.older
        owner = rows.owner_of(change, kept.shared and loser.shared)
        change.tx.run(
            "UPDATE memory_conflicts SET resolved_at = ? WHERE owner = ? AND id = ?", change.at, owner, conflict.id
        )
        change.log(owner, "conflict.resolved", conflict.id)
        # A private fact cannot end the household's: the others would be left with nothing that they can see.
        if kept.shared or not loser.shared:
            rows.close(change, loser, kept.valid_from, kept.id)
        losers.append(loser)
    if not losers:
        raise NotFound("That memory is not in any open conflict.")
    certain = "UPDATE memories SET confidence = 1, archived = ? WHERE owner = ? AND id = ?"
    change.tx.run(certain, False, kept.owner, kept.id)
    return losers


def _conflicts(view: View, test: str) -> list[Conflict]:
    found = view.tx.rows(
        f"""SELECT id, older_id, newer_id, opened_at FROM memory_conflicts
            WHERE owner IN (?, ?) AND {test} ORDER BY opened_at""",
        *view.speaker.owners,
    )
    sides = rows.by_ids(view, {memory_id for row in found for memory_id in row[1:3]})
    in_force = {memory.id: memory for memory in sides if memory.state == "current"}
    return [
        Conflict(conflict_id, in_force[older], in_force[newer], datetime.fromisoformat(opened_at))
        for conflict_id, older, newer, opened_at in found
        if older in in_force and newer in in_force
    ]
