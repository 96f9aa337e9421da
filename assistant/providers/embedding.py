"""What turns words into vectors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from assistant.settings import Settings


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Stored beside each vector. Vectors under different names are never compared."""

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of 512 for each text, of unit length. Raises Unavailable."""


def choose_embedder(settings: Settings) -> Embedder:
    if settings.embedder == "local":
        from assistant.providers.minilm import MiniLM

        return MiniLM()
    from assistant.providers.cloud import cloud_embedder

    return cloud_embedder(settings)
