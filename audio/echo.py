"""Takes Quipu's own voice out of what the microphone hears, with WebRTC's echo canceller."""

from collections import deque

from assistant.errors import Unavailable
from audio.samples import RATE, Chopper, Resampler, Samples, from_pcm, joined, to_pcm

_FRAME = RATE // 100  # WebRTC takes exactly 10 ms at a time.
_BACKLOG_BLOCKS = 100


class EchoCanceller:
    """Give `played` to the loudspeaker as its `on_played`, and pass each microphone block through `clean`."""

    def __init__(self) -> None:
        try:
            from livekit import rtc

            self._webrtc = rtc.AudioProcessingModule(echo_cancellation=True, high_pass_filter=True)
        except (ImportError, OSError) as error:
            raise Unavailable(f"The echo canceller cannot be loaded: {error}.") from error
        self._frame = rtc.AudioFrame
        self._played: deque[tuple[Samples, int]] = deque(maxlen=_BACKLOG_BLOCKS)
        self._resampler = Resampler(RATE, RATE)
        self._chopper = Chopper(_FRAME)

    def played(self, block: Samples, rate: int) -> None:
        self._played.append((block, rate))

    def clean(self, heard: Samples) -> Samples:
        """`heard` is a whole number of 10 ms frames at 16 kHz."""
        while self._played:
            block, rate = self._played.popleft()
            if rate != self._resampler.from_rate:
                self._resampler = Resampler(rate, RATE)
            for piece in self._chopper.feed(self._resampler.feed(block)):
                self._webrtc.process_reverse_stream(self._frame(to_pcm(piece), RATE, 1, _FRAME))
        frames = [self._frame(bytearray(to_pcm(piece)), RATE, 1, _FRAME) for piece in heard.reshape(-1, _FRAME)]
        for frame in frames:
            self._webrtc.process_stream(frame)
        return joined([from_pcm(frame.data.tobytes()) for frame in frames])
