"""Memory's judge: flan-t5-base's encoder with this project's adapter and heads, through ONNX Runtime."""

import logging
import sys
import threading
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assistant import downloads
from assistant.errors import Unavailable
from assistant.paths import bundled
from assistant.providers import large, tuned
from assistant.store.verdicts import Verdict

BASE = "google/flan-t5-base"
NO_QUESTION = "What has changed?"  # What it is asked when only the links between statements are wanted.
_TOKENIZER, _WEIGHTS = "tokenizer.json", "model.safetensors"
_END = 1
_MOST_PIECES = 72  # Of one statement.
_RETRY_S = 600

_log = logging.getLogger(__name__)
_loading = threading.Lock()


class TrainedJudge:
    """Loads on first use, once for the whole process. Safe to share between threads."""

    def __init__(self) -> None:
        # A script waits for the download, so that its answers do not depend on a race. The app does not.
        self.waits = True
        self.progress: downloads.Progress | None = None
        self._next_try = 0.0
        self._checked = False

    def weigh(self, question: str, statements: Sequence[str], *, download: bool) -> Verdict | None:
        if time.monotonic() < self._next_try:
            return None
        if not self._checked:  # A damaged model is removed here, to be fetched as a missing one is.
            downloads.is_built(_folder())
            self._checked = True
        if not downloaded():
            if not download:
                return None
            if not self.waits:
                self._next_try = time.monotonic() + _RETRY_S
                threading.Thread(target=self._load, name="judge", daemon=True).start()
                return None
            print("Downloading the model that answers from memory (1 GB, once).", file=sys.stderr)
        if not (model := self._load()):
            return None
        tokenizer, session = model
        pieces, parts = encode(tokenizer, question or NO_QUESTION, statements)
        members = np.equal.outer(np.arange(len(statements) + 1), parts).astype(np.float32)
        feed = {"pieces": np.array([pieces], dtype=np.int64), "members": members[None]}
        with large.in_memory(_model.cache_clear):
            answers, links = session.run(None, feed)
        return as_verdict(answers[0], links[0])

    def _load(self) -> tuple[Any, Any] | None:
        try:
            with _loading:
                if not downloaded():
                    install(self.progress)
                model = _model()
        except Exception as error:  # Memory can do without it, and in the background nobody else would hear of this.
            level = logging.WARNING if isinstance(error, Unavailable) else logging.ERROR
            _log.log(level, "memory's judge is unavailable", exc_info=True)
            self._next_try = time.monotonic() + _RETRY_S
            return None
        self._next_try = 0.0
        return model


def downloaded() -> bool:
    return _folder().is_dir() or bool(downloads.cached(BASE, _WEIGHTS))


def install(progress: downloads.Progress | None = None) -> None:
    if not downloads.is_built(_folder()):
        downloads.fetch(BASE, _TOKENIZER)
        with downloads.borrowed(BASE, _WEIGHTS, progress) as base:
            tuned.join(bundled("assets", "models", "judge"), base, _folder())


def encode(tokenizer: Any, question: str, statements: Sequence[str]) -> tuple[list[int], list[int]]:
    """The pieces, and the part that each belongs to: 0 for the question, then the statements from 1."""
    texts = [f"question: {_ended(question, '?')} context:", *(_ended(each, ".") for each in statements)]
    parts = [tokenizer.encode(text.replace("’", "'"), add_special_tokens=False).ids for text in texts]
    parts[1:] = [part[:_MOST_PIECES] for part in parts[1:]]
    return [*(piece for part in parts for piece in part), _END], [*(n for n, part in enumerate(parts) for _ in part), 0]


def as_verdict(answers: NDArray[np.float32], links: NDArray[np.float32]) -> Verdict:
    """From logits, in which place 0 is "none". Against a link, that counts as 0."""
    odds, linked = np.exp(answers - answers.max()), np.exp(np.minimum(links[1:, :, 1:], 30))
    changes = linked[:, :2] / (1 + linked[:, :2].sum(axis=(1, 2), keepdims=True))
    refers = linked[:, 2] / (1 + linked[:, 2].sum(axis=1, keepdims=True))
    return Verdict(answers=(odds / odds.sum())[1:], replaces=changes[:, 0], repeats=changes[:, 1], refers=refers)


def _ended(text: str, mark: str) -> str:
    return text if text.endswith(("?", ".", "!")) else text + mark


@cache
def _folder() -> Path:
    return tuned.joined(bundled("assets", "models", "judge"))


@cache
def _model() -> tuple[Any, Any]:
    from tokenizers import Tokenizer

    install()
    vocabulary = downloads.fetch(BASE, _TOKENIZER)
    try:
        tokenizer = Tokenizer.from_file(str(vocabulary))
    except Exception as error:  # It raises plain exceptions.
        raise downloads.discard(vocabulary.parents[2], error) from error
    return tokenizer, tuned.open_session(_folder(), threads=2, mapped=True)
