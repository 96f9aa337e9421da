"""Scores memories against a query, by meaning, words, people, dates and neighbours."""

import re
import tomllib
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache
from math import log

import numpy as np
from numpy.typing import NDArray

from assistant.language.dates import period_in
from assistant.language.facts.terms import asks_when, keywords, may_name_a_time, meanings
from assistant.paths import bundled
from assistant.store import search
from assistant.store.change import View

Figures = NDArray[np.float64]

_PAUSE_S = 1_800  # A longer silence starts another conversation.
_NEARBY = {-2: 0.6, -1: 0.8, 1: 0.6, 2: 0.4}  # What a word is worth from this many lines away.
_TOLD_WITHIN = timedelta(days=11)  # People speak of a day for some while after it.
_FORESEEN = timedelta(days=5)
_MARKED = ("asks", "ends_asking", "own", "names", "time")
_REMEMBERED = 5_000  # Candidates recur from one query to the next.
_UNRELATED = 0.1  # The cosine of texts that have nothing in common.


@dataclass(frozen=True)
class Pool:
    """One shelf's candidates, in order of place, with what was found out about each."""

    shelf: search.Shelf
    places: NDArray[np.int64]
    wanted: NDArray[np.bool_]  # The rest are out of scope, and count only as neighbours.
    cosines: Figures  # Zero for those that were not among the closest.
    terms: list[str]
    counts: list[float]  # How many on the shelf hold each term.
    weights: Figures  # Terms by places.
    conversations: NDArray[np.int64]
    fixed: dict[str, Figures]  # The cues that need no scaling.


@cache
def cue_weights() -> dict[str, float]:
    return tomllib.loads(bundled("assets", "memory", "ranking.toml").read_text(encoding="utf-8"))


def gather(
    view: View, shelf: search.Shelf, query: str, probe: search.Probe, depth: int, scope: tuple[str, Sequence[object]]
) -> Pool:
    """`scope` is a test on `memories`, with its values."""
    near = search.nearest(view.tx, shelf, probe, depth)
    words = list(dict.fromkeys(keywords(query)))
    extra = [f"@{word}" for word in words] if shelf.kind == "episodic" else meanings(query)
    found = search.postings(view.tx, shelf, [*words, *extra])
    speakers = [term for term in found if term.startswith("@")]
    # A speaker's name finds what they said, and not the lines that greet them.
    terms = [term for term in found if term not in speakers and f"@{term}" not in speakers] or speakers
    held = [np.array(found[term], dtype=np.int64) for term in terms]
    counts = [_count(each, shelf.size) for each in held]
    period = _period(view, shelf, query)

    by_words = _best_by_words(held, counts, shelf.size, depth)
    seeds = {*near, *by_words, *(_told_in(view, shelf, period, depth) if period else ())}
    if shelf.kind == "episodic":
        seeds |= {place + step for place in (*list(near)[: depth // 5], *by_words[: depth // 4]) for step in _NEARBY}
    test, listed = search.at_places(view.tx, seeds)
    rows = view.tx.rows(
        f"""SELECT place, learned_at, terms, topic, {scope[0]} FROM memories
            WHERE owner = ? AND kind = ? AND {test} ORDER BY place""",
        *(*scope[1], shelf.owner, shelf.kind, listed),
    )
    places = np.array([row[0] for row in rows], dtype=np.int64)
    moments = np.array([_seconds(row[1]) for row in rows])
    alone = np.array([row[3] not in ("transcript", "note", "mention") for row in rows], dtype=bool)
    starts = (np.abs(np.diff(moments, prepend=0)) > _PAUSE_S) | alone | np.roll(alone, 1)
    return Pool(
        shelf=shelf,
        places=places,
        wanted=np.array([bool(row[4]) for row in rows], dtype=bool),
        cosines=np.array([near.get(row[0], 0.0) for row in rows]),
        terms=terms,
        counts=counts,
        weights=np.array([_at(each, places) for each in held]).reshape(len(terms), len(rows)),
        conversations=np.cumsum(starts),
        fixed=_fixed_cues([f"{row[2]} " for row in rows], query, speakers) | {"date": _nearness(moments, period)},
    )


def cues_of(pools: Sequence[Pool], depth: int) -> list[dict[str, Figures]]:
    """Scaled over all the pools together, so that their scores can be compared."""
    cosines = np.sort(np.concatenate([pool.cosines for pool in pools]))[::-1]
    floor = cosines[depth - 1] if np.count_nonzero(cosines) >= depth else _UNRELATED
    best_cosine = max(cosines[0], floor + _UNRELATED)
    # A word is as rare as it is over all the shelves: on a shelf of one, every word would be common.
    rarity = _shared_rarity(pools)
    rarities = [np.array([rarity[term] for term in pool.terms]) for pool in pools]
    words = [each @ pool.weights for each, pool in zip(rarities, pools, strict=True)]
    around = [each @ _with_neighbours(pool) for each, pool in zip(rarities, pools, strict=True)]
    best_words, best_around = (max(each.max(initial=1e-9) for each in scores) for scores in (words, around))
    found = []
    for at, pool in enumerate(pools):
        meaning, matched = np.clip((pool.cosines - floor) / (best_cosine - floor), 0, 1), words[at] / best_words
        in_conversation = _best_in_conversation(pool, pool.weights) > 0
        found.append(
            pool.fixed
            | {
                "meaning": meaning,
                "meaning_before": _shifted(pool, meaning, -1),
                "meaning_two_before": _shifted(pool, meaning, -2),
                "meaning_after": _shifted(pool, meaning, 1),
                "meaning_conversation": _best_in_conversation(pool, meaning),
                "words": matched,
                "words_before": _shifted(pool, matched, -1),
                "words_around": around[at] / best_around,
                "words_conversation": _best_in_conversation(pool, matched),
                "coverage": rarities[at] @ in_conversation / (sum(rarity.values()) or 1),
                "answers": _shifted(pool, (meaning + matched) * pool.fixed["asks"], -1),
            }
        )
    return found


def score(cues: dict[str, Figures]) -> Figures:
    return np.asarray(np.dot(list(cue_weights().values()), [cues[name] for name in cue_weights()]))


def _shared_rarity(pools: Sequence[Pool]) -> dict[str, float]:
    size = sum(pool.shelf.size for pool in pools)
    holding: dict[str, float] = {}
    for pool in pools:
        for term, count in zip(pool.terms, pool.counts, strict=True):
            holding[term] = holding.get(term, 0) + count
    return {term: _rarity(count, size) / (2 if term.startswith("~") else 1) for term, count in holding.items()}


def _rarity(count: float, size: int) -> float:
    return log(1 + (max(size - count, 0) + 0.5) / (count + 0.5))


def _count(holding: NDArray[np.int64], size: int) -> float:
    """How many on the shelf hold a term. Past what was read, the older rows are taken to be like the newer."""
    read = len(holding)
    return float(read if read < search.POSTINGS_READ else read * size / (size - holding[:, 0].min() + 1))


def _best_by_words(held: Sequence[NDArray[np.int64]], counts: Sequence[float], size: int, depth: int) -> list[int]:
    if not held:
        return []
    places, which = np.unique(np.concatenate([each[:, 0] for each in held]), return_inverse=True)
    scores = np.bincount(
        which, np.concatenate([each[:, 1] * _rarity(count, size) for each, count in zip(held, counts, strict=True)])
    )
    return list(map(int, places[np.argsort(scores, kind="stable")[::-1][:depth]]))


def _at(holding: NDArray[np.int64], places: NDArray[np.int64]) -> Figures:
    holding = holding[np.argsort(holding[:, 0])]
    index = np.minimum(np.searchsorted(holding[:, 0], places), len(holding) - 1)
    return np.where(holding[index, 0] == places, holding[index, 1] / 1000, 0.0)


def _fixed_cues(terms: Sequence[str], query: str, speakers: Sequence[str]) -> dict[str, Figures]:
    table = np.frombuffer(b"".join(map(_own_cues, terms))).reshape(len(terms), len(_MARKED) + 1)
    cues = dict(zip((*_MARKED, "length"), table.T, strict=True))
    when, speaker = asks_when(query), f"{speakers[0]} " if len(speakers) == 1 else None
    return cues | {
        "speaker": np.array([speaker in each for each in terms], dtype=float) if speaker else np.zeros(len(terms)),
        "says_when": cues["time"] * when,
        "names": cues["names"] * (not when),
    }


@lru_cache(maxsize=_REMEMBERED)
def _own_cues(terms: str) -> bytes:
    """Those that depend on the memory alone, packed as floats."""
    length = terms.count(" ") - terms.count("#") - terms.count("~")
    return array("d", [*(f"#{name} " in terms for name in _MARKED), log(1 + length) / 3]).tobytes()


@lru_cache(maxsize=_REMEMBERED)
def _seconds(stamp: str) -> float:
    return datetime.fromisoformat(stamp).timestamp()


def _period(view: View, shelf: search.Shelf, query: str) -> tuple[datetime, datetime] | None:
    if shelf.kind != "episodic" or not may_name_a_time(query):
        return None
    days = period_in(query, view.today, view.settings.locale)
    if days and not re.search(r"\b(?:\d{4}|last|this|ago|\w*day)\b", query, re.IGNORECASE):
        # "In June", asked of old notes, is the last June that they reach.
        latest = view.tx.value("SELECT max(learned_at) FROM memories WHERE owner = ? AND kind = ?", *shelf[:2])
        days = period_in(query, min(view.today, date.fromisoformat(latest[:10])), view.settings.locale)
    if not days or not 1900 <= days[0].year <= days[1].year <= 2999:
        return None
    return datetime.combine(days[0], time.min, view.at.tzinfo), datetime.combine(days[1], time.max, view.at.tzinfo)


def _told_in(view: View, shelf: search.Shelf, period: tuple[datetime, datetime], limit: int) -> list[int]:
    told = "SELECT place FROM memories WHERE owner = ? AND kind = ? AND learned_at >= ? AND learned_at <= ?"
    return view.tx.column(
        f"{told} ORDER BY learned_at LIMIT {limit:d}", *shelf[:2], period[0], period[1] + _TOLD_WITHIN
    )


def _nearness(moments: Figures, period: tuple[datetime, datetime] | None) -> Figures:
    if not period:
        return np.zeros(len(moments))
    early, late = period[0].timestamp() - moments, moments - period[1].timestamp()
    after, before = 0.8 * (1 - late / _TOLD_WITHIN.total_seconds()), 0.5 * (1 - early / _FORESEEN.total_seconds())
    return np.maximum(0, np.where(late > 0, after, np.where(early > 0, before, 1.0)))


def _shifted(pool: Pool, figures: Figures, step: int) -> Figures:
    """Each row's neighbour's figure, `step` lines away in the same conversation."""
    index = np.minimum(np.searchsorted(pool.places, pool.places + step), len(pool.places) - 1)
    there = (pool.places[index] == pool.places + step) & (pool.conversations[index] == pool.conversations)
    return np.where(there, figures[..., index], 0.0)


def _with_neighbours(pool: Pool) -> Figures:
    return np.asarray(
        np.maximum.reduce(
            [pool.weights, *(worth * _shifted(pool, pool.weights, step) for step, worth in _NEARBY.items())]
        )
    )


def _best_in_conversation(pool: Pool, figures: Figures) -> Figures:
    _, starts, which = np.unique(pool.conversations, return_index=True, return_inverse=True)
    return np.maximum.reduceat(figures, starts, axis=-1)[..., which]
