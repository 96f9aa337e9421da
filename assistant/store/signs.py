"""SQLite's shortlist for a large shelf: one bit for each dimension of each vector, packed a page at a time.

sqlite-vec has bit vectors of its own, but picking the best k of n takes it k × n steps: ten times as long as this.
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from assistant.store.change import DIMENSIONS, Vector
from assistant.store.database import Connection

_BYTES = DIMENSIONS // 8
_PLACES = 60  # In a block, which then fits one page. A place with no vector is all zeros.
_SHELF = "owner = ? AND kind = ? AND embedder = ?"


def set_signs(tx: Connection, rows: Iterable[tuple[str, str, int, Vector]], embedder: str) -> None:
    """Each row is an owner, a kind, a place and a vector."""
    blocks: dict[tuple[str, str, str, int], dict[int, bytes]] = defaultdict(dict)
    for owner, kind, place, vector in rows:
        blocks[owner, kind, embedder, place // _PLACES][place] = np.packbits(vector > 0).tobytes()
    for key, signs in blocks.items():
        _patch(tx, key, signs)


def clear_signs(tx: Connection, spots: Iterable[tuple[str, str, int]]) -> None:
    """Comes before their vectors are deleted or replaced."""
    for owner, kind, place in spots:
        made_by = "SELECT embedder FROM memory_vectors WHERE owner = ? AND kind = ? AND place = ?"
        _patch(tx, (owner, kind, tx.value(made_by, owner, kind, place), place // _PLACES), {place: bytes(_BYTES)})


def shortlist(tx: Connection, owner: str, kind: str, vector: Vector, embedder: str, limit: int) -> list[int]:
    """The places whose signs differ least from the vector's."""
    blocks = tx.rows(f"SELECT block, signs FROM memory_signs WHERE {_SHELF}", owner, kind, embedder)
    if not blocks:
        return []
    signs = np.frombuffer(b"".join(signs for _, signs in blocks), dtype=np.uint64).reshape(-1, _BYTES // 8)
    differing = np.bitwise_count(signs ^ np.packbits(vector > 0).view(np.uint64))
    distances = np.einsum("ij->i", differing, dtype=np.uint16)
    distances[signs[:, 0] == 0] = DIMENSIONS
    best = np.argpartition(distances, limit)[:limit] if limit < len(distances) else np.arange(len(distances))
    return [blocks[index // _PLACES][0] * _PLACES + index % _PLACES for index in best.tolist()]


def _patch(tx: Connection, key: tuple[str, str, str, int], signs: dict[int, bytes]) -> None:
    block = bytearray(
        tx.value(f"SELECT signs FROM memory_signs WHERE {_SHELF} AND block = ?", *key) or _PLACES * _BYTES
    )
    for place, packed in signs.items():
        start = place % _PLACES * _BYTES
        block[start : start + _BYTES] = packed
    if not any(block):
        tx.run(f"DELETE FROM memory_signs WHERE {_SHELF} AND block = ?", *key)
        return
    tx.run(
        """INSERT INTO memory_signs (owner, kind, embedder, block, signs) VALUES (?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET signs = excluded.signs""",
        *(*key, bytes(block)),
    )
