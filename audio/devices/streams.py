"""The microphone and the loudspeaker. Their callbacks only hand samples over."""

import queue
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from audio.devices.finding import Device, DeviceUnavailable, cannot_open, find_device, portaudio
from audio.samples import RATE, Chopper, Resampler, Samples, joined

BLOCK_SECONDS = 0.02
BLOCK = round(RATE * BLOCK_SECONDS)
_BACKLOG_BLOCKS = 1500  # Half a minute.
# An unplugged device often just stops calling back, with no error.
_STALL_SECONDS = 3.0
_BUFFER_SECONDS = 0.04
_BLANK_SECONDS = 2.0


class Microphone:
    """Open from when it is made until `close`. Raises `DeviceUnavailable` if it cannot be."""

    def __init__(self, chosen: str | None = None) -> None:
        self.device = find_device("input", chosen)
        self._captured: queue.SimpleQueue[tuple[float, Samples]] = queue.SimpleQueue()
        self._ready: deque[Samples] = deque()
        self._resampler = Resampler(self.device.rate, RATE)
        self._chopper = Chopper(BLOCK)
        self._seconds, self._any_sound = 0.0, False
        self._stream = _open(portaudio().InputStream, self.device, self._capture)
        self._ready_until = time.monotonic()  # Only now, since a headset can take seconds to open.

    @property
    def heard_at(self) -> float:
        """When the block last read was captured, which on a busy machine may be a while ago."""
        return self._ready_until - len(self._ready) * BLOCK_SECONDS

    @property
    def drained(self) -> bool:
        """Whether the next `read` starts on a new batch of sound."""
        return not self._ready

    @property
    def seems_forbidden(self) -> bool:
        """Without permission, macOS gives zeros and no error (python-sounddevice 196)."""
        return sys.platform == "darwin" and not self._any_sound and self._seconds >= _BLANK_SECONDS

    def read(self, timeout: float = 0.1) -> Samples | None:
        """The next 20 ms at 16 kHz, or None if they are late. Raises `DeviceUnavailable` once the device is gone."""
        while not self._ready:
            try:
                captured = [self._captured.get(timeout=timeout)]
            except queue.Empty:
                if not self._stream.active or time.monotonic() - self._ready_until > _STALL_SECONDS:
                    raise DeviceUnavailable("The microphone has gone.", "Plug it back in, or type.") from None
                return None
            captured += [self._captured.get() for _ in range(self._captured.qsize())]
            self._ready_until = captured[-1][0]
            # Many interfaces leave one of two channels silent, so neither can be picked blindly.
            mono = joined([block for _, block in captured]).mean(axis=1)
            self._seconds += len(mono) / self.device.rate
            self._any_sound = self._any_sound or bool(mono.any())
            self._ready.extend(self._chopper.feed(self._resampler.feed(mono)))
        return self._ready.popleft()

    def close(self) -> None:
        self._stream.close(ignore_errors=True)

    def _capture(self, block: Samples, *_: object) -> None:
        if self._captured.qsize() < _BACKLOG_BLOCKS:
            self._captured.put((time.monotonic(), block.copy()))


class Loudspeaker:
    """Plays what it is given, in order, and silence in between: an open stream starts a reply sooner.

    `on_played` gets every block and its rate on the audio thread, for an echo canceller.
    """

    def __init__(self, chosen: str | None = None, on_played: Callable[[Samples, int], None] | None = None) -> None:
        self.device = find_device("output", chosen)
        self._on_played = on_played
        self._lock = threading.Lock()
        self._waiting: deque[Samples] = deque()
        self._resampler = Resampler(RATE, self.device.rate)
        self._held_until = time.monotonic()
        self._stream = _open(portaudio().OutputStream, self.device, self._fill)
        self._last_call = time.monotonic()
        self.delay_seconds: float = self._stream.latency

    @property
    def busy(self) -> bool:
        return bool(self._waiting) and self.working

    @property
    def waiting_seconds(self) -> float:
        with self._lock:
            return sum(map(len, self._waiting)) / self.device.rate

    @property
    def working(self) -> bool:
        return time.monotonic() - self._last_call < _STALL_SECONDS

    def play(self, samples: Samples, rate: int) -> None:
        """Queue one channel of sound at any rate, and return at once."""
        if rate != self._resampler.from_rate:
            self._resampler = Resampler(rate, self.device.rate)
        if len(converted := self._resampler.feed(samples)):
            with self._lock:
                self._waiting.append(converted)

    def hold(self, seconds: float) -> None:
        """Fall silent for a moment, and then go on from the same place."""
        self._held_until = time.monotonic() + seconds

    def stop(self) -> None:
        """Drop whatever has not been played."""
        with self._lock:
            self._waiting.clear()

    def close(self) -> None:
        self.stop()
        self._stream.close(ignore_errors=True)

    def _fill(self, out: Samples, wanted: int, *_: object) -> None:
        self._last_call = time.monotonic()
        pieces = []
        with self._lock:
            while wanted and self._waiting and self._last_call >= self._held_until:
                pieces.append(self._waiting[0][:wanted])
                wanted -= len(pieces[-1])
                self._waiting[0] = self._waiting[0][len(pieces[-1]) :]
                if not len(self._waiting[0]):
                    self._waiting.popleft()
        block = joined([*pieces, np.zeros(wanted, np.float32)])
        out[:] = block[:, np.newaxis]
        if self._on_played:
            self._on_played(block, self.device.rate)


def _open(stream_class: Any, device: Device, callback: Callable[..., None]) -> Any:
    """At the device's own rate, since many refuse any other."""
    stream = None
    try:
        stream = stream_class(
            device=device.number,
            samplerate=device.rate,
            channels=min(device.channels, 2),
            dtype="float32",
            blocksize=round(device.rate * BLOCK_SECONDS),
            latency=_BUFFER_SECONDS,
            callback=callback,
        )
        stream.start()
    except portaudio().PortAudioError as error:
        if stream:
            stream.close(ignore_errors=True)
        raise cannot_open(device, error) from error
    return stream
