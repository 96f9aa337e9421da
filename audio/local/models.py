"""The live engine's models, loaded in the background once there is a device to use them with."""

import logging
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Generic, TypeVar

from assistant.english.lexicon import wordlist
from assistant.errors import QuipuError
from assistant.settings import Settings
from audio.downloads import OnProgress
from audio.engine import OnEvent, Problem
from audio.hearing.interpreting import interpret
from audio.hearing.intonation import load_intonation
from audio.hearing.recognisers.loading import load_recogniser
from audio.hearing.recognisers.protocol import Hints, Recogniser, Transcript, Word
from audio.hearing.sounds import sounds_of
from audio.local.worker import Worker
from audio.samples import Samples
from audio.speaking.voice import Voice

T = TypeVar("T")
_log = logging.getLogger(__name__)


class Model(Generic[T]):
    def __init__(self, load: Callable[[], T], worker: Worker, on_event: OnEvent, remedy: str) -> None:
        self._load = load
        self._worker = worker
        self._emit = on_event
        self._remedy = remedy
        self._job: Future[T] | None = None

    def want(self, *, again: bool = False) -> None:
        """A failure is tried again only when asked."""
        if self._job is None or (again and self.failed):
            self._job = self._worker.submit(self._load_or_report)

    @property
    def loading(self) -> bool:
        return self._job is not None and not self._job.done()

    @property
    def failed(self) -> bool:
        return self._job is not None and self._job.done() and self._job.exception() is not None

    @property
    def ready(self) -> T | None:
        return self._job.result() if self._job and self._job.done() and not self.failed else None

    def _load_or_report(self) -> T:
        try:
            return self._load()
        except Exception as error:
            self._emit(problem(error, self._remedy))
            raise


class Models:
    def __init__(self, settings: Settings, worker: Worker, on_event: OnEvent, on_progress: OnProgress) -> None:
        recogniser, voice = partial(warm_recogniser, settings, on_progress), partial(warm_voice, settings, on_progress)
        self.recogniser = Model(recogniser, worker, on_event, "The talk key tries again.")
        self.voice = Model(voice, worker, on_event, "Replies are only shown; the talk key tries again.")
        self._aside = Worker("intonation", on_done=lambda: None)  # Nothing waits for it, its download included.
        self._intonation = Model(partial(load_intonation, on_progress), self._aside, on_event, "")

    @property
    def loading(self) -> bool:
        return self.recogniser.loading or self.voice.loading

    def want_to_hear(self) -> None:
        self.recogniser.want()
        if self.recogniser.ready:
            self._intonation.want()

    def try_again(self) -> None:
        for model in (self.recogniser, self.voice):
            if model.failed:
                model.want(again=True)

    def sounds_unfinished(self, sound: Samples) -> Future[bool] | None:
        intonation = self._intonation.ready
        return self._aside.submit(partial(intonation.sounds_unfinished, sound)) if intonation else None

    def close(self) -> None:
        self._aside.close(timeout=1)


def problem(error: BaseException, remedy: str = "") -> Problem:
    if isinstance(error, QuipuError):
        return Problem(str(error), remedy)
    _log.error("The voice engine failed", exc_info=error)
    return Problem(f"Voice hit a bug ({type(error).__name__}).", remedy or "The log has the details.")


def warm_recogniser(settings: Settings, on_progress: OnProgress) -> Recogniser:
    recogniser = load_recogniser(settings, on_progress, waits=False)
    interpret(Transcript((Word("warm", 0.0),)), Hints())  # So that the first turn does not wait for eSpeak.
    for name in wordlist("given", "names"):  # Nor the first new name for these.
        sounds_of(name)
    return recogniser


def warm_voice(settings: Settings, on_progress: OnProgress) -> Voice:
    voice = Voice(settings.voice, on_progress)
    voice.say("Okay.")
    return voice
