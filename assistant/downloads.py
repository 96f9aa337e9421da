"""The one downloader. Every model comes from a pinned revision, and is checked against its digest before it is used."""

import hashlib
import json
import logging
import os
import shutil
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

from assistant.errors import Unavailable
from assistant.paths import bundled, model_cache

Progress = Callable[[int, int], None]  # Bytes done, bytes in all.

_PAUSES_S = (0, 0.5)  # Before each try at reaching the hub.
_DIGESTS = "digests.json"
_TIMEOUT_S = 30
_MAX_BYTES = 500 * 2**20  # From outside the hub.


class DownloadStopped(Unavailable):
    """Raised by a `Progress` that wants no more, as when the app closes."""

    def __init__(self) -> None:
        super().__init__("The download was stopped.")


def fetch(repo: str, filename: str, progress: Progress | None = None) -> Path:
    """A file of a model in `assets/downloads.toml`. One that is cached is returned without touching the network."""
    path, sha256 = cached(repo, filename), _pinned(repo, filename)[1]
    if path and sha256 and not _is_intact(path, sha256):
        _remove(path)
        try:
            return _from_hub(repo, filename, progress)
        except Unavailable as error:
            raise Unavailable(f"{path} was damaged and has been removed. {error}") from error
    return path or _from_hub(repo, filename, progress)


@contextmanager
def borrowed(repo: str, filename: str, progress: Progress | None = None) -> Iterator[Path]:
    """A file to convert, which is then removed. One that was already in the hub's cache may be another program's."""
    was_there = cached(repo, filename) is not None
    path = fetch(repo, filename, progress)
    yield path
    if not was_there:
        _remove(path)


def is_damaged(repo: str, filename: str) -> bool:
    """Whether it is cached, and is not the pinned file. It is read through, whatever was found before."""
    path, sha256 = cached(repo, filename), _pinned(repo, filename)[1]
    return bool(path and sha256 and not _is_intact(path, sha256, afresh=True))


def damaged_file(folder: Path, *, afresh: bool = False) -> str | None:
    """Of a folder that `building` made, the name of a file that is no longer as it was made."""
    try:
        digests = json.loads((folder / _DIGESTS).read_bytes())
    except FileNotFoundError:  # Made by 0.1, or not yet.
        return None
    except (OSError, ValueError):
        return _DIGESTS
    return next(
        (name for name, sha256 in digests.items() if not _is_intact(folder / name, sha256, afresh=afresh)), None
    )


def is_built(folder: Path) -> bool:
    """Whether the model is there and whole. A damaged one is removed, to be made again."""
    if damaged_file(folder):
        shutil.rmtree(folder, ignore_errors=True)
    return folder.is_dir()


def cached(repo: str, filename: str) -> Path | None:
    # The client takes 400 ms to import, which every `quipu say` would pay, so its documented layout is read directly.
    told = os.environ.get
    home = told("HF_HOME") or Path(told("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    root = told("HF_HUB_CACHE") or told("HUGGINGFACE_HUB_CACHE") or Path(home, "hub")
    snapshots = Path(root).expanduser() / f"models--{repo.replace('/', '--')}" / "snapshots"
    revision, sha256 = _pinned(repo, filename)
    if (path := snapshots / revision / filename).is_file():
        return path
    # The very same file may have been fetched under another revision.
    others = snapshots.glob(f"*/{filename}") if sha256 else ()
    return next((other for other in others if other.is_file() and _digest(other) == sha256), None)


def fetch_url(url: str, sha256: str, path: Path, progress: Progress | None = None) -> None:
    """For a model whose publisher keeps it outside the hub."""
    name = url.rpartition("/")[2]
    try:
        with path.open("wb") as file:
            download(url, file, _MAX_BYTES, progress)
    except OSError as error:
        raise _failed(name, error) from error
    _verify(path, sha256, name)


def download(url: str, file: BinaryIO, most_bytes: int, progress: Progress | None = None) -> None:
    """It stops short past `most_bytes`, so the caller checks what arrived."""
    import http.client
    import urllib.request

    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_S) as response:
            total = response.length or 0
            while (piece := response.read(2**18)) and max(total, file.tell()) <= most_bytes:
                file.write(piece)
                if progress:
                    progress(file.tell(), total)
    except (OSError, http.client.HTTPException) as error:
        raise _failed(url.rpartition("/")[2], getattr(error, "reason", error)) from error


@contextmanager
def building(folder: Path) -> Iterator[Path]:
    """Yields a path to make a model's folder at, and moves that to `folder` only if the block succeeds."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder.parent) as workshop:
            draft = Path(workshop) / folder.name
            try:
                yield draft
                digests = {f.relative_to(draft).as_posix(): _digest(f) for f in draft.rglob("*") if f.is_file()}
                (draft / _DIGESTS).write_text(json.dumps(digests), encoding="utf-8")
                draft.rename(folder)
            except (OSError, Unavailable):
                # Otherwise another process got there first, and may have removed the file that both had borrowed.
                if not folder.is_dir():
                    raise
    except OSError as error:
        raise Unavailable(f"Cannot save a model in {folder.parent}: {error.strerror or error}.") from error


def discard(folder: Path, reason: object) -> Unavailable:
    """Remove a cached model that will not load, so that the next try starts afresh."""
    shutil.rmtree(folder, ignore_errors=True)
    return Unavailable(f"The model in {folder} was damaged ({reason}) and has been removed. Try again.")


@cache
def _pins() -> dict[str, Any]:
    return tomllib.loads(bundled("assets", "downloads.toml").read_text(encoding="utf-8"))


def _pinned(repo: str, filename: str) -> tuple[str, str | None]:
    """The model's revision, and the file's digest if it is listed."""
    if repo not in _pins():
        raise LookupError(f"{repo} is not pinned in assets/downloads.toml")
    return _pins()[repo]["revision"], _pins()[repo].get("sha256", {}).get(filename)


def _from_hub(repo: str, filename: str, progress: Progress | None) -> Path:
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)  # It would print each retry over the screen.
    (revision, sha256), name = _pinned(repo, filename), f"{Path(filename).name} of the model {repo}"
    try:
        offline = _unreachable(repo, filename, revision)
        path = Path(
            hf_hub_download(repo, filename, revision=revision, local_files_only=offline, tqdm_class=_reporter(progress))
        )
    except DownloadStopped:
        raise
    except Exception as error:  # The client lets its HTTP library's errors through, which share no base with its own.
        refusal = error if hasattr(error, "response") else error.__cause__
        status = getattr(getattr(refusal, "response", None), "status_code", None)
        cause = f"the hub answered {status}" if status else getattr(error, "strerror", None) or "no connection"
        raise _failed(name, cause) from error
    if sha256:
        _verify(path, sha256, name)
    return path


def _verify(path: Path, sha256: str, name: str) -> None:
    if _digest(path) != sha256:
        _remove(path)
        raise _failed(name, "it arrived incomplete, damaged or changed")


def _remove(path: Path) -> None:
    for copy in {path.resolve(), path}:  # The hub's cache links to the content.
        with suppress(OSError):
            copy.unlink()


def _is_intact(path: Path, sha256: str, *, afresh: bool = False) -> bool:
    """Reading a model through would slow every start, so a file is read again only when it has been written to."""
    note = model_cache() / "verified" / sha256
    try:
        status = path.stat()
        seen = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        if not afresh and note.exists() and note.read_bytes() == seen.encode():
            return True
        intact = _digest(path) == sha256
    except OSError:
        return False
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_bytes(seen.encode() if intact else b"")
    return intact


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _failed(name: str, cause: object) -> Unavailable:
    return Unavailable(f"Cannot download {name} ({cause}). Check the connection and try again.")


def _unreachable(repo: str, filename: str, revision: str) -> bool:
    """With no network, the client goes on trying for 25 s. Any other trouble is left to its patience."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    for pause_s in _PAUSES_S:
        time.sleep(pause_s)
        try:
            get_hf_file_metadata(hf_hub_url(repo, filename, revision=revision))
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
