"""Fetches and opens Whisper's models."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

from assistant.downloads import borrowed, building, cached, discard, is_built
from assistant.errors import Unavailable
from assistant.paths import model_cache
from assistant.providers import large
from audio.downloads import OnProgress, from_hub, labelled

TOKENIZER = "tokenizer.json"
LARGE = "small"  # The size that gives a second hearing.
_FILES = ("config.json", "generation_config.json", TOKENIZER)
_WEIGHTS = "model.safetensors"


def whisper_folder(size: str) -> Path:
    """The English model's, unless only the multilingual one is there."""
    english, multilingual = _folder(f"{size}.en"), _folder(size)
    return multilingual if multilingual.is_dir() and not english.is_dir() else english


def fetch_whisper(size: str, on_progress: OnProgress | None = None) -> Path:
    """The English model. Failing that, the multilingual one, which 0.1 left in the cache."""
    try:
        return _fetch(f"{size}.en", on_progress)
    except Unavailable:
        on_offer = cached(f"openai/whisper-{size}.en", _FILES[0])
        if on_offer and not is_built(_folder(size)):  # It only broke off, which is no reason to download another.
            raise
        return _fetch(size, on_progress)


def load_whisper(folder: Path) -> Any:
    import ctranslate2

    try:
        return ctranslate2.models.Whisper(str(folder), intra_threads=min(4, os.cpu_count() or 1))
    except (RuntimeError, ValueError) as error:
        raise discard(folder, error) from error


class TakingTurns:
    """A loaded model that gives up its memory while another large one runs."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self.encode, self.generate, self.align = (partial(self._run, name) for name in ("encode", "generate", "align"))

    def _run(self, method: str, *args: Any, **options: Any) -> Any:
        with large.in_memory(self._unload):
            self._model.load_model()
            return getattr(self._model, method)(*args, **options)

    def _unload(self) -> None:
        # A result comes a moment before its worker is free, and until then CTranslate2 ignores the request.
        while self._model.num_active_batches:
            time.sleep(0.001)
        self._model.unload_model()


def _folder(name: str) -> Path:
    return model_cache() / f"whisper-{name}-int8"


def _fetch(name: str, on_progress: OnProgress | None) -> Path:
    folder, repo, label = _folder(name), f"openai/whisper-{name}", f"Whisper {name}"
    if not is_built(folder):
        files = [from_hub(repo, each, label, on_progress) for each in _FILES]
        with borrowed(repo, _WEIGHTS, labelled(label, on_progress)) as weights, building(folder) as draft:
            draft.mkdir()
            _convert(draft, *files, weights)
    return folder


def _convert(*paths: Path) -> None:
    """In a process of its own, since for a moment it holds all the weights at full size."""
    program = Path(__file__).with_name("whisper_conversion.py")
    done = subprocess.run(
        [sys.executable, "-P", program, *paths], stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it was stopped"
        raise Unavailable(f"Cannot convert Whisper ({cause}). Check the free memory and disk space, and try again.")
