"""What Whisper and Vosk have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from audio.samples import Samples


@dataclass(frozen=True)
class Hints:
    """What the speaker is likely to say."""

    names: tuple[str, ...] = ()
    wake_phrase: str = ""
    wants_amount: bool = False  # Quipu has just asked how much.
    subjects: tuple[str, ...] = ()  # Their own shops, places and things.


@dataclass(frozen=True)
class Word:
    text: str  # With any punctuation that follows it.
    confidence: float = 1.0
    agreed: bool | None = None  # Whether another model heard it too, if one listened.
    instead: str = ""  # What that one heard in its place.


@dataclass(frozen=True)
class Transcript:
    words: tuple[Word, ...] = ()
    rivals: tuple[str, ...] = ()  # Nearly as likely readings.
    weigh: Callable[[str], float] | None = None  # The log probability of any reading, if the recogniser can tell.
    in_figures: Callable[[], "Transcript"] | None = None  # With its numbers as they are usually written.
    second_hearing: Callable[[], "Transcript"] | None = None  # By a better and slower model.
    hear_again: bool = False  # On this machine that is quick enough for any turn.
    n_best: Callable[[], dict[str, float]] | None = None  # What a beam search finds, with the log probabilities.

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
