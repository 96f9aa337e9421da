"""Whether a voice sounds as if more is coming, by Pipecat's Smart Turn."""

import logging
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from assistant.downloads import DownloadStopped, cached
from assistant.errors import Unavailable
from assistant.paths import model_cache
from assistant.providers.tuned import session_of
from audio.downloads import OnProgress, from_hub
from audio.hearing.recognisers.spectrogram import log_mel
from audio.samples import RATE, Samples

SECONDS_HEARD, PAUSE_HEARD_SECONDS = 8, 0.16
# Its makers draw the line at a half, which would hold up more finished turns.
_UNFINISHED = 0.2
_REPO, _FILE = "pipecat-ai/smart-turn-v3", "smart-turn-v3.2-cpu.onnx"
_WEEK_SECONDS = 7 * 24 * 3600

_log = logging.getLogger(__name__)


class Intonation:
    def __init__(self, model: Path) -> None:
        self._session = session_of(model)

    def sounds_unfinished(self, sound: Samples) -> bool:
        """`sound` runs `PAUSE_HEARD_SECONDS` into the pause."""
        last = sound[-SECONDS_HEARD * RATE :]
        padded = np.pad(last, (SECONDS_HEARD * RATE - len(last), 0))
        scaled = (padded - padded.mean()) / np.sqrt(padded.var() + np.float32(1e-7))
        [finished] = self._session.run(None, {"input_features": log_mel(scaled, SECONDS_HEARD)})
        return bool(finished.item() < _UNFINISHED)


def fetch_intonation(on_progress: OnProgress | None = None) -> Path | None:
    """None if it cannot be had, since voice works without it."""
    try:
        return from_hub(_REPO, _FILE, "Smart Turn", on_progress)
    except DownloadStopped:
        return None
    except Unavailable as error:
        _log.warning("Turns will end by their words alone: %s", error)
        with suppress(OSError):
            _failure().touch()
        return None


def load_intonation(on_progress: OnProgress | None = None) -> Intonation | None:
    """After a failure it waits a week, or the app would go to the network at every start."""
    if not cached(_REPO, _FILE) and _failure().exists() and time.time() < _failure().stat().st_mtime + _WEEK_SECONDS:
        return None
    return Intonation(model) if (model := fetch_intonation(on_progress)) else None


def _failure() -> Path:
    return model_cache() / "smart-turn.failed"
