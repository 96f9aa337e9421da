"""Puts in the words that a recogniser nearly chose, where people are much likelier to say them.

Figures are left alone: that fifty is commoner than fifteen is no reason to post it.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from audio.hearing.recognisers.plausibility import plausibility, tokens_for
from audio.hearing.recognisers.protocol import Hints, Transcript, Word
from audio.hearing.trigrams import NAME
from audio.hearing.vocabulary import bare, differ_in_money, numbers_in

_CLEAR = 0.6  # If all words but the figures are, there is no search.
_LONGEST_CHANGE = 4
_TORN = 0.25  # The odds on the words that lost, above which they are reported as a rival.


@dataclass(frozen=True)
class Change:
    start: int
    end: int
    spelling: tuple[str, ...]  # Without stops or capitals, by which two changes are the same.
    words: tuple[Word, ...] = field(compare=False)

    def touches(self, other: "Change") -> bool:
        return self.start <= other.end and other.start <= self.end


def rescored(transcript: Transcript, hints: Hints, *, alone: bool = True) -> Transcript:
    """A close call is a rival if the recogniser is `alone`. Otherwise, the other one will have its say."""
    words = transcript.words
    if not transcript.n_best or all(word.confidence >= _CLEAR or numbers_in(word.text) for word in words):
        return transcript
    as_heard, lead = plausibility(transcript.text, hints), leads(words, transcript.n_best(), hints)
    gains = {each: lead[each] + plausibility(text_with(words, [each]), hints) - as_heard for each in lead}
    made: list[Change] = []
    for change in sorted(gains, key=lambda each: -gains[each]):
        if gains[change] > 0 and not any(map(change.touches, made)):
            made.append(_with_confidence(change, lead[change], gains[change], words, hints))
    close = (change for change in made if (alone and -gains[change] > math.log(_TORN)) or _drops_a_name(change, words))
    rivals = [text_with(words, [each for each in made if each != change]) for change in close]
    earlier = (_carried_over(rival, words, made) for rival in transcript.rivals)
    return replace(transcript, words=_with(words, made), rivals=(*earlier, *rivals))


def leads(words: Sequence[Word], n_best: Mapping[str, float], hints: Hints) -> dict[Change, float]:
    """Each small change that the search found, with the lead of the best reading that has it over the best without."""
    readings = [(list(_changes(words, text)), score) for text, score in n_best.items()]
    found: dict[Change, float] = {}
    for changes, score in readings:
        for change in (each for each in changes if each not in found and _may_be_made(each, words, hints)):
            without = (other for theirs, other in readings if not any(map(change.touches, theirs)))
            found[change] = score - max(without, default=min(n_best.values()))
    return found


def text_with(words: Sequence[Word], changes: Sequence[Change]) -> str:
    return Transcript(_with(words, changes)).text


def _changes(words: Sequence[Word], text: str) -> Iterator[Change]:
    theirs = text.split()
    ours, spellings = [bare(word.text) for word in words], [*map(bare, theirs)]
    for kind, start, end, first, last in SequenceMatcher(None, ours, spellings, autojunk=False).get_opcodes():
        if kind != "equal":
            yield Change(start, end, tuple(spellings[first:last]), tuple(map(Word, theirs[first:last])))


def _may_be_made(change: Change, words: Sequence[Word], hints: Hints) -> bool:
    """No word is only added or dropped, since a sentence reads as well without its "not". Nor is a person replaced."""
    ours, theirs = Transcript(tuple(words[change.start : change.end])).text, Transcript(change.words).text
    shorter, longer = sorted((change.end - change.start, len(change.words)))
    small = shorter > 0 and longer <= min(shorter + 1, _LONGEST_CHANGE)
    return small and not differ_in_money(ours, theirs) and NAME not in tokens_for(ours, hints)


def _drops_a_name(change: Change, words: Sequence[Word]) -> bool:
    """However odd it looked, somebody may have been meant."""
    ours = words[max(change.start, 1) : change.end]
    return any(word.text.istitle() for word in ours) and all(word.text.islower() for word in change.words)


def _with_confidence(change: Change, lead: float, gain: float, words: Sequence[Word], hints: Hints) -> Change:
    """A new name is only as sure as it sounded. That it is a usual one says little: Raquel is no Rachel."""
    own = {bare(part) for name in hints.names for part in name.split()} | {"i"}
    by_ear = min(math.prod(word.confidence for word in words[change.start : change.end]) * math.exp(lead), 1)
    rated = (
        Word(word.text, by_ear, agreed=False)
        if word.text[0].isupper() and bare(word.text).partition("'")[0] not in own
        else Word(word.text, 1 / (1 + math.exp(-gain)))
        for word in change.words
    )
    return replace(change, words=tuple(rated))


def _carried_over(rival: str, words: Sequence[Word], made: Sequence[Change]) -> str:
    """A rival with the same changes, so that it still differs in one place only."""
    own = list(_changes(words, rival))
    shared = [change for change in made if not any(map(change.touches, own))]
    return text_with(words, [*own, *shared]) if shared else rival


def _with(words: Sequence[Word], changes: Sequence[Change]) -> tuple[Word, ...]:
    changed = list(words)
    for change in sorted(changes, key=lambda each: -each.start):  # From the end, so that the places hold.
        changed[change.start : change.end] = change.words
    return tuple(changed)
