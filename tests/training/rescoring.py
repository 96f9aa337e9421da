"""Fits the weights in `audio.hearing.recognisers.plausibility` to spoken lines of the corpus, and prints them.

    python -m tests.training.rescoring [COUNT]

Whisper small hears each line, in about two seconds. Every change that its search finds is an example if either it or
the words that it would replace are exactly what was said. The trigrams are counted without these lines.
"""

import random
import re
import sys

import numpy as np

from assistant.commands.frame import PEOPLE
from audio.files import speech_in
from audio.hearing.recognisers.plausibility import WEIGHTS, features
from audio.hearing.recognisers.protocol import Hints
from audio.hearing.recognisers.rescoring import leads, text_with
from audio.hearing.recognisers.whisper import Whisper
from audio.hearing.trigrams import Trigrams
from tests.training import notation
from tests.training.as_transcribed import figures_in_words
from tests.training.reader_examples import names_in
from tests.training.transcripts import SOURCES, can_be_said, in_some_voice
from tests.training.trigrams import estimated, sentences

KNOWN_NAME, KNOWN_THING = 0.8, 0.3  # How often the speaker has told of them before.


def spoken_lines(count, rng):
    """The text of each, its sound, and the hints that a household with other people and things too would give."""
    corpus = [line for source in (*SOURCES, "notes") for line in notation.lines(notation.CORPUS / f"{source}.txt")]
    names, turns = names_in(corpus), [*map(notation.parse, filter(can_be_said, corpus))]
    things = [slot.text for turn in turns for slot in turn.frames[0].all("thing")]
    for turn in rng.sample(turns, count):
        people = sorted({slot.text.removesuffix("'s").title() for slot in turn.frames[0].all(*PEOPLE)} & names)
        known = [name for name in people if rng.random() < KNOWN_NAME] + rng.sample(sorted(names), rng.randint(1, 3))
        bought = [slot.text for slot in turn.frames[0].all("thing") if rng.random() < KNOWN_THING]
        subjects = re.findall(r"[^\W\d]{3,}", " ".join(bought + rng.sample(things, rng.randint(2, 10))))
        if (sound := speech_in(in_some_voice(turn.text, rng))) is not None:
            yield turn.text, sound, Hints(tuple(sorted(known)), subjects=tuple(sorted(set(subjects))))


def examples(said, transcript, hints, model):
    """The features of each change, with the recogniser's own lead first, and whether it is right."""
    words, truth = transcript.words, _plain(figures_in_words(said, random.Random(0)))
    before = features(transcript.text, hints, model)
    for change, lead in leads(words, transcript.n_best(), hints).items():
        ours, changed = transcript.text.split(), text_with(words, [change])
        first = max(change.start - 1, 0)
        spans = ours[first : change.end + 1], changed.split()[first : change.start + len(change.words) + 1]
        was_right, is_right = (_plain(" ".join(span)) in truth for span in spans)
        if was_right != is_right:
            after = features(changed, hints, model)
            yield [lead, *(after[name] - before[name] for name in WEIGHTS)], is_right


def fitted(table, right):
    """Logistic regression, by Newton's method."""
    weights = np.zeros(table.shape[1])
    for _ in range(30):
        chances = (1 + np.tanh(table @ weights / 2)) / 2
        curvature = (table.T * chances * (1 - chances)) @ table + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, table.T @ (chances - right) + weights)
    return weights


def _plain(text):
    words = re.findall(r"\w+", text.lower().replace("'", ""))
    return f" {' '.join(words)} "


def main(count=1000):
    lines, whisper, found = list(spoken_lines(count, random.Random(0))), Whisper("small"), []
    model = Trigrams(estimated(sentences(without=[said for said, _, _ in lines])))
    for said, sound, hints in lines:
        utterance = whisper.begin(hints)
        utterance.feed(sound)
        if (transcript := utterance.transcript()).n_best:
            found += examples(said, transcript, hints, model)
    table, right = map(np.array, zip(*found, strict=True))
    scale, *weights = fitted(table, right)
    print(f"{len(right)} changes, {right.sum()} of them right. The recogniser's own odds count {scale:.2f}.")
    print({name: round(float(weight / scale), 2) for name, weight in zip(WEIGHTS, weights, strict=True)})


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
