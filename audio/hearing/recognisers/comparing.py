"""One transcript from two models'.

They make different mistakes, so a word that both heard is seldom wrong, however unsure each was of it. Where they
differ, both weigh both readings.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from statistics import median

from audio.hearing.recognisers.plausibility import plausibility
from audio.hearing.recognisers.prompts import repeats_a_prompt
from audio.hearing.recognisers.protocol import Hints, Transcript, Word
from audio.hearing.sounds import likeness, sounds_of
from audio.hearing.vocabulary import bare, differ_in_money, numbers_in

_QUICK_WORTH = 0.3  # Of the better model's opinion.
# The odds on the reading that lost, above which it is reported as a rival.
_TORN, _TORN_OVER_A_NUMBER = 0.25, 0.05
_UNWEIGHED = 0.1  # The odds where a turn is too long to weigh.
_MOST_WEIGHED = 3
_BEYOND_DOUBT = 0.9
_SAME_SOUNDS = 0.85
_CLAUSE_WORDS = 4
_FULLER = 2.0  # The lead of a reading with a clause more. Only over a number is that still close.


@dataclass(frozen=True)
class _Difference:
    """With a word that both heard on either side, since its punctuation goes with the reading."""

    start: int
    end: int
    ours: Sequence[Word]
    theirs: Sequence[Word]
    theirs_expected: bool

    @property
    def _disputed(self) -> list[list[Word]]:
        return [[word for word in words if not word.agreed] for words in (self.ours, self.theirs)]

    @property
    def of_numbers(self) -> bool:
        return numbers_in(_text(self.ours)) != numbers_in(_text(self.theirs))

    @property
    def of_wording(self) -> bool:
        """Which words were said, and not whether any were, or how much money."""
        ours, theirs = map(_text, self._disputed)
        return bool(ours and theirs) and not differ_in_money(ours, theirs)

    @property
    def skipped(self) -> int:
        """1 if ours passed over a clause that theirs heard clearly, and -1 if theirs did."""
        ours, theirs = self._disputed
        alone = ours or theirs
        is_clause = len(alone) >= _CLAUSE_WORDS and median(word.confidence for word in alone) >= _BEYOND_DOUBT
        return bool(theirs) - bool(ours) if is_clause and not repeats_a_prompt(_text(alone)) else 0

    @property
    def doubt(self) -> float:
        """Above 0 it is worth weighing, and the higher the sooner."""
        confidence = min((word.confidence for word in self.ours), default=0)
        return 2 * self.of_numbers + self.theirs_expected + (self.skipped > 0) + max(_BEYOND_DOUBT - confidence, 0)

    def is_close(self, gain: float) -> bool:
        return -abs(gain) > math.log(_TORN_OVER_A_NUMBER if self.of_numbers else _TORN)

    @property
    def only_of_spelling(self) -> bool:
        """ "Dues" or "dews": both heard the same sounds."""
        ours, theirs = map(_text, self._disputed)
        return not self.of_numbers and likeness(sounds_of(ours), sounds_of(theirs)) >= _SAME_SOUNDS

    def settled(self, gain: float, expected: set[str]) -> "_Difference":
        """The change that puts in the winner, with what is left of the dispute."""
        agreed = True if self.only_of_spelling else False if self.is_close(gain) else None
        # The quick model's words that win have had a vote from each.
        winner = [replace(word, agreed=word.agreed or None) for word in self.theirs] if gain > 0 else self.ours
        return replace(self, theirs=[_settled(word, expected, agreed) for word in winner])

    def made_in(self, words: Sequence[Word]) -> list[Word]:
        return [*words[: self.start], *self.theirs, *words[self.end :]]


def compared(better: Transcript, quick: Transcript, hints: Hints) -> Transcript:
    """The likeliest words, with those that both heard marked, and the close calls as rivals."""
    if not better.words:
        return replace(quick, words=tuple(replace(word, agreed=False) for word in quick.words))
    own = _bare(" ".join([*hints.names, *hints.subjects]))
    words, differences = _aligned(_unhyphenated(better), _unhyphenated(quick), own)
    weighed = sorted((each for each in differences if each.doubt), key=lambda each: -each.doubt)[:_MOST_WEIGHED]
    gains = [(each, _gain(each, words, better, quick, hints)) for each in weighed]
    won = [each for each, gain in gains if gain > 0]
    close = [each for each, gain in gains if each.is_close(gain)]
    rivals = [_text(_with(words, [other for other in weighed if (other in won) != (other is each)])) for each in close]
    if better.weigh and quick.weigh:
        won = [each.settled(gain, own) for each, gain in gains]
    return replace(better, words=tuple(_with(words, won)), rivals=(*better.rivals, *rivals))


def _with(words: list[Word], changes: Sequence[_Difference]) -> list[Word]:
    for each in sorted(changes, key=lambda each: -each.start):  # From the end, so that the places hold.
        words = each.made_in(words)
    return words


def _settled(word: Word, expected: set[str], agreed: bool | None) -> Word:
    """The user's own word is doubted no further than its rival goes. A new name may be neither model's guess."""
    if word.agreed or _bare(word.text) <= expected:
        return replace(word, agreed=True)
    return word if word.text.istitle() and bare(word.text) != "i" else replace(word, agreed=agreed)


def _aligned(ours: list[Word], theirs: list[Word], expected: set[str]) -> tuple[list[Word], list[_Difference]]:
    spellings = ([bare(word.text).replace("s's", "s") for word in words] for words in (ours, theirs))  # Curtis', too.
    matcher = SequenceMatcher(None, next(spellings), next(spellings), autojunk=False)
    spans = []
    for kind, start, end, first, last in matcher.get_opcodes():
        agreed = kind == "equal"
        theirs[first:last] = instead = [replace(word, agreed=agreed) for word in theirs[first:last]]
        ours[start:end] = mine = [replace(word, agreed=agreed, instead=_text(instead)) for word in ours[start:end]]
        loops = kind == "insert" and _bare(_text(instead)) <= _bare(_text(ours))
        in_theirs = not expected.isdisjoint(_bare(_text(instead)))
        if not agreed and not loops and (instead or numbers_in(_text(mine))):
            spans.append((max(start - 1, 0), end + 1, slice(max(first - 1, 0), last + 1), in_theirs))
    return ours, [_Difference(start, end, ours[start:end], theirs[span], own) for start, end, span, own in spans]


def _gain(difference: _Difference, words: list[Word], better: Transcript, quick: Transcript, hints: Hints) -> float:
    """The log odds on the quick model's reading."""
    if not (better.weigh and quick.weigh):
        return math.log(_UNWEIGHED)
    other = difference.made_in(words)
    ours, theirs = (weigh(_text(other)) - weigh(_text(words)) for weigh in (better.weigh, quick.weigh))
    gain = (ours + _QUICK_WORTH * theirs) / (1 + _QUICK_WORTH)
    if difference.of_wording:
        gain += plausibility(_text(other), hints) - plausibility(_text(words), hints)
    # Nothing is charged for speech that is left out, so a reading that skips or stops early would always win.
    if difference.skipped * gain < 0:
        return difference.skipped * _FULLER
    return min(gain, 0) if difference.end > len(words) > len(other) else gain


def _unhyphenated(transcript: Transcript) -> list[Word]:
    """One model's "forty-two" is the other's "forty two"."""
    parts = ((word, word.text.split("-") if numbers_in(word.text) else [word.text]) for word in transcript.words)
    return [replace(word, text=text) for word, texts in parts for text in texts if text]


def _text(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def _bare(text: str) -> set[str]:
    return {bare(word).removesuffix("'s") for word in text.split()}
