"""Speech, noise and rooms for tests, made as they run. Everything is 16 kHz, one channel."""

import subprocess
from functools import cache

import numpy as np

from audio.files import write_wav
from audio.samples import RATE, from_pcm, joined, resample, silence
from audio.speaking.aloud import in_words
from audio.speaking.voice import Voice
from tests.support.programs import need

SPEAKER = "en_US-john-medium"  # Not Quipu's own voice.


@cache
def steady_voice(name):
    """Piper's noise cannot be seeded, so it is turned off: the same words always give the same sound."""
    voice = Voice(name)
    voice.piper.config.noise_scale = voice.piper.config.noise_w_scale = 0
    return voice


@cache
def speech(text, voice=SPEAKER, pace=1.0):
    """`voice` is a Piper voice, `espeak:NAME`, `flite:NAME` or `festival:NAME`. No silence is left at either end."""
    program, _, name = voice.rpartition(":")
    if program:
        samples, rate = _from_program(program, name, in_words(text), pace)
    else:
        from piper import SynthesisConfig

        chunks = steady_voice(name).piper.synthesize(in_words(text), SynthesisConfig(length_scale=pace))
        samples, rate = joined([chunk.audio_float_array for chunk in chunks]), steady_voice(name).rate
    samples = resample(samples, rate)
    samples = samples * np.float32(0.5 / np.abs(samples).max())
    audible = np.flatnonzero(np.abs(samples) > 0.005)
    return samples[audible[0] : audible[-1]]


def _from_program(program, name, text, pace):
    command = {
        "espeak": ["espeak-ng", "-v", name, "-s", str(round(160 / pace)), "--stdout", text],
        "flite": ["flite", "-voice", name, "--setf", f"duration_stretch={pace}", "-t", text, "-o", "/dev/stdout"],
        "festival": ["text2wave", "-eval", f"(voice_{name})"],  # At its own pace.
    }[program]
    need(command[0])
    wav = subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
    return from_pcm(wav[44:]), int.from_bytes(wav[24:28], "little")


def with_pauses(*parts):
    """Text is spoken, and a number is that many seconds of silence."""
    return joined([speech(part) if isinstance(part, str) else silence(part) for part in parts])


def speech_file(path, text, voice=SPEAKER):
    write_wav(path, joined([silence(0.2), speech(text, voice), silence(0.3)]), RATE)
    return path


def noise(seconds, seed=0, slope=1.0, loudness=0.03):
    """White at `slope` 0, pink at 1, a rumble at 2."""
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=round(seconds * RATE / 2) * 2))
    samples = np.fft.irfft(spectrum / np.maximum(np.linspace(0, RATE / 2, len(spectrum)), 50) ** (slope / 2))
    return (samples * loudness / samples.std()).astype(np.float32)


def music(seconds, seed=0):
    """Plucked chords, four to the second."""
    random = np.random.default_rng(seed)
    time = np.arange(RATE // 4) / RATE
    chords = []
    for root in random.choice([0, 2, 4, 5, 7, 9], round(seconds * 4)):
        pitches = [220 * 2 ** ((root + step) / 12) for step in (-12, 0, 4, 7)]
        tones = sum(np.sin(2 * np.pi * pitch * n * time) / n for pitch in pitches for n in range(1, 6))
        chords.append((0.05 * tones * np.exp(-6 * time)).astype(np.float32))
    return joined(chords)


def clatter(seconds, seed=0):
    """Knocks and rings, like shopping being put away."""
    random = np.random.default_rng(seed)
    samples = noise(seconds, seed, loudness=0.002)
    time = np.arange(RATE // 4) / RATE
    for start in random.integers(0, len(samples) - len(time), round(seconds * 2)):
        ring = np.sin(2 * np.pi * random.uniform(150, 3000) * time) + random.normal(size=len(time))
        samples[start : start + len(time)] += random.uniform(0.05, 0.25) * ring * np.exp(-random.uniform(15, 60) * time)
    return samples


def in_room(samples, seed=0, echo_seconds=0.0, noise_db=None):
    """With reverberation that takes `echo_seconds` to fall by 60 dB, and noise `noise_db` below the speech."""
    loudness = samples.std()
    samples = joined([silence(0.3), samples, silence(0.4)])
    if echo_seconds:
        time = np.arange(round(echo_seconds * RATE)) / RATE
        walls = np.random.default_rng(seed).normal(size=len(time)) * 10 ** (-3 * time / echo_seconds)
        walls *= 0.5 / np.linalg.norm(walls)
        walls[0] = 1
        size = len(samples) + len(walls)
        samples = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(walls, size))[: len(samples)]
    if noise_db is not None:
        hiss = noise(len(samples) / RATE + 0.1, seed, seed % 3 * 0.75, loudness * 10 ** (-noise_db / 20))
        samples = samples + hiss[: len(samples)]
    return samples.astype(np.float32)
