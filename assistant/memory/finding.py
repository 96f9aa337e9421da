"""Finds the memories that might bear on some words, for the judge or the code that then reads them closely."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from math import log

from assistant.commands.money import ME
from assistant.memory import rows
from assistant.memory.facts.statements import names_in, subject_of
from assistant.memory.facts.terms import keywords, meanings, mentions, plain_words
from assistant.memory.facts.words import listed
from assistant.memory.history import latest
from assistant.memory.records import Kind, Memory
from assistant.store import search
from assistant.store.change import Change, View

_ALL_UP_TO = 60
_MOST_FOUND = 1_000
_DEPTH, _NEWEST, _FADING = 25, 15, 0.97
_DEPTH_ASKED = 100  # A question is like all that is known of everybody's dog, or birthday.
_SEEDS, _AROUND, _SITTING = 12, (-2, -1, 1, 2), timedelta(minutes=10)
_WORDS_WORTH = 0.3  # What holding all of the words adds to a cosine.
_SETTING_WORTH = 0.4


@dataclass(frozen=True)
class Match:
    memory: Memory
    cosine: float
    overlap: float  # The share of the words that it holds, rare ones counting for more.
    prior: float = 0.0  # How much likelier than others it is to be asked about, whatever the words.
    setting: float = 0.0  # The likeness of the closest that was told along with it.

    @property
    def likeness(self) -> float:
        return self.cosine + _WORDS_WORTH * self.overlap

    @property
    def score(self) -> float:
        return self.likeness + self.prior + _SETTING_WORTH * self.setting


def candidates(view: View, text: str, kind: Kind, limit: int = 30) -> list[Memory]:
    """By words alone. In any state, newest first."""
    found: list[Memory] = []
    terms = [*keywords(text), *meanings(text)]
    for shelf in _shelves(view, kind):
        small = shelf.size <= min(_ALL_UP_TO, 2 * limit)
        places = range(1, shelf.size + 1) if small else dict(_overlaps(view, shelf, terms).most_common(limit))
        found += rows.at_places(view, shelf, places)
    return sorted(found, key=lambda memory: -memory.seq)


def matches(change: Change, text: str, kind: Kind) -> list[Match]:
    """By meaning and by words. In any state, best first."""
    return best_first(each for shelf in _shelves(change, kind) for each in _Search(change, shelf, text).closest(_DEPTH))


def matches_in_setting(change: Change, question: str, kind: Kind, *, recency: float = 0.0) -> list[Match]:
    """Things told together bear on each other, so each lends its neighbours some of its likeness.

    `recency` is the newest one's prior, and fades.
    """
    found = []
    for shelf in _shelves(change, kind):
        looking = _Search(change, shelf, question)
        closest = best_first(looking.closest(_DEPTH_ASKED))
        around = {each.memory.place + step for each in closest[:_SEEDS] for step in _AROUND}
        newest = range(shelf.size - _NEWEST + 1, shelf.size + 1) if recency else ()
        by_place = {each.memory.place: each for each in closest}
        by_place |= {each.memory.place: each for each in looking.at({*around, *newest} - by_place.keys())}
        for place, match in by_place.items():
            near = [by_place[place + step] for step in _AROUND if place + step in by_place]
            setting = max((each.likeness for each in near if told_together(each.memory, match.memory)), default=0.0)
            found.append(replace(match, prior=recency * _FADING ** (shelf.size - place), setting=setting))
    return best_first(found)


def told_together(one: Memory, other: Memory) -> bool:
    same_shelf = (one.owner, one.kind) == (other.owner, other.kind)
    return same_shelf and one.place - other.place in _AROUND and abs(one.learned_at - other.learned_at) <= _SITTING


def best_first(found: Iterable[Match]) -> list[Match]:
    return sorted(found, key=lambda match: (-round(match.score, 4), -match.memory.seq))


class _Search:
    """For some words, on one shelf."""

    def __init__(self, change: Change, shelf: search.Shelf, text: str) -> None:
        self._change, self._shelf, self._overlaps = change, shelf, _overlaps(change, shelf, keywords(text))
        self._probe = search.Probe(change.vectors.to_compare(text), change.vectors.embedder)
        self._cosines: dict[int, float] = {}

    def closest(self, depth: int) -> list[Match]:
        self._cosines = search.nearest(self._change.tx, self._shelf, self._probe, depth)
        return self.at({*self._cosines, *dict(self._overlaps.most_common(_DEPTH))})

    def at(self, places: set[int]) -> list[Match]:
        if unknown := places - self._cosines.keys():
            self._cosines |= search.cosines_at(self._change.tx, self._shelf, unknown, *self._probe)
        return [
            Match(memory, self._cosines.get(memory.place, 0.0), self._overlaps.get(memory.place, 0.0))
            for memory in rows.at_places(self._change, self._shelf, places)
        ]


def memories_about(
    view: View, about: str, kinds: Sequence[Kind] = ("semantic", "procedural", "episodic")
) -> list[Memory]:
    """What "the door code" means: the latest version of each fact, rule or episode with all of those words."""
    mine = not {"my", "me", "myself"}.isdisjoint(plain_words(about))
    if keywords(about):
        found = [each for kind in kinds for each in candidates(view, about, kind, _MOST_FOUND)]
        exact = [each for each in found if set(keywords(about)) <= set(keywords(each.text))]
        found = exact or [each for each in found if mentions(each.text, about)]
    else:
        found = rows.select(view, "kind = 'semantic'", order="seq DESC", limit=_MOST_FOUND) if mine else []
    if mine:  # "My birthday" is not Sam's.
        nobodys = [each for each in found if keywords(about) and not names_in(subject_of(each.text))]
        found = [each for each in found if _is_mine(each, about)] or nobodys
    return list({head.id: head for head in (latest(view, memory) for memory in found)}.values())


def _is_mine(memory: Memory, about: str) -> bool:
    words = plain_words(memory.text)
    anothers = "'s " in subject_of(memory.text).replace("’", "'") and "'s" not in about.replace("’", "'")
    return memory.told_by == ME and not listed("first_person").isdisjoint(words) and not anothers


def _shelves(view: View, kind: Kind) -> list[search.Shelf]:
    return [shelf for shelf in search.shelves(view.tx, view.speaker.owners) if shelf.kind == kind]


def _overlaps(view: View, shelf: search.Shelf, terms: Sequence[str]) -> Counter[int]:
    terms = list(dict.fromkeys(terms))
    holders = search.postings(view.tx, shelf, terms)
    rarity = {term: log(2 + shelf.size / (1 + len(holders.get(term, ())))) for term in terms}
    whole = sum(rarity.values())
    found: Counter[int] = Counter()
    for term, holding in holders.items():
        found.update({place: rarity[term] / whole for place, _ in holding})
    return found
