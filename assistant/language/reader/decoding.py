"""The network's scores as frames: the best reading, and those that it nearly chose."""

import heapq
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from assistant.commands.frame import ACTS, ROLES, UNMARKED, Frame, Reading, Rival, Slot
from assistant.english.numbers import mark_numbers
from assistant.english.tokens import tokens
from assistant.language.reader.encoding import Word
from assistant.language.reader.linking import LINKED_ROLES, links_of
from assistant.limits import MAX_SLOTS

FLAGS = ("opens_slot", "opens_frame", "every_frame")
_WORTH_WEIGHING = 0.02
_CLOSE = 4  # The logit of that probability.
_MOST_RIVALS = 8
_LEADING_ON = frozenset({"the", "my", "our", "of", "in"})  # No slot ends in one of these.
_ARTICLES = frozenset({"the", "The", "an"})  # Nor is one of these a slot by itself.
_STOPS = frozenset(',.;:!?()[]/+&=*@"“”–—…')

Array = NDArray[np.float32]
Pair = tuple[int, int]


@dataclass(frozen=True)
class Scores:
    """Calibrated logits, a row for each word. Role 0 is no role, which is how a figure is marked beside the point."""

    roles: Array
    acts: Array
    flags: Array
    links: Array


@dataclass(frozen=True)
class _Choice:
    roles: tuple[int, ...]
    flags: frozenset[Pair]  # A word and one of its FLAGS.
    links: frozenset[Pair] = frozenset()  # Two words whose link is taken to be the opposite of the network's.
    act: Pair | None = None  # A frame's first word, and an act in place of its best.

    def with_role(self, words: Sequence[int], role: int) -> Self:
        return replace(self, roles=(*self.roles[: words[0]], *[role] * len(words), *self.roles[words[-1] + 1 :]))

    def toggling(self, flags: Set[Pair] = frozenset(), links: Set[Pair] = frozenset()) -> Self:
        return replace(self, flags=self.flags ^ frozenset(flags), links=self.links ^ frozenset(links))


def decode(text: str, words: Sequence[Word], scores: Scores) -> Reading:
    scores = _by_written_word(text, words, scores)
    best = _Choice(
        roles=tuple(scores.roles.argmax(axis=1).tolist()),
        flags=_pairs(scores.flags > 0),
    )
    return Reading(_frames(text, words, scores, best), _rivals(text, words, scores, best))


def _rivals(text: str, words: Sequence[Word], scores: Scores, best: _Choice) -> tuple[Rival, ...]:
    frames = _frames(text, words, scores, best)
    rivals: dict[tuple[Frame, ...], Rival] = {}
    for probability, change in heapq.nlargest(2 * _MOST_RIVALS, _near_misses(scores, best), key=lambda miss: miss[0]):
        if probability < _WORTH_WEIGHING or len(rivals) == _MOST_RIVALS:
            break
        if (other := _frames(text, words, scores, choice := change())) != frames:
            rivals.setdefault(other, Rival(other, probability, partial(_rivals, text, words, scores, choice)))
    return tuple(rivals.values())


def _by_written_word(text: str, words: Sequence[Word], scores: Scores) -> Scores:
    """What is written as one word has one role, and nothing begins inside it: "£96", "Sam's". So has a figure."""
    roles, flags = scores.roles.copy(), scores.flags.copy()
    role_at = dict(zip((word.start for word in words), roles.argmax(axis=1).tolist(), strict=True))
    inside: set[int] = set()
    for mark in (mark for mark in mark_numbers(tokens(text)) if mark.kind == "number"):
        # Two roles within what looks like one figure are two figures: "sixty three ways".
        said = {role_at.get(place) for place in range(mark.start, mark.end)} - {None, 0}
        if len(said) == 1 or (mark.value.is_money and not mark.value.larger):
            inside.update(range(mark.start + 1, mark.end))
    firsts = [i for i, word in enumerate(words) if not i or not (word.start in inside or _are_one(words[i - 1], word))]
    for first, end in pairwise([*firsts, len(words)]):
        possessive = end - first > 1 and words[end - 1].text[0] in "'’`"
        roles[first:end] = roles[first : end - possessive].mean(axis=0)
        flags[first + 1 : end, :2] = -30
    flags[[i for i in range(1, len(words)) if words[i - 1].text.lower() in _LEADING_ON], 0] = -30
    return replace(scores, roles=roles, flags=flags)


def _are_one(one: Word, other: Word) -> bool:
    run_together = one.text.isalpha() and other.text[0].isdigit()  # "Pizza30", "x2".
    return one.end == other.start and _STOPS.isdisjoint((one.text, other.text)) and not run_together


def _near_misses(scores: Scores, best: _Choice) -> Iterator[tuple[float, Callable[[], _Choice]]]:
    """Each decision that could have gone otherwise, and a way to make it so. Only the likeliest are ever made."""
    for first, end in _pieces(best):
        acts = _softmax(scores.acts[first:end].mean(axis=0))
        for act in np.argsort(-acts)[1:4].tolist():
            yield float(acts[act]), partial(replace, best, act=(first, act))
    roles = _softmax(scores.roles)
    second = np.argsort(-roles, axis=1)[:, 1].tolist()
    yield from _slots_in_another_role(roles, best)
    keys = [(best.roles[word], role, roles[word, role] >= _WORTH_WEIGHING) for word, role in enumerate(second)]
    for (_, role, _), run in groupby(range(len(keys)), key=keys.__getitem__):
        places = list(run)
        yield float(roles[places, role].mean()), partial(best.with_role, places, role)
    linkable = {first for first, _ in _spans(best) if ROLES[best.roles[first] - 1] in LINKED_ROLES}
    for word, flag in _pairs(np.abs(scores.flags) < _CLOSE):
        if best.roles[word] or FLAGS[flag] == "opens_frame":
            yield _odds_against(scores.flags[word, flag]), partial(best.toggling, flags={(word, flag)})
    for pair in _pairs(np.triu(np.abs(scores.links) < _CLOSE, 1)):
        if linkable.issuperset(pair):
            yield _odds_against(scores.links[pair]), partial(best.toggling, links={pair})


def _slots_in_another_role(roles: Array, best: _Choice) -> Iterator[tuple[float, Callable[[], _Choice]]]:
    for first, end in _spans(best):
        chances = roles[first:end].mean(axis=0)
        for role in np.argsort(-chances)[:3].tolist():
            if role != best.roles[first] and chances[role] < 0.5:
                yield float(chances[role]), partial(best.with_role, range(first, end), role)


def _frames(text: str, words: Sequence[Word], scores: Scores, choice: _Choice) -> tuple[Frame, ...]:
    spans = _spans(choice)
    linkable = {first: role for first, _ in spans if (role := ROLES[choice.roles[first] - 1]) in LINKED_ROLES}

    def logit(one: int, other: int) -> float:
        return float(scores.links[one, other]) * (-1 if (one, other) in choice.links else 1)

    links = links_of(linkable, logit) if len(spans) <= MAX_SLOTS else {}
    slots = {
        first: Slot(
            role=ROLES[choice.roles[first] - 1],
            text=text[words[first].start : words[end - 1].end],
            start=words[first].start,
            link=links.get(first, 0),
        )
        for first, end in spans
        if end - first > 1 or words[first].text not in _ARTICLES
    }
    frames, shared = [], {word for word in slots if _has(choice, word, "every_frame")}
    for first, end in _pieces(choice):
        act = choice.act[1] if choice.act and choice.act[0] == first else scores.acts[first:end].mean(axis=0).argmax()
        within = slots.keys() & range(first, end)
        filled = {slots[word].role for word in within}  # What a frame says for itself overrules what is said of all.
        own = map(slots.__getitem__, sorted(within | {word for word in shared if slots[word].role not in filled}))
        start = words[first].start
        frames.append(
            Frame(ACTS[act], text[start : words[end - 1].end], () if ACTS[act] in UNMARKED else tuple(own), start)
        )
    return tuple(frames)


def _pieces(choice: _Choice) -> list[Pair]:
    opening = {word for word in range(1, len(choice.roles)) if _has(choice, word, "opens_frame")}
    firsts = sorted(word for word in opening if word - 1 not in opening)  # "And" is no frame.
    return list(pairwise([0, *firsts, len(choice.roles)]))


def _spans(choice: _Choice) -> list[Pair]:
    roles = choice.roles
    # Only people and their parts are listed with nothing between them.
    listed = [
        bool(role) and ROLES[role - 1] in LINKED_ROLES and _has(choice, w, "opens_slot") for w, role in enumerate(roles)
    ]
    firsts = [word for word in range(len(roles)) if not word or roles[word] != roles[word - 1] or listed[word]]
    return [(first, end) for first, end in pairwise([*firsts, len(roles)]) if roles[first]]


def _pairs(chosen: NDArray[np.bool_]) -> frozenset[Pair]:
    return frozenset((row, column) for row, column in np.argwhere(chosen).tolist())


def _has(choice: _Choice, word: int, flag: str) -> bool:
    return (word, FLAGS.index(flag)) in choice.flags


def _softmax(logits: Array) -> Array:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Array = raised / raised.sum(axis=-1, keepdims=True)
    return probabilities


def _odds_against(logit: float) -> float:
    return float(1 / (1 + np.exp(min(abs(logit), 30))))
