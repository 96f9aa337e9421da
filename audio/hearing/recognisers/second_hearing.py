"""A quick recogniser, and a better one to which the same sound can be put."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import cache, cached_property, partial

from assistant.errors import Unavailable
from audio.hearing.recognisers.comparing import compared
from audio.hearing.recognisers.protocol import Hints, Recogniser, Transcript, Utterance
from audio.hearing.recognisers.rescoring import rescored
from audio.samples import Samples, joined

_QUICK_ENOUGH_SECONDS = 0.25  # It would be over before the closing silence is.

_log = logging.getLogger(__name__)


class TwoRecognisers:
    """The better one is loaded when it is first needed. If it is being `fetched`, it sits out until that is over."""

    def __init__(
        self, quick: Recogniser, load_better: Callable[[], Recogniser], fetched: Future[object] | None = None
    ) -> None:
        self._quick = quick
        self._load_better = load_better
        self._fetched = fetched
        self.hears_all = False  # On this machine, the better one is quick enough to.

    def begin(self, hints: Hints) -> Utterance:
        return _Utterance(self, self._quick.begin(hints), hints)

    def better(self) -> Recogniser | None:
        return None if self._fetched and not self._fetched.done() else self._better

    @cached_property
    def _better(self) -> Recogniser | None:
        try:
            if self._fetched:
                self._fetched.result()
            return self._load_better()
        except Unavailable as error:
            _log.warning("Speech will get no second hearing: %s", error)
            return None


class _Utterance:
    def __init__(self, both: TwoRecognisers, quick: Utterance, hints: Hints) -> None:
        self._both = both
        self._quick = quick
        self._hints = hints
        self._better: Utterance | None = None  # Kept, so that it does not go over all of a long turn at each pause.
        self._unheard: list[Samples] = []

    def feed(self, samples: Samples) -> str | None:
        self._unheard.append(samples)
        return self._quick.feed(samples)

    def transcript(self) -> Transcript:
        first = self._quick.transcript()
        return replace(first, second_hearing=cache(partial(self._hear_again, first)), hear_again=self._both.hears_all)

    def _hear_again(self, first: Transcript) -> Transcript:
        if not (recogniser := self._both.better()):
            return rescored(first, self._hints)
        started = time.perf_counter()
        self._better = self._better or recogniser.begin(self._hints)
        self._better.feed(joined(self._unheard))
        self._unheard = []
        both = compared(rescored(self._better.transcript(), self._hints, alone=False), first, self._hints)
        self._both.hears_all = time.perf_counter() - started < _QUICK_ENOUGH_SECONDS
        return both
