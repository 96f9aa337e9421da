"""Quipu's own work between a transcript and the request for a response, against a local typed turn.

Run with `python -m tests.bench.realtime`. Two equal databases take the same sentences in alternation, one typed and
one on a call. No network is involved: the clock stops when `response.create` has been serialised.
"""

import json
import tempfile
import time
from pathlib import Path
from statistics import median

from assistant.conversation.assistant import Assistant
from assistant.providers.minilm import MiniLM
from assistant.settings import load_settings
from audio.realtime.dialogue import Dialogue

ROUNDS = 150
SENTENCES = {
    "settled by the local parser": "I paid {n} for dinner with Sam and Priya",
    "handed to the model": "Pagué {n} por la cena con Sam",
}


class Line:
    def __init__(self, assistant):
        self.asked_at = None
        self.dialogue = Dialogue(assistant, lambda event: None, lambda: None)
        self.dialogue.connected(self._send)

    def _send(self, message):
        json.dumps(message)
        if message["type"] == "response.create":
            self.asked_at = time.perf_counter()

    def seconds(self, words):
        heard = {"type": "conversation.item.input_audio_transcription.completed", "item_id": words, "transcript": words}
        started = time.perf_counter()
        self.dialogue.receive(heard)
        self.dialogue.advance()
        self.dialogue.receive({"type": "response.done", "response": {"status": "cancelled"}})
        return self.asked_at - started


def typed_seconds(assistant, words):
    started = time.perf_counter()
    assistant.turn(words, channel="app")
    return time.perf_counter() - started


def main():
    embedder = MiniLM()
    with (
        tempfile.TemporaryDirectory() as folder,
        Assistant(load_settings(home=Path(folder, "typed"), provider="local"), embedder=embedder) as typed,
        Assistant(load_settings(home=Path(folder, "called"), provider="local"), embedder=embedder) as called,
    ):
        line = Line(called)
        times = {name: ([], []) for name in SENTENCES}
        for n in range(ROUNDS):
            for name, sentence in SENTENCES.items():
                words = sentence.format(n=10 + n)
                # Whichever goes second finds the words in the caches, so they take turns to go first.
                for side in (n % 2, 1 - n % 2):
                    times[name][side].append(line.seconds(words) if side else typed_seconds(typed, words))
    for name, (by_keyboard, by_call) in times.items():
        typed_ms, call_ms = 1000 * median(by_keyboard), 1000 * median(by_call)
        print(f"{name}: typed {typed_ms:.1f} ms, on a call {call_ms:.1f} ms, ratio {call_ms / typed_ms:.2f}")
    total_typed, total_call = (sum(median(pair[side]) for pair in times.values()) for side in (0, 1))
    print(f"both alike: ratio {total_call / total_typed:.2f}")


if __name__ == "__main__":
    main()
