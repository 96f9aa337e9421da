"""Recall for a turn."""

from collections.abc import Mapping

from assistant.memory import rows
from assistant.memory.records import Recalled
from assistant.store import search
from assistant.store.change import Vector, View


def recall(view: View, words: str, vector: Vector, embedder_name: str) -> list[Recalled]:
    found = []
    for shelf in search.shelves(view.tx, view.speaker.owners):
        near = search.nearest(view.tx, shelf, search.Probe(vector, embedder_name), 10)
        test, value = search.at_places(view.tx, near)
        sql = f"SELECT {rows.COLUMNS} FROM memories WHERE owner = ? AND kind = ? AND state = 'current' AND {test}"
        for m in rows.as_memories(view, view.tx.rows(sql, shelf.owner, shelf.kind, value)):
            found.append(Recalled(m.id, m.kind, m.text, near[m.place], m.ref, m.entry_id))
    return sorted((each for each in found if each.score > 0.25), key=lambda each: -each.score)[:6]


def recalled_by_id(view: View, scores: Mapping[str, float]) -> list[Recalled]:
    """Best first. Those that have been erased are left out."""
    found = [Recalled(m.id, m.kind, m.text, scores[m.id], m.ref, m.entry_id) for m in rows.by_ids(view, scores)]
    return sorted(found, key=lambda each: -each.score)
