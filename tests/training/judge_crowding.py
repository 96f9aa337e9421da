"""Finds what search would set beside a block's own statements, if the user had told a few thousand others."""

from collections import defaultdict
from math import log

import numpy as np

from assistant.english import lexicon
from assistant.memory.facts.retelling import to_name
from assistant.memory.facts.statements import Statement, names_in, pronoun_in
from assistant.memory.facts.terms import keywords

_SHARE_TOLD = 0.3  # Of the corpus, drawn afresh each time.
_WORDS_WORTH = 0.2
# Cosines from which another block's statement may truly answer: of the two questions, and of the two statements.
_SAME_QUESTION, _SAME_STATEMENT = 0.56, 0.68


def any_name(rng):
    return rng.choice(sorted(lexicon.wordlist("given", "names"))).title()


def in_anothers_mouth(text, rng):
    name = any_name(rng)
    return to_name(text, name) if rng.random() < 0.5 and to_name(text, name) != text else f"{name}: {text}"


class Crowd:
    def __init__(self, blocks, asides, embedder, vectors):
        """`asides` are lines of other people's talk. `vectors` keeps what has been embedded, by text."""
        self._embedder, self._vectors, self._asked = embedder, vectors, defaultdict(list)
        for block in blocks:
            for number, (text, links) in enumerate(zip(block.statements, block.links, strict=True), 1):
                if not (links and (pronoun_in(text) or Statement(text, "").is_fragment)):
                    self._asked[text] += [question for question, answers in block.questions if number in answers]
        self._asides, self._aside_matrix = asides, np.array([self._vector(text) for text in asides])
        self._texts, self._holders = list(self._asked), defaultdict(list)
        self._matrix = np.array([self._vector(text) for text in self._texts])
        for place, text in enumerate(self._texts):
            for word in set(keywords(text)):
                self._holders[word].append(place)

    def closest(self, text, block, rng):
        """Best first, and none that may answer the question `text`, or be changed by the statement."""
        scores, words = self._matrix @ self._vector(text), set(keywords(text))
        rarity = {word: log(2 + len(self._texts) / (1 + len(self._holders[word]))) for word in words}
        for word in words:
            scores[self._holders[word]] += _WORDS_WORTH * rarity[word] / sum(rarity.values())
        told = [self._texts[place] for place in np.argsort(-scores)[:80] if rng.random() < _SHARE_TOLD]
        return [each for each in told if each not in block.statements and not self._may_bear_on(each, text, block)]

    def talk(self, text, block, rng):
        """The same, from a transcript. What another person says of themselves answers nothing about the user."""
        closest = [self._asides[place] for place in np.argsort(-(self._aside_matrix @ self._vector(text)))[:6]]
        lines = rng.sample(closest, 3) + self.closest(text, block, rng)[:4]
        rng.shuffle(lines)
        return [in_anothers_mouth(line, rng) for line in lines]

    def likeness(self, one, other):
        return float(self._vector(one) @ self._vector(other))

    def _may_bear_on(self, stranger, text, block):
        named, theirs = set(names_in(text)), set(names_in(stranger))
        if theirs & {name for each in (text, *block.statements) for name in names_in(each)}:
            return self.likeness(stranger, text) >= _SAME_STATEMENT or not theirs & named
        if named:
            return False
        questions = [each for each in self._asked[stranger] if not names_in(each)]
        if self._asked[stranger] and not questions and stranger.startswith(tuple(theirs)):
            return False  # It is about somebody who was not asked about.
        questions += [] if stranger.startswith(tuple(theirs)) else [stranger]
        return any(self.likeness(each, text) >= _SAME_QUESTION for each in questions) or any(
            self.likeness(stranger, each) >= _SAME_STATEMENT for each in block.statements
        )

    def _vector(self, text):
        if text not in self._vectors:
            self._vectors[text] = self._embedder.embed([text])[0]
        return self._vectors[text]
