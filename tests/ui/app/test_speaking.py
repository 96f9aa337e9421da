"""The whole app, with real models and real sound devices."""

import asyncio
import time

import pytest

from assistant.commands.household import AddPerson
from audio.checks import fetch_models
from audio.engine import MicState
from audio.files import FileSpeech, write_wav
from audio.opening import open_engine
from audio.samples import RATE
from tests.support.command_line import QUIPU
from tests.support.ledger import nets, record
from tests.support.programs import need
from tests.support.pulse import Pulse
from tests.support.speech import speech, steady_voice
from tests.ui.app.driving import running
from tests.ui.app.terminal import CTRL_Q, F2, Terminal

DINNER = "I paid sixty dollars for dinner with Sam."


@pytest.fixture(autouse=True)
def _patient(_own_surroundings, monkeypatch):
    monkeypatch.setenv("QUIPU_CONVERSATION_SECONDS", "60")  # So that a slow machine does not run out of time.


@pytest.mark.anyio
async def test_speech_into_the_running_app_is_recorded_and_answered_aloud(quipu, tmp_path, monkeypatch):
    monkeypatch.setattr("audio.local.models.Voice", lambda name, _: steady_voice(name))
    record(quipu, AddPerson("Sam"))
    said = speech(DINNER)
    with Pulse() as pulse, pulse.recording() as tape:
        async with running(quipu, open_engine=open_engine) as app:
            await app.sees("mic off", seconds=240)
            await app.press("f2")
            await app.until(lambda: "● listening" in app.screen and pulse.microphones_open())
            await asyncio.to_thread(pulse.speak, said)
            ended = time.monotonic()
            await app.sees("+$30.00")
            await app.until(lambda: tape.sounds(after=ended))
            await app.until(lambda: app.app.voice.state == MicState.OFF)
        tape.wait_for_quiet(0.3)
        write_wav(tmp_path / "reply.wav", tape.samples, RATE)

    assert nets(quipu) == {"me": "30.00", "Sam": "-30.00"}
    heard, _ = FileSpeech(quipu.settings).hear(tmp_path / "reply.wav", ["Sam"], None)
    assert "Sam" in heard
    assert "thirty" in heard.lower() or "30" in heard


def test_with_models_cached_a_spoken_turn_opens_no_network_connection(quipu, tmp_path):
    """strace sees what native libraries do as well, which Python's audit hooks would miss."""
    trace = tmp_path / "calls"
    watched = [need("strace"), "-f", "--seccomp-bpf", "-o", trace, "-e", "trace=connect,sendto,sendmsg,sendmmsg"]
    quipu.embedder.load()
    fetch_models(quipu.settings)
    said = speech(DINNER)
    with Pulse() as pulse, pulse.recording() as tape, Terminal(*watched, QUIPU) as terminal:
        terminal.wait_for("mic off", seconds=120)
        terminal.type(F2)
        terminal.wait_for("listening")
        pulse.start_speaking(said)
        terminal.wait_for("speaking")
        tape.wait_for_sound(after=time.monotonic())
        terminal.type(CTRL_Q)
        assert terminal.finish() == (0, [])

    assert len(quipu.history(5)) == 1
    calls = trace.read_text().splitlines()
    assert any("connect(" in call and "AF_UNIX" in call for call in calls)  # The sound server, so the trace works.
    assert [call for call in calls if "AF_INET" in call] == []
