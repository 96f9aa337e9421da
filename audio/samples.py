"""Sound as Quipu passes it around: one channel of floats from -1 to 1, at 16 kHz unless a rate comes with it."""

from fractions import Fraction

import av
import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RATE = 16_000
_FULL_SCALE = 32_767
_METER_FLOOR_DB = -60


def silence(seconds: float, rate: int = RATE) -> Samples:
    return np.zeros(round(seconds * rate), np.float32)


def joined(pieces: list[Samples]) -> Samples:
    return np.concatenate(pieces) if pieces else silence(0)


def to_pcm(samples: Samples) -> bytes:
    return (np.clip(samples, -1, 1) * _FULL_SCALE).astype("<i2").tobytes()


def from_pcm(pcm: bytes) -> Samples:
    return np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(_FULL_SCALE)


def decibels(samples: Samples) -> float:
    """Below full scale, so never above zero."""
    return float(10 * np.log10(np.square(samples).sum() / max(len(samples), 1) + 1e-12))


def level(samples: Samples) -> float:
    """From 0 to 1, for a meter."""
    return min(1.0, max(0.0, 1 - decibels(samples) / _METER_FLOOR_DB))


class Resampler:
    """Changes the rate of a stream piece by piece, with no click between the pieces."""

    def __init__(self, from_rate: int, to_rate: int) -> None:
        self.from_rate = from_rate
        self._filter = av.AudioResampler("flt", "mono", to_rate) if from_rate != to_rate else None
        self._fed = 0

    def feed(self, samples: Samples) -> Samples:
        if self._filter is None or not len(samples):
            return samples
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples[None], np.float32), "flt", "mono")
        frame.sample_rate, frame.time_base, frame.pts = self.from_rate, Fraction(1, self.from_rate), self._fed
        self._fed += len(samples)
        return frames_to_samples(self._filter.resample(frame))

    def finish(self) -> Samples:
        return frames_to_samples(self._filter.resample(None) if self._filter and self._fed else [])


def resample(samples: Samples, from_rate: int, to_rate: int = RATE) -> Samples:
    resampler = Resampler(from_rate, to_rate)
    return joined([resampler.feed(samples), resampler.finish()])


def frames_to_samples(frames: list[av.AudioFrame]) -> Samples:
    return joined([np.asarray(frame.to_ndarray()[0], np.float32) for frame in frames])


class Chopper:
    """Cuts a stream into blocks of one size, keeping what is left over for next time."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._left = silence(0)

    def feed(self, samples: Samples) -> list[Samples]:
        waiting = np.concatenate([self._left, samples])
        whole = len(waiting) - len(waiting) % self._size
        self._left = waiting[whole:]
        return list(waiting[:whole].reshape(-1, self._size))
