"""Counts the corpora's words, as they would be said, into the trigram model with which speech is rescored.

python -m tests.training.trigrams
"""

import io
import math
import random
from collections import Counter

import numpy as np

from assistant.paths import bundled
from audio.hearing.trigrams import EDGE, FILE, ORDER, UNKNOWN, key_of, tokens_of, usual_names
from tests.training import notation
from tests.training.as_transcribed import figures_in_words
from tests.training.judge_examples import read_blocks
from tests.training.reader_examples import names_in

NOT_SPEECH = ("heard", "foreign")
DISCOUNT = 0.85


def sentences(without=()):
    """The tokens of every turn and note. `without` are texts that are held out."""
    files = [path for path in sorted(notation.CORPUS.glob("*.txt")) if path.stem not in NOT_SPEECH]
    lines = [line for path in files for line in notation.lines(path)]
    names = names_in(lines) | usual_names()
    texts = {notation.parse(line).text for line in lines}
    for block in read_blocks(composed=0):
        texts.update(block.statements, (question for question, _ in block.questions))
    rng = random.Random(0)
    return [tokens_of(figures_in_words(text, rng), names) for text in sorted(texts.difference(without))]


def estimated(turns):
    """Interpolated Kneser-Ney, as the bytes of a model. A word that was met once stands for all unknown ones."""
    met = Counter(word for turn in turns for word in turn)
    counts = Counter()
    for turn in turns:
        words = (EDGE, *(word if met[word] > 1 else UNKNOWN for word in turn), EDGE)
        counts.update(words[max(end - ORDER, 0) : end] for end in range(2, len(words) + 1))
    for order in range(ORDER, 1, -1):  # A shorter n-gram counts the different words that come before it.
        counts.update([gram[1:] for gram in counts if len(gram) == order])
    totals, spare = Counter(), Counter()
    kept = sorted((gram for gram, count in counts.items() if len(gram) < ORDER or count > 1), key=len)
    for gram, count in counts.items():
        totals[gram[:-1]] += count
        spare[gram[:-1]] += DISCOUNT if len(gram) < ORDER or count > 1 else count
    chances = {(): 1 / sum(len(gram) == 1 for gram in kept)}
    for gram in kept:
        chances[gram] = (counts[gram] - DISCOUNT + spare[gram[:-1]] * chances[gram[1:]]) / totals[gram[:-1]]
    backoffs = {gram: math.log(spare[gram] / total) for gram, total in totals.items()}
    figures = {key_of(gram): (math.log(chances[gram]), backoffs.get(gram, 0)) for gram in reversed(kept)}
    keys, file = sorted(figures), io.BytesIO()
    np.savez_compressed(file, keys=np.array(keys, np.uint32), figures=np.array([*map(figures.get, keys)], np.float16))
    return file.getvalue()


if __name__ == "__main__":
    bundled(*FILE).write_bytes(estimated(sentences()))
