"""Model files from the Hugging Face hub, through its client's cache."""

import logging
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from assistant.errors import Unavailable

Progress = Callable[[int, int], None]  # Bytes done, bytes in all.

_PAUSES_S = (0, 0.5)  # Before each try at reaching the hub.


def fetch(repo: str, filename: str, progress: Progress | None = None) -> Path:
    """A cached file is returned without touching the network."""
    return cached(repo, filename) or _download(repo, filename, progress)


def cached(repo: str, filename: str) -> Path | None:
    # The client takes 400 ms to import, which every `quipu say` would pay, so its documented layout is read directly.
    told = os.environ.get
    home = told("HF_HOME") or Path(told("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    cache = told("HF_HUB_CACHE") or told("HUGGINGFACE_HUB_CACHE") or Path(home, "hub")
    folder = Path(cache).expanduser() / f"models--{repo.replace('/', '--')}"
    try:
        path = folder / "snapshots" / (folder / "refs" / "main").read_text(encoding="ascii").strip() / filename
        return path if path.is_file() else None
    except (OSError, ValueError):
        return None


def _download(repo: str, filename: str, progress: Progress | None) -> Path:
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)  # It would print each retry over the screen.
    try:
        offline = _unreachable(repo, filename)
        return Path(hf_hub_download(repo, filename, local_files_only=offline, tqdm_class=_reporter(progress)))
    except Exception as error:  # The client lets its HTTP library's errors through, which share no base with its own.
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"the hub answered {status}" if status else getattr(error, "strerror", None) or "no connection"
        raise Unavailable(
            f"Cannot download {Path(filename).name} of the model {repo} ({cause}). Check the connection and try again."
        ) from error


def _unreachable(repo: str, filename: str) -> bool:
    """With no network, the client goes on trying for 25 s. Any other trouble is left to its patience."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    for pause_s in _PAUSES_S:
        time.sleep(pause_s)
        try:
            get_hf_file_metadata(hf_hub_url(repo, filename))
        except Exception as error:
            # By name, since its HTTP library differs between versions.
            if type(error).__name__ in ("ConnectError", "ConnectTimeout"):
                continue
        return False
    return True


def _reporter(progress: Progress | None) -> Any:
    """A progress bar that draws nothing."""
    from tqdm import tqdm  # type: ignore[import-untyped]

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            self._done = int(options.get("initial") or 0)
            super().__init__(total=options.get("total"), disable=True)

        def update(self, n: float | None = 1) -> None:
            self._done += int(n or 0)
            if progress:
                progress(self._done, max(self._done, int(self.total or 0)))

    return Reporter
