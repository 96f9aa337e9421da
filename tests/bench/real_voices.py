"""Real people's amounts, and their talk over a kitchen's noise, from the sound to the ledger.

    python -m tests.bench.real_voices FOLDER [--only amounts|orders|pauses] [--noise-db 12]

FOLDER holds the recordings, kitchen.ogg, and two lists: numbers.jsonl ({"audio", "says", "amounts"}), each of which
is played as the answer to "how much?", and orders.jsonl ({"audio", "words"}), none of which is an entry.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from decimal import Decimal
from pathlib import Path

import numpy as np

from assistant.conversation.assistant import Assistant
from assistant.errors import BadInput
from assistant.settings import load_settings
from audio.files import FileSpeech, read_audio, write_wav
from audio.hearing.activity import FRAME, SpeechDetector
from audio.hearing.intonation import PAUSE_HEARD_SECONDS, Intonation
from audio.samples import RATE
from tests.support.programs import smart_turn


def listed_in(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def say(quipu, files, path, user):
    try:
        words, hearing = files.hear(path, quipu.names(user), quipu.question(user), quipu.subjects(user))
    except BadInput as error:
        return quipu.refuse("", str(error), user)
    return quipu.turn(words, user=user, hearing=hearing)


def amounts(quipu, files, folder):
    counts = Counter()
    for number, case in enumerate(listed_in(folder / "numbers.jsonl")):
        user = f"amount{number}"
        assert quipu.turn("I paid for dinner with Sam", user=user).status == "asked"
        result = say(quipu, files, folder / case["audio"], user)
        posted = {Decimal(entry["amount"]) for entry in result.to_json()["entries"]}
        verdict = "missed" if not posted else "right" if posted <= set(map(Decimal, case["amounts"])) else "wrong"
        counts[verdict] += 1
        if verdict != "right":
            print(f"{verdict:6} {case['says']} | {result.heard} -> {result.reply}", flush=True)
    print(f"{counts.total()} amounts:", ", ".join(f"{counts[each]} {each}" for each in ("right", "missed", "wrong")))


def in_the_kitchen(folder, noise_db):
    kitchen = read_audio(folder / "kitchen.ogg")
    for number, case in enumerate(listed_in(folder / "orders.jsonl")):
        sound = read_audio(folder / case["audio"])
        noise = np.resize(np.roll(kitchen, -number * RATE), len(sound))
        yield case, sound + noise * (sound.std() / noise.std() * 10 ** (-noise_db / 20))


def pauses(folder, noise_db):
    """Each gap inside an order, and its end, is drawn out with the recording's last sound and put to Smart Turn."""
    intonation, within, ends = Intonation(smart_turn()), [], []
    for _, sound in in_the_kitchen(folder, noise_db):
        detector, spoken, judged = SpeechDetector(), False, []
        pause = sound[-round(PAUSE_HEARD_SECONDS * RATE) :]
        for end in range(FRAME, len(sound), FRAME):
            detector.feed(sound[end - FRAME : end])
            if spoken and detector.paused:
                judged.append(intonation.sounds_unfinished(np.concatenate([sound[:end], pause])))
            spoken = detector.speaking or (spoken and not detector.paused)
        judged += [intonation.sounds_unfinished(sound)] if spoken else []
        within, ends = within + judged[:-1], ends + judged[-1:]
    print(f"Sounded unfinished: {sum(within)} of {len(within)} gaps within an order, {sum(ends)} of {len(ends)} ends")


def orders(quipu, files, folder, noise_db):
    mixed, counts = quipu.settings.home / "mixed.wav", Counter()
    for number, (case, sound) in enumerate(in_the_kitchen(folder, noise_db)):
        write_wav(mixed, sound, RATE)
        result = say(quipu, files, mixed, f"order{number}")
        wanted, heard = " ".join(case["words"]).lower().split(), re.findall(r"\w+", result.heard.lower())
        lost = [word for word in wanted if word not in heard]
        counts.update(words=len(wanted), lost=len(lost), posted=len(result.entries))
        if lost or result.entries:
            print(f"lost {' '.join(lost)} | {result.heard} -> {result.reply}", flush=True)
    share = counts["lost"] / counts["words"]
    print(f"Orders: {counts['lost']} of {counts['words']} words lost ({share:.1%}), {counts['posted']} entries posted")


def main():
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("folder", type=Path)
    options.add_argument("--only", choices=["amounts", "orders", "pauses"])
    options.add_argument("--noise-db", type=float, default=12)
    chosen = options.parse_args()
    with tempfile.TemporaryDirectory() as home, Assistant(load_settings(home=home, currency="USD")) as quipu:
        files = FileSpeech(quipu.settings)
        if chosen.only in (None, "amounts"):
            amounts(quipu, files, chosen.folder)
        if chosen.only in (None, "orders"):
            orders(quipu, files, chosen.folder, chosen.noise_db)
        if chosen.only in (None, "pauses"):
            pauses(chosen.folder, chosen.noise_db)


if __name__ == "__main__":
    main()
