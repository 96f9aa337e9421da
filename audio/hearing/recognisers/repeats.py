"""Whisper now and then says its sentence again and again. It also drops a repeat that was meant."""

import re
from collections.abc import Sequence

import numpy as np

from audio.hearing.recognisers.spectrogram import log_mel
from audio.hearing.vocabulary import NUMBERS, bare
from audio.samples import RATE, Samples

_SHORTEST_SENTENCE = 3
_FRAME = RATE // 100  # As the spectrogram's.
_AUDIBLE = 0.1  # Of the way from the room's loudness to the voice's.
_SHORTEST_FRAMES = 20


def without_repeats(words: Sequence[str], cut_short: bool) -> int:
    """How many of `words` to keep. `cut_short` says that the decoder was stopped, perhaps in the middle of a word."""
    if not cut_short and is_a_number_twice(" ".join(words)):  # Only the sound can tell.
        return len(words)
    said = [bare(word) for word in words[: len(words) - cut_short]]
    for end in range(1, len(said)):
        for start in range(end):
            period, rest = end - start, said[end:]
            if any(word != said[start + n % period] for n, word in enumerate(rest)):
                continue
            ended = words[end - 1].endswith((".", "?", "!")) and (start == 0 or NUMBERS.isdisjoint(rest))
            if cut_short and len(rest) >= min(2 * period, _SHORTEST_SENTENCE):
                return end
            # "Fifty fifty" and "very, very" are things that people say.
            if len(rest) % period == 0 and (ended or period >= _SHORTEST_SENTENCE or len(rest) > period):
                return end
    return len(words)


def is_a_number_twice(text: str) -> bool:
    """As the amounts "fourteen fourteen" and "twenty five twenty five" are."""
    words = re.findall(r"\w+", text.lower())
    half = words[: len(words) // 2]
    return len(half) in (1, 2) and words == 2 * half and NUMBERS.issuperset(half)


def likeness_of_halves(sound: Samples) -> float:
    """How well the speech matches itself about halfway on: up to 0.4 for a number said once, 0.5 to 0.8 if twice."""
    if len(sound) < _SHORTEST_FRAMES * _FRAME:
        return 0.0
    loudness = sound[: len(sound) // _FRAME * _FRAME].reshape(-1, _FRAME).std(axis=1)
    room, voice = np.percentile(loudness, [25, 98])
    audible = np.flatnonzero(loudness >= room + _AUDIBLE * (voice - room))
    frames = log_mel(sound, len(sound) // RATE + 1)[0].T[audible[0] : audible[-1] + 1]
    if len(frames) < _SHORTEST_FRAMES:
        return 0.0
    frames = np.maximum(frames, frames.max() - 1)  # Its loudest 40 dB.
    frames -= frames.mean(axis=0)
    pairs = ((frames[:lag], frames[lag : 2 * lag]) for lag in range(len(frames) * 35 // 100, len(frames) * 65 // 100))
    return max(float(np.corrcoef(first[: len(second)].ravel(), second.ravel())[0, 1]) for first, second in pairs)
