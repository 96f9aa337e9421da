"""Finds known names in what a recogniser got nearly right.

A stretch is proposed because it sounds alike, and accepted if the recogniser, asked again, finds it plausible.
Where a person is expected is the trigrams' to say.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial

from assistant.english.lexicon import is_ordinary, wordlist
from audio.hearing.recognisers.plausibility import plausibility
from audio.hearing.recognisers.protocol import Hints
from audio.hearing.sounds import in_any_accent, likeness, sounds_of
from audio.hearing.vocabulary import MONEY, NUMBERS, bare, speech_data

_PRONOUNS = speech_data("sounds")["pronouns"]
_ANY_PRONOUN = {*_PRONOUNS["speakers"], *_PRONOUNS["third_person"]}
_SOMEBODY = "Sam"  # To the trigrams, all usual names are one word.
_LONGEST_STRETCH = 4
_DOUBTFUL = 0.6
_WORTH_WEIGHING = 0.6
_WORTH_WEIGHING_AS_A_PERSON = 0.45
_UNLIKE = 0.3
_SAME_SOUND = 0.99
_CLOSE = 0.8
_MUCH_CLOSER = 0.18
_MAX_WEIGHED = 4  # Each takes as long as a third of the recognition did.
# In natural logarithms: how much likelier a known name is than the recogniser thinks, if it sounds just the same.
_HEAD_START = 14.0
_TORN_WITHIN = 2.0
_CONTESTED_WITHIN = 5.0
# How much better a name would read: in a person's place, and where nothing else will do.
_FITS, _WANTED = 2.0, 4.0


@dataclass(frozen=True)
class _Proposal:
    start: int
    end: int
    phrase: str
    likeness: float

    def overlaps(self, other: "_Proposal") -> bool:
        return self.start < other.end and other.start < self.end


class NameMatcher:
    """For one transcript. `confidence` is by bare word."""

    def __init__(self, text: str, confidence: Mapping[str, float], names: tuple[str, ...]) -> None:
        self._words = text.split()
        self._bare = [bare(word) for word in self._words]
        self._confidence = confidence
        self._names = names
        self._plausibility = cache(partial(plausibility, hints=Hints(names)))
        self._contested: set[int] = set()  # Where a known name was nearly heard.
        self._known = {bare(part) for name in names for part in name.split()}

    def match(self, weigh: Callable[[str], float] | None) -> tuple[str, list[str]]:
        """The text with its names put right, and other likely readings that name someone who is known."""
        accepted: list[_Proposal] = []
        torn: list[_Proposal] = []
        weighed = 0
        for proposal in sorted(self._proposals(), key=lambda p: (-p.likeness, p.end - p.start)):
            if any(proposal.overlaps(other) for other in accepted):
                continue
            if self._plainly_right(proposal, can_weigh=weigh is not None):
                accepted.append(proposal)
            elif weigh and weighed < _MAX_WEIGHED:
                weighed += 1
                gain = weigh(self._text([proposal])) - weigh(self._text([]))
                if self._names_someone_known(proposal):
                    within = _CONTESTED_WITHIN if proposal.phrase == "me" else _TORN_WITHIN
                    torn += [proposal] if gain > -within else []
                elif (merit := gain + self._head_start(proposal)) > 0 and not self._is_more_like_a_stranger(proposal):
                    accepted.append(proposal)
                elif merit > -_TORN_WITHIN and not self._new_name(proposal.start):
                    torn.append(proposal)
                elif merit > -_CONTESTED_WITHIN:
                    self._contested.update(range(proposal.start, proposal.end))
            elif proposal.phrase != "me" and proposal.likeness >= _WORTH_WEIGHING:
                self._contested.update(range(proposal.start, proposal.end))
        torn += self._listed_twice()
        rivals = [[*accepted, rival] for rival in torn if not any(map(rival.overlaps, accepted))]
        return self._text(accepted), [self._text(rival) for rival in rivals]

    def contested(self) -> set[str]:
        """After `match`: the words in whose place a known name was nearly heard."""
        return {self._bare[at] for at in self._contested}

    def misplaced(self) -> set[str]:
        """Words that stand where only a name can."""
        return {word for at, word in enumerate(self._bare) if self._misplaced(at)}

    def _listed_twice(self) -> Iterator[_Proposal]:
        """Nobody says "between Nico, Ana and Nico"."""
        last = len(self._bare) - 1
        opened = max((at for at, word in enumerate(self._bare) if word in ("between", "with")), default=last)
        if self._bare[-2:-1] == ["and"] and self._bare[last] in self._known & {*self._bare[opened:last]}:
            yield _Proposal(last, last + 1, "me", 1.0)

    def _proposals(self) -> Iterator[_Proposal]:
        for start in range(len(self._words)):
            for end in range(start + 1, min(start + _LONGEST_STRETCH, len(self._words)) + 1):
                yield from sorted(self._proposals_for(start, end), key=lambda proposal: -proposal.likeness)[:1]
            before = self._bare[start - 1] if start else ""
            if before == "and" and self._bare[start] in self._known and self._suspect(start):
                yield _Proposal(start, start + 1, "me", 1.0)  # Whisper carries on with the list of names in its prompt.

    def _proposals_for(self, start: int, end: int) -> Iterator[_Proposal]:
        heard, doubted = self._bare[start:end], any(map(self._suspect, range(start, end)))
        if any(map(self._must_stay, heard)) or self._bare[start - 1 : start] == ["i"]:
            return
        may_be_another = doubted and len(heard) == 1 and heard[0] in self._known
        if any(word.removesuffix("'s") in self._known for word in heard) and not may_be_another:
            return
        sounds = in_any_accent(" ".join(heard))
        for phrase in (*self._names, *(f"{name}'s" for name in self._names if heard[-1].endswith("s"))):
            said = phrase.lower().split()
            if said[0] == heard[0] or said[-1] == heard[-1]:  # A shorter stretch proposes the part that differs.
                continue
            alike = likeness(sounds, in_any_accent(phrase))
            if (doubted and alike >= _WORTH_WEIGHING) or (
                alike >= (_WORTH_WEIGHING_AS_A_PERSON if doubted else _CLOSE) and self._in_persons_place(start, end)
            ):
                yield _Proposal(start, end, phrase, alike)

    def _must_stay(self, word: str) -> bool:
        """Amounts are never rewritten by sound, nor the letters of a spelling, nor the "back" of a repayment."""
        spelled = re.fullmatch(r"\w(-\w)+", word)
        return (
            word in ("", "back") or bool(spelled) or word in MONEY or any(part in NUMBERS for part in word.split("-"))
        )

    def _suspect(self, at: int) -> bool:
        return self._confidence.get(self._bare[at], 1.0) < _DOUBTFUL or self._new_name(at) or self._misplaced(at)

    def _misplaced(self, at: int) -> bool:
        """The sentence wants a name here, however sure of "we" or "away" the recogniser is."""
        word = self._bare[at]
        small = _is_small(word) and word not in self._known and word not in _PRONOUNS["third_person"]
        return small and self._fit(at, at + 1) > _WANTED

    def _new_name(self, at: int) -> bool:
        word = self._bare[at].removesuffix("'s")
        capital = self._words[at][0].isupper() and (at > 0 or self._in_persons_place(0, 1))
        return capital and word not in self._known and not _is_small(word.partition("'")[0])

    def _in_persons_place(self, start: int, end: int) -> bool:
        named = end == start + 1 and self._words[start][0].isupper() and not is_ordinary(self._bare[start])
        return named or self._fit(start, end) > _FITS

    def _fit(self, start: int, end: int) -> float:
        """How much better a name would read here. A trigram reaches two words to either side."""
        before, after = self._words[max(start - 2, 0) : start], self._words[end : end + 2]
        name = _SOMEBODY + ("'s" if self._bare[end - 1].endswith("'s") else "")
        named, heard = (" ".join([*before, *words, *after]) for words in ([name], self._words[start:end]))
        return self._plausibility(named) - self._plausibility(heard)

    def _names_someone_known(self, proposal: _Proposal) -> bool:
        return self._bare[proposal.start].removesuffix("'s") in self._known

    def _is_pronoun(self, proposal: _Proposal) -> bool:
        at = proposal.start
        return proposal.end == at + 1 and self._bare[at] in _ANY_PRONOUN and not self._misplaced(at)

    def _plainly_right(self, proposal: _Proposal, can_weigh: bool) -> bool:
        if self._names_someone_known(proposal) or self._is_pronoun(proposal):
            return False
        if can_weigh:
            wanted = self._new_name(proposal.start) or self._misplaced(proposal.start)
            return proposal.likeness >= _SAME_SOUND and wanted
        doubted = any(map(self._suspect, range(proposal.start, proposal.end)))
        needed = _CLOSE if doubted or proposal.end - proposal.start > 1 else _SAME_SOUND
        return proposal.likeness >= needed and self._in_persons_place(proposal.start, proposal.end)

    def _is_more_like_a_stranger(self, proposal: _Proposal) -> bool:
        """ "Amran" is more like Imran than like Amara, even if Amara is the only one of them who is known."""
        heard = self._bare[proposal.start]
        if proposal.end > proposal.start + 1 or is_ordinary(heard):
            return False
        sounds, needed = sounds_of(heard), proposal.likeness + _MUCH_CLOSER
        ending = "'s" if proposal.phrase.endswith("'s") else ""
        strangers = (other + ending for other in wordlist("given", "names") - self._known)
        return needed <= 1 and any(likeness(sounds, sounds_of(other)) >= needed for other in strangers)

    def _head_start(self, proposal: _Proposal) -> float:
        if self._is_pronoun(proposal):
            return 0.0
        head_start = _HEAD_START * (proposal.likeness - _UNLIKE) / (1 - _UNLIKE)
        # It may really be somebody new, and then a question is better than a guess.
        somebody_new = proposal.end - proposal.start == 1 and self._new_name(proposal.start)
        return (head_start / 2 if somebody_new else head_start) + min(self._fit(proposal.start, proposal.end), 0)

    def _text(self, proposals: list[_Proposal]) -> str:
        words = list(self._words)
        if proposals and words[-1].endswith("?") and self._bare[0] == "why" and any(not p.start for p in proposals):
            words[-1] = words[-1][:-1] + "."  # It was no question after all.
        for proposal in sorted(proposals, key=lambda p: -p.start):
            last = words[proposal.end - 1]
            phrase = proposal.phrase if proposal.start else proposal.phrase[0].upper() + proposal.phrase[1:]
            words[proposal.start : proposal.end] = [phrase + last[len(last.rstrip(".,;:?!")) :][-1:]]
        return " ".join(words)


def _is_small(word: str) -> bool:
    """Will and May are not."""
    return word in _ANY_PRONOUN or (word in wordlist("grammar") and word not in wordlist("also_words", "names"))
