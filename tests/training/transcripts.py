"""Speaks lines of the reader's corpus, and labels what Whisper makes of them.

    python -m tests.training.transcripts COUNT [SEED]

Each line is followed by the words that changed. Read those before they go into `turns/heard.txt`: where the meaning
was lost, the labels that were carried over are wrong.
"""

import random
import re
import sys
from dataclasses import replace
from difflib import SequenceMatcher

from assistant.commands.frame import PEOPLE
from audio.hearing.interpreting import hints_for, interpret
from audio.hearing.recognisers.whisper import Whisper
from audio.samples import RATE, resample
from tests.support.speech import in_room, speech
from tests.training import notation
from tests.training.as_transcribed import figures_in_words
from tests.training.reader_examples import names_in

SOURCES = ("spoken", "everyday", "stories", "voices", "months", "year", "oblique", "broad", "household")
VOICES = ("en_US-john-medium", "en_US-ljspeech-medium", "flite:slt", "flite:rms", "flite:awb")
_WORD = re.compile(r"[$£€]?\d[\d,]*(?:\.\d+)?\w*%?|[\w']+")


def can_be_said(line):
    turn = notation.parse(line)
    plain = re.fullmatch(r"[A-Za-z0-9 ,.'?!$£€%-]+", turn.text)
    return plain and len(turn.frames) == 1 and turn.frames[0].slots and 5 <= len(turn.text.split()) <= 22


def in_some_voice(text, rng):
    sound = resample(speech(text, rng.choice(VOICES), rng.uniform(0.9, 1.1)), rng.choice([15_400, RATE, 16_600]))
    return in_room(sound, rng.randrange(1000), rng.choice([0, 0.2]), rng.choice([None, 20, 15]))


def heard(whisper, text, names, rng):
    hints = hints_for(names, None)
    utterance = whisper.begin(hints)
    utterance.feed(in_some_voice(text, rng))
    return interpret(replace(utterance.transcript(), weigh=None), hints)[0]


def relabelled(frame, transcript):
    """The frame with its slots on the transcript's words, and what changed."""
    said = [(word, _slot_at(frame, found)) for found in _WORD.finditer(frame.words) for word in _aloud(found[0])]
    words, spans, changes = list(_WORD.finditer(transcript)), {}, []
    ours, theirs = [word for word, _ in said], [word[0].lower() for word in words]
    for kind, start, end, first, last in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if kind != "equal" and {*ours[start:end], *theirs[first:last]} - {"and", "a", "one"}:
            changes.append(f"{' '.join(ours[start:end])}>{' '.join(theirs[first:last])}")
        for at in range(first, last) if end > start else ():
            spans.setdefault(said[start + (at - first) * (end - start) // (last - first)][1], []).append(words[at])
    slots = [
        replace(slot, start=span[0].start(), text=transcript[span[0].start() : span[-1].end()])
        for slot in frame.slots
        if (span := spans.get(slot))
    ]
    lost = [f"lost {slot.role}" for slot in frame.slots if slot not in spans]
    return replace(frame, words=transcript, slots=tuple(slots)), [*changes, *lost]


def _slot_at(frame, word):
    return next((s for s in frame.slots if s.start < word.end() and word.start() < s.start + len(s.text)), None)


def _aloud(word):
    return re.findall(r"[\w']+", figures_in_words(word, random.Random(0)).lower())


def main(count, seed=0):
    rng, whisper = random.Random(seed), Whisper()
    corpus = [line for source in SOURCES for line in notation.lines(notation.CORPUS / f"{source}.txt")]
    names = names_in(corpus)
    for turn in map(notation.parse, rng.sample(list(filter(can_be_said, corpus)), count)):
        people = {slot.text.removesuffix("'s").title() for slot in turn.frames[0].all(*PEOPLE)} & names
        if transcript := heard(whisper, turn.text, sorted(people), rng):
            frame, changes = relabelled(turn.frames[0], transcript)
            before = f"@{turn.before} " if turn.before else ""
            print(f"{before}{notation.show([frame])}\t{'; '.join(changes)}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
