import os
from functools import cache

import pytest

from audio.hearing.recognisers import whisper
from tests.support.pulse import Pulse
from tests.support.speech import steady_voice

_whisper = cache(whisper.Whisper)


@pytest.fixture(autouse=True)
def _models_loaded_once(monkeypatch):
    """The real models, shared between tests because each takes a second to load."""
    monkeypatch.setattr(os, "cpu_count", lambda: 1)  # On a busy machine, their threads would wait for each other.
    monkeypatch.setattr(whisper, "Whisper", lambda size, _: _whisper(size))
    for module in ("audio.local.models", "audio.files"):
        monkeypatch.setattr(f"{module}.Voice", lambda name, _: steady_voice(name))


@pytest.fixture(autouse=True)
def _small_models_only(_own_surroundings, monkeypatch):
    """A second hearing takes three times as long as the first, so a test that is about it asks for it."""
    monkeypatch.setenv("QUIPU_LARGE_MODELS", "false")


@pytest.fixture(autouse=True)
def _turns_end_by_their_words(monkeypatch):
    monkeypatch.setattr("audio.local.models.load_intonation", lambda _: None)


@pytest.fixture(params=["whisper", "vosk"] if os.environ.get("QUIPU_VOSK_MODEL") else ["whisper"])
def recogniser(request):
    """The speech tests also run on Vosk wherever a model for it is at hand."""
    return request.param


@pytest.fixture
def pulse():
    with Pulse() as running:
        yield running
