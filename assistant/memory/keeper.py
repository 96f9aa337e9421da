"""What the jobs that take many transactions need of the assistant."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol, TypeVar

from assistant.providers.embedding import Embedder
from assistant.store.change import Change, Vectors, View

T = TypeVar("T")


class Keeper(Protocol):
    @property
    def embedder(self) -> Embedder: ...

    def view(self, user: str | None = None) -> AbstractContextManager[View]: ...

    def change(
        self,
        work: Callable[[Change], T],
        *,
        user: str | None = None,
        source: str = "user",
        vectors: Vectors | None = None,
    ) -> T: ...
