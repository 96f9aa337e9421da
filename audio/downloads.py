"""What every speech model's download shares: its progress, and arriving whole or not at all."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from assistant.errors import Unavailable
from assistant.providers import hub

OnProgress = Callable[[str, int, int], None]  # What is being fetched, bytes done, bytes in all.


def from_hub(repo: str, filename: str, label: str, on_progress: OnProgress | None) -> Path:
    return hub.fetch(repo, filename, partial(on_progress, label) if on_progress else None)


@contextmanager
def building(folder: Path) -> Iterator[Path]:
    """Yields a path to make a folder at, and moves that to `folder` only if the block succeeds."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder.parent) as workshop:
            draft = Path(workshop) / folder.name
            yield draft
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():  # Otherwise another process got there first.
                    raise
    except OSError as error:
        raise Unavailable(f"Cannot save a speech model in {folder.parent}: {error.strerror or error}.") from error


def discard(folder: Path, reason: object) -> Unavailable:
    """Remove a cached model that will not load, so that the next try starts afresh."""
    shutil.rmtree(folder, ignore_errors=True)
    return Unavailable(f"The speech model in {folder} was damaged ({reason}) and has been removed. Try again.")
