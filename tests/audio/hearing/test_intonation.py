import hashlib
import os
from unittest.mock import Mock

import pytest

from assistant import downloads
from assistant.errors import Unavailable
from audio.hearing import intonation
from audio.hearing.intonation import Intonation, fetch_intonation, load_intonation
from audio.samples import joined, silence
from tests.support.programs import smart_turn
from tests.support.speech import speech


@pytest.mark.parametrize("before", [0.3, 20])
@pytest.mark.parametrize(
    "words, unfinished",
    [("I paid sixty dollars for dinner, and, um,", True), ("Sam paid fifteen dollars for our taxi.", False)],
)
def test_a_voice_that_breaks_off_is_told_from_one_that_has_ended(words, unfinished, before):
    sound = joined([silence(before), speech(words), silence(0.16)])
    assert Intonation(smart_turn()).sounds_unfinished(sound) is unfinished


def test_the_copy_that_is_tested_is_the_one_that_is_downloaded():
    digest = hashlib.sha256(smart_turn().read_bytes()).hexdigest()
    assert downloads._pinned(intonation._REPO, intonation._FILE)[1] == digest


def test_a_failed_download_is_tried_again_after_a_week_or_when_asked(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(intonation, "model_cache", lambda: tmp_path)
    monkeypatch.setattr(intonation, "from_hub", hub := Mock(side_effect=Unavailable("No network.")))
    assert (load_intonation(), load_intonation(), hub.call_count) == (None, None, 1)
    assert (fetch_intonation(), hub.call_count) == (None, 2)

    os.utime(tmp_path / "smart-turn.failed", (0, 0))
    hub.side_effect = [smart_turn()]
    assert isinstance(load_intonation(), Intonation)


def test_a_download_that_was_stopped_goes_on_at_the_next_start(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(intonation, "model_cache", lambda: tmp_path)
    monkeypatch.setattr(intonation, "from_hub", Mock(side_effect=[downloads.DownloadStopped, smart_turn()]))
    assert load_intonation() is None
    assert isinstance(load_intonation(), Intonation)
