"""One WebRTC connection, on an event loop of its own: sound each way, and the channel of events."""

import asyncio
import json
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Protocol

import av
import numpy as np
from aiortc import MediaStreamTrack, RTCConfiguration, RTCDataChannel, RTCPeerConnection, RTCSessionDescription
from aiortc.mediastreams import MediaStreamError

from assistant.errors import Unavailable
from assistant.providers.openai_api import OpenAICalls
from assistant.settings import Settings
from audio.realtime.session import Message
from audio.samples import RATE, Samples, frames_to_samples, to_pcm

# Quipu's own two messages, delivered among the server's.
CONNECTED = "call.connected"
ENDED = "call.ended"  # With a "reason". It is always the last.

_PLAYBACK_RATE = 48_000
_log = logging.getLogger(__name__)


class Line(Protocol):
    def next_block(self) -> Samples: ...

    def play(self, samples: Samples, rate: int) -> None: ...


class Call:
    """It dials when made. `on_message` runs on the call's thread, so it must be quick."""

    def __init__(
        self, settings: Settings, session: Message, line: Line, on_message: Callable[[Message], object]
    ) -> None:
        self._settings, self._session, self._line, self._on_message = settings, session, line, on_message
        self._loop = asyncio.new_event_loop()
        self._ending: asyncio.Future[str] = self._loop.create_future()
        self._channel: RTCDataChannel | None = None
        self._thread = threading.Thread(target=self._run, name="quipu-call", daemon=True)
        self._thread.start()

    def send(self, message: Message) -> None:
        """From any thread. A message for a call that has ended is dropped."""
        self._soon(self._send, json.dumps(message))

    def hang_up(self) -> None:
        self._soon(self._end, "Hung up.")
        self._thread.join(2)

    def _soon(self, action: Callable[[str], None], text: str) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(action, text)

    def _send(self, text: str) -> None:
        if self._channel and self._channel.readyState == "open":
            self._channel.send(text)

    def _end(self, reason: str) -> None:
        if not self._ending.done():
            self._ending.set_result(reason)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._hold())

    async def _hold(self) -> None:
        # Left to itself, aiortc asks a Google STUN server. OpenAI's end is public, so none is needed.
        peer = RTCPeerConnection(RTCConfiguration(iceServers=[]))
        dialling = asyncio.create_task(self._dial(peer))
        reason = await self._ending
        dialling.cancel()
        self._on_message({"type": ENDED, "reason": reason})
        await peer.close()

    async def _dial(self, peer: RTCPeerConnection) -> None:
        opened = asyncio.Event()
        self._channel = peer.createDataChannel("oai-events")
        self._channel.on("open", opened.set)
        self._channel.on("message", self._receive)
        self._channel.on("close", lambda: self._end("The call dropped."))
        peer.on("connectionstatechange", lambda: self._notice_failure(peer))
        peer.on("track", self._listen)
        peer.addTrack(_Voice(self._line))
        try:
            await peer.setLocalDescription(await peer.createOffer())
            answer = await asyncio.to_thread(
                OpenAICalls(self._settings).place, peer.localDescription.sdp, self._session
            )
            await peer.setRemoteDescription(RTCSessionDescription(answer, "answer"))
            await asyncio.wait_for(opened.wait(), self._settings.cloud_timeout_seconds)
        except Unavailable as error:
            self._end(str(error))
        except TimeoutError:
            self._end("The call did not connect. A firewall may be blocking UDP.")
        except Exception:  # aiortc meets a bad answer with assertions and index errors.
            _log.exception("a call could not be set up")
            self._end("The call could not be set up.")
        else:
            self._on_message({"type": CONNECTED})

    def _notice_failure(self, peer: RTCPeerConnection) -> None:
        if peer.connectionState in ("failed", "closed"):
            self._end("The call dropped.")

    def _receive(self, text: str | bytes) -> None:
        with suppress(ValueError, RecursionError):
            message = json.loads(text)
            if isinstance(message, dict) and not self._ending.done():
                self._on_message(message)

    async def _listen(self, track: MediaStreamTrack) -> None:
        mono = av.AudioResampler("flt", "mono", _PLAYBACK_RATE)
        with suppress(MediaStreamError):
            while True:
                frame = await track.recv()
                if isinstance(frame, av.AudioFrame):
                    self._line.play(frames_to_samples(mono.resample(frame)), _PLAYBACK_RATE)


class _Voice(MediaStreamTrack):
    kind = "audio"

    def __init__(self, line: Line) -> None:
        super().__init__()
        self._line, self._sent = line, 0

    async def recv(self) -> av.AudioFrame:
        block = await asyncio.to_thread(self._line.next_block)
        frame = av.AudioFrame.from_ndarray(np.frombuffer(to_pcm(block), np.int16)[np.newaxis], "s16", "mono")
        frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), self._sent
        self._sent += len(block)
        return frame
