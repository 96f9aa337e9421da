"""The app, listening hands-free to silence, noise, clatter and music: what it posts, and its processor and memory use.

    python -m tests.bench.voice_soak [--minutes 10] [--open]

It runs the real `quipu` in a pseudo-terminal, and reads /proc, so it is for Linux.
With --open, a conversation is open throughout, and anything taken for words would be answered.
"""

import argparse
import os
import pty
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from assistant.conversation.assistant import Assistant
from assistant.settings import load_settings
from audio.samples import RATE, joined, silence
from tests.support.pulse import Pulse, wait_until
from tests.support.speech import clatter, music, noise, speech, with_pauses

QUIET_SECONDS_TO_CLOSE = 3
FIRST_TURN = "Hey Keepoo, I paid sixty dollars for dinner with Sam and Elena."
UNCLEAR_FACT = (  # Its rare words set off a beam search.
    "Hey Keepoo, remember that the chiropodist in Llanelli is called Szczepanski, "
    "and that her rooms are above the haberdashery behind the Quarrymen's Arms."
)
QUESTION = "Hey Keepoo, where is the garden hose kept?"
PLACES = [
    *["spare key", "blue umbrella", "garden hose", "camping stove", "old camera"],
    *["picnic basket", "tool box", "step ladder", "bicycle pump", "sewing kit"],
]


def one_minute(seed):
    return joined(
        [
            silence(10),
            noise(10, seed, 0),
            clatter(10, seed),
            noise(10, seed, 2, 0.1),
            music(10, seed),
            noise(10, seed, 1, 0.002),
        ]
    )


def processor_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(process, field="VmRSS"):
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def drain(terminal):
    with suppress(OSError):
        while os.read(terminal, 65536):
            pass


def listening_for_good(pulse):
    """The microphone is also opened for a moment at the start, to see that it is there."""
    return all(time.sleep(1) or pulse.microphones_open() for _ in range(5))


def count(quipu, table):
    with quipu.database.read() as tx:
        return tx.rows(f"SELECT count(*) FROM {table}")[0][0]


def main():
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("--minutes", type=int, default=10)
    options.add_argument("--open", action="store_true")
    chosen = options.parse_args()
    with tempfile.TemporaryDirectory() as home, Assistant(load_settings(home=home)) as quipu, Pulse() as pulse:
        quipu.turn("My roommates are Sam and Elena")
        sentences = [
            f"The {thing} is kept in the cupboard under the stairs, and whoever borrows it should put it back that day."
            for thing in PLACES
        ]
        parts = [part for text in [*sentences, "That is everything."] for part in (0.4, text)]
        long_turn = with_pauses("Hey Keepoo, remember this.", *parts)
        ours, theirs = pty.openpty()
        told = {"QUIPU_HOME": home, "QUIPU_HANDS_FREE": "1", "TERM": "xterm-256color", "COLUMNS": "100", "LINES": "30"}
        told["QUIPU_CONVERSATION_SECONDS"] = str(600 if chosen.open else QUIET_SECONDS_TO_CLOSE)
        command = [sys.executable, "-c", "from ui.start import main; main()"]
        app = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env={**os.environ, **told})
        threading.Thread(target=drain, args=[ours], daemon=True).start()
        try:
            wait_until(lambda: app.poll() is not None or listening_for_good(pulse), 600, "the app")
            assert app.poll() is None, "The app did not start."
            # Real turns first, so that every model has been used and the peak includes the longest speech.
            for number, sound in enumerate([speech(FIRST_TURN), long_turn, speech(UNCLEAR_FACT), speech(QUESTION)], 2):
                with pulse.recording() as tape:
                    pulse.speak(sound)
                    wait_until(lambda number=number: count(quipu, "turns") >= number, 240, f"turn {number - 1}")
                    tape.wait_for_sound()
                    tape.wait_for_quiet(QUIET_SECONDS_TO_CLOSE + 1, 180)
            with quipu.database.read() as tx:
                words = max(tx.column("SELECT words FROM turns"), key=len)
            print(
                f"{len(long_turn) / RATE:.0f} s of speech were one turn of {len(words.split())} words: ...{words[-40:]}"
            )
            before = {table: count(quipu, table) for table in ("entries", "turns")}
            began, used, sizes = time.monotonic(), processor_seconds(app), [megabytes(app)]
            for minute in range(chosen.minutes):
                pulse.speak(one_minute(minute))
                sizes.append(megabytes(app))
            share = (processor_seconds(app) - used) / (time.monotonic() - began)
            peak, mapped = megabytes(app, "VmHWM"), megabytes(app, "RssFile")
        finally:
            app.terminate()
            app.wait()
        print(f"In {chosen.minutes} minutes:", ", ".join(f"{count(quipu, t) - n} new {t}" for t, n in before.items()))
    print(f"Processor: {share:.1%} of one core")
    print("Resident MB, minute by minute:", *(f"{size:.0f}" for size in sizes), f"(peak {peak:.0f})")
    print(f"Of the last, {mapped:.0f} MB are mapped files.")


if __name__ == "__main__":
    main()
