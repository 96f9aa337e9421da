from tests.support.speech import speech_file
from tests.support.story import SENTENCES, live_the_story


def test_the_first_run_story_works_from_recordings(engine, tmp_path, recogniser, monkeypatch):
    monkeypatch.delenv("QUIPU_LARGE_MODELS")
    paths = [speech_file(tmp_path / f"{number}.wav", f"{text}.") for number, text in enumerate(SENTENCES)]
    live_the_story([["--audio", path, "--engine", recogniser] for path in paths], tmp_path)
