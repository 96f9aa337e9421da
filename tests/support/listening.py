"""A running voice engine, with everything that it reported and when."""

import time

from audio.engine import MicState, Problem, StateChanged, TurnFinished
from audio.opening import open_engine
from tests.support.pulse import wait_until


class Session:
    def __init__(self, assistant, **settings):
        settings.setdefault("conversation_seconds", 60)  # So that a slow machine does not run out of time.
        self.events, self.turns, self.state = [], [], None
        self.settings = assistant.settings.model_copy(update=settings)
        self.engine = open_engine(assistant, self.settings, self._note)

    def __enter__(self):
        self.engine.start()
        wait_until(lambda: self.state not in (None, MicState.LOADING), 600, "the models")
        return self

    def __exit__(self, *_):
        self.engine.close()

    def _note(self, event):
        self.events.append((time.monotonic(), event))
        if isinstance(event, StateChanged):
            self.state = event.state
        elif isinstance(event, TurnFinished):
            self.turns.append(event.result)

    def of(self, kind):
        return [event for _, event in self.events if isinstance(event, kind)]

    def wait_for(self, state):
        wait_until(lambda: self.state is state, 60, f"{state}; the problems were {self.of(Problem)}")

    def wait_for_turn(self, number):
        wait_until(lambda: len(self.turns) >= number, 60, f"turn {number}")
        return self.turns[number - 1]

    def lose_patience(self):
        """From the next reply on, a second's silence closes the conversation."""
        self.settings.conversation_seconds = 1

    def listen(self):
        self.engine.toggle_listening()
        self.wait_for(MicState.LISTENING)
