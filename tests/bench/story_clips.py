"""Speaks every turn of some stories, so that a story can be played aloud and typed, and the two compared.

    python -m tests.bench.story_clips STORIES.jsonl FOLDER --voices VOICE... [--noises NOISE...]

A voice is one of `tests.support.speech`'s, or a Kokoro voice's .bin file. A noise is one of NOISES, or a recording.
Each story has one voice and one room, with noise 20 dB below the speech. A turn's file is FOLDER/ID-01.wav.
"""

import argparse
import json
import random
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np

from audio.files import read_audio, write_wav
from audio.samples import RATE, resample
from tests.bench.kokoro import kokoro_speech
from tests.support.speech import clatter, in_room, music, noise, speech

NOISES = {"hiss": noise, "clatter": clatter, "music": music, "rumble": partial(noise, slope=2)}
NOISE_DB = 20


def recorded(path):
    sound = read_audio(Path(path))
    return lambda seconds, seed: np.resize(np.roll(sound, seed * RATE // 10), round(seconds * RATE))


def main():
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("stories", type=Path)
    options.add_argument("folder", type=Path)
    options.add_argument("--voices", nargs="+", required=True)
    options.add_argument("--noises", nargs="+", default=list(NOISES))
    chosen = options.parse_args()
    chosen.folder.mkdir(parents=True, exist_ok=True)
    for line, voice in zip(chosen.stories.read_text(encoding="utf-8").splitlines(), cycle(chosen.voices)):
        story = json.loads(line)
        draw = random.Random(story["id"])
        rate, echo_seconds = draw.choice([15_400, RATE, 16_600]), draw.choice([0, 0.2])
        kind = draw.choice(chosen.noises)
        make_noise = NOISES.get(kind) or recorded(kind)
        for number, turn in enumerate(story["turns"], 1):
            seed = draw.randrange(10_000)
            said = kokoro_speech(turn["text"], Path(voice)) if voice.endswith(".bin") else speech(turn["text"], voice)
            sound = in_room(resample(said, rate), seed, echo_seconds)
            behind = make_noise(len(sound) / RATE + 1, seed)[: len(sound)]
            sound += behind * (sound.std() / behind.std() * 10 ** (-NOISE_DB / 20))
            write_wav(chosen.folder / f"{story['id']}-{number:02}.wav", sound, RATE)


if __name__ == "__main__":
    main()
