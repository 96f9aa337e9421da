"""Takes Quipu's own voice out of what the microphone hears, with WebRTC's echo canceller."""

import math
import time
from collections import deque

from assistant.errors import Unavailable
from audio.samples import RATE, Chopper, Resampler, Samples, from_pcm, joined, silence, to_pcm

_FRAME = RATE // 100  # WebRTC takes exactly 10 ms at a time.
_BACKLOG_BLOCKS = 500
_ECHO_LASTS_SAMPLES = RATE
_MOST_CATCH_UP_FRAMES = 6


class EchoCanceller:
    """Give `played` to the loudspeaker as its `on_played`, and pass each microphone block through `clean`."""

    def __init__(self) -> None:
        try:
            from livekit import rtc

            self._webrtc = rtc.AudioProcessingModule(echo_cancellation=True, high_pass_filter=True)
        except (ImportError, OSError) as error:
            raise Unavailable(f"The echo canceller cannot be loaded: {error}.") from error
        self._frame = rtc.AudioFrame
        self._played: deque[tuple[float, Samples, int]] = deque(maxlen=_BACKLOG_BLOCKS)
        self._resampler = Resampler(RATE, RATE)
        self._chopper = Chopper(_FRAME)
        self._silent_samples = _ECHO_LASTS_SAMPLES
        self._skipped_frames = 0  # Played, less heard.

    def played(self, block: Samples, rate: int) -> None:
        self._played.append((time.monotonic(), block, rate))

    def clean(self, heard: Samples, heard_at: float = math.inf) -> Samples:
        """`heard` is a whole number of 10 ms frames at 16 kHz. `heard_at` keeps a reader that lags in step."""
        played = self._played_before(heard_at)
        self._silent_samples = 0 if any(frame.any() for frame in played) else self._silent_samples + len(heard)
        if self._silent_samples > _ECHO_LASTS_SAMPLES:
            self._skipped_frames += len(played) - len(heard) // _FRAME
            return heard
        self._make_up_for_rest()
        for frame in played:
            self._note(frame)
        return joined([self._cancel(frame) for frame in heard.reshape(-1, _FRAME)])

    def _played_before(self, moment: float) -> list[Samples]:
        frames = []
        while self._played and self._played[0][0] <= moment:
            _, block, rate = self._played.popleft()
            if rate != self._resampler.from_rate:
                self._resampler = Resampler(rate, RATE)
            frames += self._chopper.feed(self._resampler.feed(block))
        return frames

    def _make_up_for_rest(self) -> None:
        """It rests while nothing is played. Skipping as much of each stream keeps the delay that it has learned."""
        catch_up = self._cancel if self._skipped_frames < 0 else self._note
        for _ in range(min(abs(self._skipped_frames), _MOST_CATCH_UP_FRAMES)):
            catch_up(silence(_FRAME / RATE))
        self._skipped_frames = 0

    def _note(self, played: Samples) -> None:
        self._webrtc.process_reverse_stream(self._frame(bytearray(to_pcm(played)), RATE, 1, _FRAME))

    def _cancel(self, heard: Samples) -> Samples:
        frame = self._frame(bytearray(to_pcm(heard)), RATE, 1, _FRAME)
        self._webrtc.process_stream(frame)
        return from_pcm(frame.data.tobytes())
