"""Whole calls: real sound devices, aiortc at both ends, and a real database."""

from unittest import mock

import numpy as np
import pytest

from assistant.conversation.assistant import Assistant
from assistant.providers.usage import used_today
from assistant.settings import load_settings
from audio.engine import MicState, Notice, StateChanged, TurnFinished, Usage
from audio.opening import open_engine
from audio.realtime.checks import cloud_checks
from audio.samples import RATE
from tests.assistant.conversation.llm.test_turns import DINNER, ODD
from tests.support import realtime
from tests.support.cloud import calls, refusal
from tests.support.pulse import Pulse, wait_until

USER_HZ = 440


class Phone:
    def __init__(self, assistant):
        self.assistant, self.events = assistant, []
        self.engine = open_engine(assistant, assistant.settings, self.events.append)
        self.engine.start()

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def told(self, words):
        return wait_until(lambda: [n.text for n in self.seen(Notice) if words in n.text], what=words)[0]

    def reaches(self, state):
        wait_until(lambda: self.seen(StateChanged)[-1:] == [StateChanged(state)], what=state)

    @property
    def last_turn(self):
        return self.seen(TurnFinished)[-1].result


@pytest.fixture
def pulse():
    with Pulse() as running:
        yield running


@pytest.fixture
def peer(cloud):
    with realtime.Peer(cloud) as running:
        yield running
    assert not running.faults
    assert running.addresses <= {("127.0.0.1", "host")}


@pytest.fixture
def phone(pulse, peer, embedder, clock):
    opened = []

    def open_phone(**settings):
        opened.append(Phone(Assistant(load_settings(engine="realtime", **settings), embedder=embedder, clock=clock)))
        return opened[-1]

    yield open_phone
    for each in opened:
        each.engine.close()
        each.assistant.close()


@pytest.fixture
def device_engine(monkeypatch):
    """In place of the real one, whose speech models take seconds to load."""
    monkeypatch.setattr("audio.local.engine.DeviceEngine", made := mock.Mock())
    return made.return_value


def pitch(samples, rate):
    return np.argmax(np.abs(np.fft.rfft(samples))) * rate / len(samples)


def test_a_whole_conversation(phone, peer, pulse):
    user = phone(echo="headphones")
    user.reaches(MicState.OFF)
    assert not peer.sessions and not pulse.microphones_open()
    user.engine.toggle_listening()
    peer.picks_up()
    user.told("goes to OpenAI")

    # Sound reaches the far end.
    wait_until(pulse.microphones_open)
    pulse.speak(0.3 * np.sin(2 * np.pi * USER_HZ * np.arange(2 * RATE) / RATE))
    wait_until(lambda: sum(np.abs(frame).max() > 0.1 for frame in list(peer.heard)) > 20, what="the user's sound")
    assert pitch(np.concatenate(peer.heard), realtime.RATE) == pytest.approx(USER_HZ, rel=0.15)

    # A rule is taught, and is among the memories injected for the expense that it then shapes.
    peer.hears("Always split rent three ways with Sam and Priya")
    assert len(peer.reads_out()["notes"]) == 1
    peer.hears("I paid 900 for rent")
    request = peer.request()
    assert len(request["notes"]) == 1 and "Priya" in request["notes"][0].partition('"memories"')[2]
    assert "$300.00" in request["sentence"] == user.last_turn.reply

    # The reply is heard, until the user cuts in. The far end's sound keeps coming, and is not played.
    with pulse.recording() as tape:
        peer.speaking = True
        peer.emit("output_audio_buffer.started", response_id="r")
        wait_until(lambda: len(tape.sounds()) > 30, what="the reply")
        assert pitch(tape.samples, RATE) == pytest.approx(realtime.VOICE_HZ, rel=0.15)
        cutting_in = peer.speech_starts()
        peer.responds(status="cancelled")
        tape.wait_for_quiet(0.4)
        peer.speaking = False

    # That turn's transcript is late, and it takes the model's tools.
    asked = len(peer.sent("response.create"))
    peer.speech_ends(cutting_in)
    user.reaches(MicState.THINKING)
    assert len(peer.sent("response.create")) == asked
    peer.hears(ODD, cutting_in)
    assert ODD in peer.request()["notes"][0]
    peer.responds(expense=DINNER)
    assert "$30.00" in peer.reads_out()["sentence"]

    peer.fails_to_hear()
    assert "say it again" in peer.reads_out()["sentence"]

    # A typed turn is spoken on the call.
    typed = user.assistant.turn("Sam paid me back 30", channel="app")
    user.reaches(MicState.LISTENING)
    user.engine.say(typed.reply)
    assert peer.reads_out()["sentence"] == typed.reply

    # The line drops in the middle of a turn. The new call has the context, and the turn posts once.
    peer.hears("Pagué 10 por el viaje con Sam")
    peer.request()
    peer.drop()
    peer.picks_up()
    assert "Sam paid me back 30" in peer.request()["notes"][0]
    peer.responds(expense=DINNER | {"description": "taxi", "amount": 10})
    peer.reads_out()
    assert user.last_turn.to_json()["balances"] == {"USD": {"me": "605.00", "Sam": "-305.00", "Priya": "-300.00"}}
    assert len(user.assistant.prepare("hello", channel="app").context.turns) == 5

    user.reaches(MicState.LISTENING)
    user.engine.toggle_listening()
    user.reaches(MicState.OFF)
    usage = user.seen(Usage)[-1]
    assert not usage.live and usage.seconds > 1 and not pulse.microphones_open()
    with user.assistant.view() as view:
        assert used_today(view).tokens == usage.input_tokens + usage.output_tokens == 8 * 110


def test_muting_closes_the_microphone_and_an_expired_call_is_placed_again(phone, peer, pulse):
    user = phone(hands_free=True)
    peer.picks_up()
    user.told("goes to OpenAI")
    wait_until(pulse.microphones_open)
    user.engine.set_muted(True)
    wait_until(lambda: not pulse.microphones_open())
    peer.emit("error", error={"type": "invalid_request_error", "code": "session_expired", "message": "An hour."})
    peer.picks_up()
    user.reaches(MicState.MUTED)
    assert user.told("time limit") and not pulse.microphones_open()


def test_an_idle_call_hangs_up(phone, peer):
    user = phone(hands_free=True, realtime_idle_seconds=0.3)
    user.told("idle")
    wait_until(lambda: not peer.on_a_call)
    assert not user.seen(Usage)[-1].live


def test_the_daily_cap_ends_a_call_and_stops_the_next(phone, peer, device_engine):
    first = phone(realtime_daily_minutes=0.005)
    first.engine.toggle_listening()
    assert "on this device" in first.told("cap")
    second = phone(realtime_daily_minutes=0.005)
    second.engine.toggle_listening()
    assert second.told("cap") and len(peer.sessions) == 1


def test_a_call_that_cannot_be_placed_falls_back_to_the_device_and_says_so(phone, cloud):
    cloud.answer_call = lambda *_: refusal(401)
    user = phone(speak_replies=False)
    user.reaches(MicState.OFF)
    user.engine.toggle_listening()
    assert "refused the key" in user.told("on this device")
    user.reaches(MicState.OFF)
    user.engine.toggle_listening()
    user.reaches(MicState.LISTENING)


def test_a_dropped_call_that_cannot_be_placed_again_keeps_the_turn_and_falls_back(phone, peer, cloud, device_engine):
    user = phone(hands_free=True)
    peer.picks_up()
    peer.hears(ODD)
    peer.request()
    cloud.answer_call = lambda *_: "not a session description"
    peer.drop()
    user.told("on this device")
    user.engine.say("Hello.")
    wait_until(lambda: device_engine.say.called)
    assert (user.last_turn.heard, user.last_turn.entries) == (ODD, [])


def test_a_call_that_runs_out_of_credit_says_so_and_falls_back(phone, peer, device_engine):
    user = phone(hands_free=True)
    peer.picks_up()
    peer.fails_to_hear("insufficient_quota")
    assert "out of credit" in user.told("on this device")
    assert not peer.sent("response.create")


def answer_the_doctor(peer, transcribe):
    take, answers = (
        peer.take,
        {"response.create": lambda: peer.responds("Ready."), "input_audio_buffer.commit": transcribe},
    )
    peer.take = lambda event: (take(event), answers.get(event["type"], list)())


def test_the_doctor_tries_the_transcriber(peer):
    answer_the_doctor(peer, lambda: peer.fails_to_hear("model_not_found"))
    [check] = cloud_checks(load_settings(engine="realtime"))
    assert (check.ok, check.detail) == (False, "The call connected, but the transcriber failed.")
    assert "may not use" in check.remedy


def test_the_doctor_tries_each_service_that_has_a_key(cloud, peer):
    cloud.script(calls(show_balance={}), refusal(403))
    answer_the_doctor(peer, lambda: peer.hears(""))
    assert {check.name: check.ok for check in cloud_checks(load_settings())} == {
        "OpenAI chat": True,
        "OpenAI embeddings": True,
        "OpenAI Realtime": True,
        "Bedrock chat": False,
        "Bedrock embeddings": True,
    }
