"""The app's hold on a voice engine, which may be missing, still loading, or swapped for another."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.message import Message

from audio.engine import Engine, Event, MicState, OnEvent, Problem, StateChanged
from ui.app.background import explained, in_thread

if TYPE_CHECKING:
    from assistant.conversation.assistant import Assistant
    from assistant.settings import Settings

OpenEngine = Callable[["Assistant", "Settings", OnEvent], Engine]

_REPEAT_S = 0.7  # A held key repeats after a delay shorter than this, and terminals report no release.
_PATIENCE_S = 15  # The talk key, pressed while the engine loads, counts for this long. Later it would be a surprise.


@dataclass
class Heard(Message):
    event: Event


class Voice:
    def __init__(self, open_engine: OpenEngine, post: Callable[[Message], object]) -> None:
        self.state = MicState.LOADING
        self.engine: Engine | None = None
        self.muted = False
        self.hands_free = False
        self._open_engine, self._post = open_engine, post
        self._opening = asyncio.Lock()
        self._pressed_at = self._wanted_at = float("-inf")

    async def open(self, assistant: Assistant) -> None:
        """Start the engine that the settings now name, in place of any other."""
        settings = assistant.settings
        async with self._opening:
            await in_thread(self.close)
            self.hands_free = settings.hands_free and settings.use_voice
            self._tell(StateChanged(MicState.LOADING if settings.use_voice else MicState.UNAVAILABLE))
            if not settings.use_voice:
                return
            try:
                self.engine = await in_thread(lambda: self._open_engine(assistant, settings, self._tell))
            except Exception as error:
                self._tell(Problem(explained(error), "You can go on by keyboard."))
                self._tell(StateChanged(MicState.UNAVAILABLE))
                return
            if self.muted:
                self.engine.set_muted(True)
            self.engine.start()

    def close(self) -> None:
        engine, self.engine = self.engine, None
        if engine:
            engine.close()

    def enter(self, state: MicState) -> None:
        self.state = state
        if state != MicState.LOADING:
            wanted_at, self._wanted_at = self._wanted_at, float("-inf")
            if self.engine and state in (MicState.OFF, MicState.WAITING) and time.monotonic() - wanted_at < _PATIENCE_S:
                self.engine.toggle_listening()

    def press(self) -> str | None:
        """The talk key. Returns why nothing will be heard, if so."""
        before, self._pressed_at = self._pressed_at, time.monotonic()
        if self._pressed_at - before < _REPEAT_S:
            return None
        if self.muted:
            return "The microphone is muted."
        if self.state == MicState.LOADING:
            self._wanted_at = self._pressed_at
            return "The voice is still loading. Typing works meanwhile."
        if not self.engine:
            return "The voice is off. Choose a voice engine in the command palette to turn it on."
        self.engine.toggle_listening()
        return None

    def toggle_mute(self) -> None:
        self.muted = not self.muted
        if self.engine:
            self.engine.set_muted(self.muted)

    def toggle_hands_free(self) -> None:
        if self.engine:
            self.hands_free = not self.hands_free
            self.engine.set_hands_free(self.hands_free)

    def interrupt(self) -> None:
        self._wanted_at = float("-inf")
        if self.engine:
            self.engine.interrupt()

    def say(self, reply: str) -> None:
        if self.engine:
            self.engine.say(reply)

    def _tell(self, event: Event) -> None:
        self._post(Heard(event))
