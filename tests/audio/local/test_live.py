"""The engine, through real sounddevice streams on a private PulseAudio."""

from decimal import Decimal
from unittest import mock

import pytest

from assistant.errors import Unavailable
from audio.engine import Caption, Level, MicState, Notice, Problem
from audio.hearing.activity import SpeechDetector
from audio.hearing.recognisers.vosk import Vosk
from audio.local.ending import Ending
from audio.samples import RATE, joined, silence
from audio.speaking.playback import Speech
from tests.audio.hearing.scripted_vosk import ScriptedDecoder
from tests.support.listening import Session
from tests.support.pulse import Pulse, wait_until
from tests.support.speech import clatter, speech, with_pauses

LONG_REPLY = "This reply goes on and on, " * 12


@pytest.fixture(autouse=True)
def _roommates(quipu):
    quipu.turn("My roommates are Sam and Elena")


def amounts(result):
    assert result.status == "done", (result.heard, result.reply)
    return [Decimal(entry["amount"]) for entry in result.to_json()["entries"]]


def stored_words(quipu):
    with quipu.database.read() as tx:
        return " ".join(str(row[0]) for row in tx.rows("SELECT words FROM turns"))


def test_a_turn_with_a_pause_in_it_is_posted_whole_and_read_back(quipu, recogniser):
    with Pulse(48_000, 2) as pulse, pulse.recording() as tape, Session(quipu, engine=recogniser) as session:
        assert (session.state, pulse.microphones_open()) == (MicState.OFF, 0)
        session.listen()
        pulse.speak(with_pauses("I paid sixty dollars for dinner", 0.5, "with Sam."))
        result = session.wait_for_turn(1)
        tape.wait_for_sound()
        session.wait_for(MicState.OFF)

        assert result.to_json()["entries"][0]["shares"] == {"me": "30.00", "Sam": "30.00"}
        assert len(session.turns) == 1
        assert len(tape.sounds()) > 150
        assert max(event.value for event in session.of(Level)) > 0.3
        assert pulse.microphones_open() == 0


def test_it_waits_for_an_unfinished_sentence_and_then_listens_for_the_answer(quipu, recogniser, pulse):
    with Session(quipu, engine=recogniser, speak_replies=False) as session:
        session.listen()
        pulse.speak(with_pauses("I paid for dinner with", 1.2, "Sam."))
        assert session.wait_for_turn(1).status == "asked"
        session.wait_for(MicState.LISTENING)
        pulse.speak(speech("Forty two dollars."))
        assert amounts(session.wait_for_turn(2)) == [42]
        session.wait_for(MicState.OFF)


def test_a_clear_turn_is_answered_before_it_is_committed_but_only_in_its_first_words(quipu, pulse):
    with (
        mock.patch("audio.local.engine.EARLY_SECONDS", 600),
        pulse.recording() as tape,
        Session(quipu, echo="headphones", silence_ms=600_000) as session,
    ):
        session.listen()
        pulse.speak(speech("I paid sixty dollars for dinner."))
        tape.wait_for_sound()
        tape.wait_for_quiet(1)
        assert len(tape.sounds()) < 80
        assert "sixty" not in stored_words(quipu)

        pulse.speak(with_pauses("With Sam.", 0.3))
        wait_until(lambda: "Sam" in session.of(Caption)[-1].text, 60)
        session.engine.toggle_listening()
        [entry] = session.wait_for_turn(1).to_json()["entries"]
        assert entry["shares"] == {"me": "30.00", "Sam": "30.00"}


def test_a_voice_that_sounds_unfinished_is_given_longer(quipu, pulse, monkeypatch):
    intonation = mock.Mock(**{"sounds_unfinished.return_value": True})
    monkeypatch.setattr("audio.local.models.load_intonation", lambda _: intonation)
    with (
        mock.patch("audio.local.engine.JUDGED_SECONDS", 600),
        mock.patch.dict("audio.local.ending._EXTRA_SECONDS", {Ending.LACKING: 600}),
        Session(quipu, speak_replies=False, silence_ms=2000) as session,
    ):
        session.listen()
        pulse.speak(with_pauses("I paid sixty dollars for dinner.", 3, "With Sam.", 0.3))
        wait_until(lambda: any("Sam" in caption.text for caption in session.of(Caption)), 60)
        session.engine.toggle_listening()
        assert session.wait_for_turn(1).heard.lower().endswith("with sam.")
        assert [amounts(turn) for turn in session.turns] == [[60]]


def test_a_reply_that_began_early_goes_on_once_the_turn_is_committed(quipu, pulse):
    with (
        mock.patch("audio.local.engine.EARLY_SECONDS", 3),
        mock.patch("audio.local.engine.Speech", wraps=Speech) as replies,
        pulse.recording() as tape,
        Session(quipu, echo="headphones", silence_ms=3000) as session,
    ):
        session.listen()
        pulse.speak(speech("I spent twelve dollars on lunch."))
        assert amounts(session.wait_for_turn(1)) == [12]
        session.wait_for(MicState.OFF)

    assert replies.call_count == 1
    assert len(tape.sounds()) > 150


def test_a_sentence_that_goes_on_after_its_turn_has_ended_is_not_posted_twice(quipu, pulse):
    with (
        mock.patch("audio.local.spoken_turn._GOES_ON_WITHIN_SECONDS", 600),
        Session(quipu, hands_free=True, speak_replies=False) as session,
    ):
        session.listen()
        pulse.speak(speech("I paid twenty."))
        assert amounts(session.wait_for_turn(1)) == [20]
        pulse.speak(speech("Six dollars for parking with Sam."))
        assert session.wait_for_turn(2).to_json()["balances"] == {"USD": {"me": "13.00", "Sam": "-13.00"}}


def test_words_are_shown_while_they_are_still_being_said(quipu, pulse):
    with Session(quipu, speak_replies=False) as session, mock.patch.object(SpeechDetector, "paused", False):
        session.listen()
        pulse.speak(speech("We were all away on a long rainy morning in the old mill."))
        assert "were" in wait_until(lambda: session.of(Caption), 60)[0].text
        assert not session.turns


def test_the_wait_for_a_turn_to_end_does_not_count_towards_its_length(quipu, pulse, scripted, monkeypatch):
    monkeypatch.setattr("audio.local.engine.MAX_SPEECH_SECONDS", 3.5)
    with Session(quipu, silence_ms=3000, speak_replies=False) as session:
        session.listen()
        pulse.speak(speech("I spent twelve dollars on lunch."))
        assert amounts(session.wait_for_turn(1)) == [12]


def test_the_key_ends_a_turn_without_waiting_for_silence(quipu, pulse):
    with Session(quipu, silence_ms=600_000, speak_replies=False) as session:
        session.listen()
        pulse.speak(with_pauses("I spent twelve dollars on lunch.", 0.3))
        wait_until(lambda: any("lunch" in caption.text for caption in session.of(Caption)), 60)
        assert not session.turns
        session.engine.toggle_listening()
        assert amounts(session.wait_for_turn(1)) == [12]


def test_hands_free_answers_only_between_the_wake_phrase_and_a_silence(quipu, recogniser, pulse):
    with Session(quipu, engine=recogniser, hands_free=True, speak_replies=False) as session:
        session.wait_for(MicState.WAITING)
        pulse.speak(joined([with_pauses("I spent ninety on secrets.", 0.8), clatter(1), silence(0.7)]))
        assert not session.of(Caption)

        pulse.speak(speech("Hey Keepoo, I spent twelve dollars on lunch."))
        assert amounts(session.wait_for_turn(1)) == [12]
        session.lose_patience()
        pulse.speak(speech("I lent Sam twenty dollars."))
        assert amounts(session.wait_for_turn(2)) == [20]
        session.wait_for(MicState.WAITING)

    assert len(session.turns) == 2
    assert "twelve" in stored_words(quipu) and "secrets" not in stored_words(quipu)


def test_a_key_or_speech_stops_the_reply_and_the_entry_stays(quipu, pulse):
    with pulse.recording() as tape, Session(quipu) as session:
        session.engine.say(LONG_REPLY)
        tape.wait_for_sound()
        session.engine.interrupt()
        session.wait_for(MicState.OFF)
        stopped = tape.wait_for_quiet(0.4)
        assert len(tape.sounds()) < 300

        session.listen()
        pulse.speak(speech("I paid sixty dollars for dinner with Sam and Elena."))
        tape.wait_for_sound(after=stopped)
        session.engine.say(LONG_REPLY)
        wait_until(lambda: len(tape.sounds(after=stopped)) > 150)
        pulse.speak(speech("I lent Sam five dollars."))
        result = session.wait_for_turn(2)

    assert len(tape.sounds(after=stopped)) < 450
    assert result.to_json()["balances"]["USD"]["Sam"] == "-25.00"


def test_an_entry_said_over_a_reply_before_the_room_is_learned_is_confirmed(quipu, pulse, monkeypatch):
    monkeypatch.setattr("audio.devices.echo.EchoCanceller.learning", True)
    with pulse.recording() as tape, Session(quipu) as session:
        session.listen()
        session.engine.say(LONG_REPLY)
        wait_until(lambda: len(tape.sounds()) > 150)
        pulse.speak(speech("I lent Sam five dollars."))
        assert session.wait_for_turn(1).reply == "You lent Sam $5.00?"


@pytest.mark.parametrize("echo", ["cancel", "half-duplex"])
def test_it_does_not_take_its_own_voice_for_a_turn(quipu, pulse, echo):
    with pulse.echoing(), pulse.recording() as tape, Session(quipu, echo=echo) as session:
        session.listen()
        session.engine.say("I spent ninety dollars on lunch. I lent Sam ten dollars.")
        tape.wait_for_sound()
        session.lose_patience()
        session.wait_for(MicState.OFF)

    assert not session.turns
    assert len(tape.sounds()) > 200


def test_muting_closes_the_microphone_and_drops_the_turn(quipu, pulse):
    with Session(quipu, hands_free=True, silence_ms=600_000) as session:
        session.listen()
        pulse.speak(speech("I spent twelve dollars."))
        session.engine.set_muted(True)
        session.wait_for(MicState.MUTED)
        assert pulse.microphones_open() == 0
        session.engine.set_muted(False)
        session.wait_for(MicState.WAITING)

    assert not session.turns


def test_unplugging_in_mid_sentence_posts_nothing_and_it_recovers(quipu):
    with Pulse(44_100, 2) as pulse, Session(quipu, speak_replies=False) as session:
        session.listen()
        pulse.start_speaking(speech("I spent ninety dollars on lunch, and then some more on the bus home."))
        wait_until(lambda: any(level.value > 0.3 for level in session.of(Level)), what="the speech to begin")
        pulse.unplug()
        session.wait_for(MicState.UNAVAILABLE)
        assert "microphone" in session.of(Problem)[0].what
        assert quipu.turn("I spent 3 on tea", channel="app").status == "done"

        pulse.plug_in()
        session.wait_for(MicState.OFF)
        session.listen()
        pulse.speak(speech("I spent twelve dollars on lunch."))
        assert amounts(session.wait_for_turn(1)) == [12]
        assert session.of(Notice)


def test_a_missing_microphone_is_explained_and_nothing_is_loaded(quipu, pulse, monkeypatch):
    monkeypatch.setattr(
        "audio.local.models.load_recogniser", lambda *_, **__: pytest.fail("There is nothing to listen to.")
    )
    with Session(quipu, input_device="gramophone", speak_replies=False) as session:
        assert session.state is MicState.UNAVAILABLE
        [problem] = session.of(Problem)
        assert "gramophone" in problem.what and "quipu devices" in problem.remedy


def test_a_failed_model_is_explained_and_the_key_tries_again(quipu, pulse, tmp_path, monkeypatch):
    def load(*_, **__):  # Were it ready before the key has been dealt with, the key would also open the microphone.
        wait_until(lambda: session.of(Notice), what="the notice that it is loading")
        return Vosk(ScriptedDecoder)

    with Session(quipu, engine="vosk", vosk_model=tmp_path / "nowhere", speak_replies=False) as session:
        assert session.state is MicState.UNAVAILABLE
        assert "nowhere" in session.of(Problem)[0].what
        monkeypatch.setattr("audio.local.models.load_recogniser", load)
        session.engine.toggle_listening()
        session.wait_for(MicState.OFF)


@pytest.fixture
def scripted(monkeypatch):
    script = [(word, 1.0) for word in ["i", "spent", "twelve", "dollars", "on", "lunch"]]
    vosk = Vosk(lambda: ScriptedDecoder(script, samples_per_word=RATE // 5))
    monkeypatch.setattr("audio.local.models.load_recogniser", lambda *_, **__: vosk)


def test_a_streaming_recogniser_gives_captions_as_the_words_come(quipu, pulse, scripted):
    with Session(quipu, speak_replies=False) as session:
        session.listen()
        pulse.speak(speech("I spent twelve dollars on lunch."))
        assert amounts(session.wait_for_turn(1)) == [12]

    captions = [event.text for event in session.of(Caption)]
    assert len(captions) > 4
    assert captions[-2:] == ["i spent twelve dollars on lunch", ""]


def test_a_turn_loses_no_sound_to_a_moment_without_the_database(quipu, pulse, monkeypatch):
    names = quipu.names()
    with Session(quipu, speak_replies=False, silence_ms=600_000) as session:
        monkeypatch.setattr(quipu, "names", mock.Mock(side_effect=[*[Unavailable("It is down.")] * 5, names]))
        monkeypatch.setattr(SpeechDetector, "paused", False)
        monkeypatch.setattr("audio.local.spoken_turn._CAPTION_SECONDS", 600)
        session.listen()
        pulse.speak(with_pauses("Twenty six dollars for parking with Sam.", 0.3))
        session.engine.toggle_listening()
        assert amounts(session.wait_for_turn(1)) == [26]


def test_a_turn_is_shown_even_if_its_reply_cannot_be_spoken(quipu, pulse, scripted, monkeypatch):
    monkeypatch.setattr("audio.local.engine.Speech", mock.Mock(side_effect=RuntimeError))
    with Session(quipu, echo="half-duplex") as session:
        session.listen()
        pulse.speak(speech("I spent twelve dollars on lunch."))
        assert amounts(session.wait_for_turn(1)) == [12]


def test_a_database_that_is_down_is_reported_and_listening_goes_on(quipu, pulse, scripted, monkeypatch):
    def down(*_, **__):
        raise Unavailable("The database cannot be reached.")

    with Session(quipu, speak_replies=False) as session:
        monkeypatch.setattr(quipu, "commit", down)
        session.listen()
        pulse.speak(speech("I spent twelve dollars on lunch."))
        assert wait_until(lambda: session.of(Problem))[0].what == "The database cannot be reached."
        session.wait_for(MicState.OFF)
        session.listen()
