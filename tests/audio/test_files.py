import wave
from unittest.mock import Mock

import av
import ctranslate2
import numpy as np
import pytest

from assistant.commands.context import OpenQuestion
from assistant.errors import BadInput, Unavailable
from assistant.providers import large
from audio.files import FileSpeech, read_audio, write_wav
from audio.hearing.recognisers import whisper
from audio.hearing.recognisers.loading import load_recogniser
from audio.hearing.recognisers.protocol import Hints
from audio.hearing.recognisers.spectrogram import log_mel
from audio.hearing.recognisers.whisper import Whisper
from audio.hearing.recognisers.whisper_model import fetch_whisper
from audio.hearing.vocabulary import bare, numbers_in
from audio.samples import RATE, decibels, joined, resample, silence
from tests.support.speech import clatter, in_room, music, noise, speech, speech_file


@pytest.fixture
def files(settings, recogniser):
    return FileSpeech(settings.model_copy(update={"engine": recogniser}))


def saved(tmp_path, samples, rate=RATE):
    write_wav(tmp_path / "clip.wav", samples, rate)
    return tmp_path / "clip.wav"


def plain(words):
    return " ".join(map(bare, words.split()))


def test_amounts_come_as_words_and_known_names_as_they_are_spelled(files, tmp_path):
    sound = in_room(speech("I paid forty two fifty for lunch with Shivawn."), echo_seconds=0.2, noise_db=25)
    words, _ = files.hear(saved(tmp_path, sound * 0.1), ["Siobhan", "Sam"], None)
    assert plain(words) == "i paid forty two fifty for lunch with siobhan"


def test_the_large_model_hears_a_fact_and_writes_its_number_in_figures(settings, tmp_path):
    files = FileSpeech(settings.model_copy(update={"large_models": True}))
    words, _ = files.hear(saved(tmp_path, in_room(speech("My locker number is two hundred and fourteen."))), [], None)
    assert plain(words) == "my locker number is 214"


def test_the_large_model_leaves_memory_while_another_runs_and_comes_back(settings, tmp_path):
    files = FileSpeech(settings.model_copy(update={"large_models": True}))
    path, model = speech_file(tmp_path / "fact.wav", "Sam likes tea."), whisper.Whisper("small", None).model
    heard, other = files.hear(path, ["Sam"], None), Mock()
    with large.in_memory(other):
        assert not model.model_is_loaded
    assert files.hear(path, ["Sam"], None) == heard
    other.assert_called_once()


def test_a_model_that_is_still_at_work_leaves_memory_when_it_is_done():
    quick = Whisper("base")
    sound = ctranslate2.StorageView.from_array(log_mel(silence(1), 6))
    quick.taking_turns().model.generate(sound, [quick.prompt(Hints(), "")], max_length=20, asynchronous=True)
    large.make_room()
    assert not quick.model.model_is_loaded


@pytest.mark.parametrize("amount", ["fourteen fourteen", "fourteen"])
def test_a_number_is_heard_as_often_as_it_was_said(files, tmp_path, amount):
    path = saved(tmp_path, in_room(speech(f"{amount}.")))
    assert plain(files.hear(path, [], OpenQuestion("How much was it?", "amount"))[0]) == amount


def test_offline_the_model_that_an_older_version_left_is_used(tmp_path, monkeypatch):
    def offline(*_):
        raise Unavailable("No network.")

    monkeypatch.setattr("audio.hearing.recognisers.whisper_model.model_cache", lambda: tmp_path)
    monkeypatch.setattr("audio.hearing.recognisers.whisper_model.from_hub", offline)
    with pytest.raises(Unavailable, match="No network"):
        fetch_whisper("base")
    (tmp_path / "whisper-base-int8").mkdir()
    assert fetch_whisper("base") == tmp_path / "whisper-base-int8"


@pytest.mark.parametrize("digit", ["two", "eight"])
def test_one_clipped_digit_on_a_narrow_line_answers_how_much(files, tmp_path, digit):
    path = saved(tmp_path, resample(speech(f"{digit}."), RATE, 8000), 8000)
    assert plain(files.hear(path, ["Sam"], OpenQuestion("How much was it?", "amount"))[0]) == digit


def test_speech_longer_than_whispers_window_is_heard_to_its_end(files, tmp_path):
    sentences = ["I spent twelve dollars on lunch.", "Then the taxi was forty dollars.", "And the museum cost nine."]
    sound = joined([part for text in sentences for part in (speech(text), silence(12))][:-1])
    assert len(sound) > 29 * RATE
    assert numbers_in(files.hear(saved(tmp_path, sound), [], None)[0]) == ["twelve", "forty", "nine"]


@pytest.mark.parametrize("make", [silence, noise, music, clatter])
def test_what_is_not_speech_is_refused(files, tmp_path, make):
    with pytest.raises(BadInput, match="no speech"):
        files.hear(saved(tmp_path, make(3)), ["Sam"], OpenQuestion("How much was it?", "amount"))


@pytest.mark.parametrize(
    "name, codec, rate",
    [("a.flac", "flac", 44_100), ("a.ogg", "libopus", 48_000), ("a.mp3", "mp3", 44_100), ("a.m4a", "aac", 48_000)],
)
def test_each_format_is_read_even_with_one_silent_channel(tmp_path, name, codec, rate):
    right = resample(speech("Hello there."), RATE, rate)
    frame = av.AudioFrame.from_ndarray(np.stack([right * 0, right]), "fltp", "stereo")
    frame.sample_rate = rate
    with av.open(tmp_path / name, "w") as container:
        stream = container.add_stream(codec, rate)
        container.mux([*stream.encode(frame), *stream.encode(None)])

    read = read_audio(tmp_path / name)
    assert len(read) / RATE == pytest.approx(len(right) / rate, abs=0.1)
    assert decibels(read) == pytest.approx(decibels(right / 2), abs=2)


@pytest.mark.parametrize("content", [b"", b"not a sound", b"RIFF\x24\0\0\0WAVEfmt ", bytes(range(256)) * 50])
def test_a_broken_file_is_one_line(tmp_path, content):
    (tmp_path / "broken.wav").write_bytes(content)
    with pytest.raises(BadInput, match=r"broken\.wav is damaged"):
        read_audio(tmp_path / "broken.wav")


def test_a_playlist_is_not_followed(tmp_path):
    speech_file(tmp_path / "private.wav", "Hello there.")
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile private.wav\n")
    with pytest.raises(BadInput, match="not WAV"):
        read_audio(tmp_path / "list.wav")


def test_a_missing_or_overlong_file_is_refused(tmp_path):
    with pytest.raises(BadInput, match="No such file"):
        read_audio(tmp_path / "missing.wav")
    with pytest.raises(BadInput, match="limit of 90 seconds"):
        read_audio(saved(tmp_path, silence(91)))


def test_a_saved_reply_says_its_money_in_words(files, tmp_path):
    files.speak_to("Sam owes you $42.50.", tmp_path / "reply.wav")
    with wave.open(str(tmp_path / "reply.wav")) as sound:
        assert sound.getnchannels() == 1
    assert "forty two dollars and fifty cents" in plain(files.hear(tmp_path / "reply.wav", ["Sam"], None)[0])
    with pytest.raises(Unavailable, match="Cannot write"):
        files.speak_to("Done.", tmp_path / "nowhere" / "reply.wav")


def test_a_damaged_whisper_model_is_removed_so_that_it_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr("audio.hearing.recognisers.whisper_model.model_cache", lambda: tmp_path)
    (tmp_path / "whisper-base.en-int8").mkdir()
    with pytest.raises(Unavailable, match="damaged"):
        Whisper("base")
    assert not (tmp_path / "whisper-base.en-int8").exists()


@pytest.mark.parametrize("wants_amount", [False, True])
def test_whisper_does_not_take_its_own_prompt_for_speech(settings, wants_amount):
    recogniser = load_recogniser(settings)
    for sound in (music(3, seed=3), clatter(4, seed=7)):
        utterance = recogniser.begin(Hints(("Sam",), wants_amount=wants_amount))
        utterance.feed(sound)
        assert utterance.transcript().text == ""


@pytest.mark.parametrize("rate", [2_000_000_000, 1])
def test_an_absurd_rate_is_refused(tmp_path, rate):
    write_wav(tmp_path / "odd.wav", np.zeros(8, np.float32), rate)
    with pytest.raises(BadInput, match="samples a second"):
        read_audio(tmp_path / "odd.wav")
