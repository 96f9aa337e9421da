"""What Whisper and Vosk have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from assistant.settings import Settings
from audio.downloads import OnProgress
from audio.samples import Samples


@dataclass(frozen=True)
class Hints:
    """What the speaker is likely to say."""

    names: tuple[str, ...] = ()
    wake_phrase: str = ""
    wants_amount: bool = False  # Quipu has just asked how much.


@dataclass(frozen=True)
class Word:
    text: str  # With any punctuation that follows it.
    confidence: float = 1.0


@dataclass(frozen=True)
class Transcript:
    words: tuple[Word, ...] = ()
    rivals: tuple[str, ...] = ()  # Nearly as likely readings, with other numbers in them.
    weigh: Callable[[str], float] | None = None  # The log probability of any reading, if the recogniser can tell.
    second_opinion: Callable[[str], tuple[Word, ...]] | None = None  # Another model's confidence in a reading's words.

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


class Utterance(Protocol):
    def feed(self, samples: Samples) -> str | None:
        """Take more sound. A streaming recogniser returns the words so far."""

    def transcript(self) -> Transcript:
        """Of everything fed so far, and empty if that was not speech. More may be fed afterwards."""


class Recogniser(Protocol):
    def begin(self, hints: Hints) -> Utterance: ...


def load_recogniser(settings: Settings, on_progress: OnProgress | None = None) -> Recogniser:
    """Whisper also hears files and stands in when the engine is the cloud's."""
    if settings.engine == "vosk":
        from audio.recognisers.vosk import load_vosk

        return load_vosk(settings.vosk_model, on_progress)
    from audio.recognisers.whisper import Whisper

    return Whisper(settings.whisper_model, on_progress)
