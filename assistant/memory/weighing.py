"""How likely each memory on a shortlist is to be the answer, by the judge and by search together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import exp

from assistant.memory.facts.questions import Question
from assistant.memory.facts.statements import names_in, subject_of
from assistant.memory.facts.terms import keywords
from assistant.memory.facts.whom import names_any, people_in
from assistant.memory.finding import Match, told_together
from assistant.memory.reconciling import as_read
from assistant.memory.records import Memory
from assistant.store.change import Change
from assistant.store.verdicts import Verdict

MAY_LINK = 0.35
_CONTENDS, _HOPEFUL = 0.15, 0.25
_AKIN = 0.25  # The likeness to the question from which what was told with a contender may be its counterpart.
_MOST_WORDS_READ = 100  # In both looks together. The judge's time grows with each.
# In log odds. The judge is too ready to take a statement that only echoes the question.
_SEARCH_WORTH, _ECHO_WORTH = 4.5, 3.0
_LOW_LIKENESS, _USUAL_LIKENESS = 0.75, 0.85
_ALL_WORDS = 0.99
_NOT_OF_THEM = 3.0


@dataclass(frozen=True)
class Weighed:
    """The shortlist, oldest first, with the judge's verdict on it."""

    memories: Sequence[Memory]
    verdict: Verdict

    @property
    def best(self) -> Memory:
        return max(self.memories, key=self.chance)

    def chance(self, memory: Memory) -> float:
        return float(self.verdict.answers[self.memories.index(memory)]) if memory in self.memories else 0.0

    def replaces(self, new: Memory, old: Memory) -> float:
        if old.replaced_by == new.id:
            return 1.0
        return float(self.verdict.replaces[self.memories.index(new), self.memories.index(old)])

    def repeats(self, new: Memory, old: Memory) -> float:
        return float(self.verdict.repeats[self.memories.index(new), self.memories.index(old)])

    def versions_of(self, memory: Memory) -> list[Memory]:
        """It, and those that may say the same thing or have changed it, oldest first."""
        found = [memory]
        for one in found:
            found += [other for other in self.memories if other not in found and self._linked(one, other)]
        return [each for each in self.memories if each in found]

    def contenders(self, question: Question, found: Sequence[Match]) -> list[Memory]:
        """Those worth a second look, with their counterparts, if strangers or chatter may have blurred the first."""
        likely = [each for each in self.memories if self.chance(each) >= _CONTENDS]
        akin = {each.memory.id for each in found if each.likeness >= _AKIN}
        beside = [one for one in self.memories if one.id in akin and any(told_together(one, each) for each in likely)]
        kept = [
            one for one in self.memories if one in beside or any(self.explains(one, each, question) for each in likely)
        ]
        affordable = sum(len(each.text.split()) for each in (*self.memories, *kept)) <= _MOST_WORDS_READ
        hopeful = sum(map(self.chance, self.versions_of(self.best))) >= _HOPEFUL
        crowded = hopeful and len(self.memories) > len(kept)
        return kept if affordable and (crowded or question.asking != question.text) else []

    def is_of(self, memory: Memory, question: Question) -> bool:
        """It is about somebody whom the question names, if that names anybody."""
        people = people_in(question.asking)
        linked = [memory, *(one for one in self.memories if self.explains(one, memory, question))]
        return not people or any(names_any(each.text, people) for each in linked)

    def explains(self, one: Memory, other: Memory, question: Question) -> bool:
        """It is the other, or a version of it, or says who or what the other is about."""
        same_names = set(names_in(one.text)).intersection(names_in(other.text)).difference(names_in(question.text))
        tied = one.id == other.follows or bool(same_names) or leads_on(one, other)
        return tied or (other in self.memories and one in self.versions_of(other))

    def _linked(self, one: Memory, other: Memory) -> bool:
        return any(self.replaces(*pair) + self.repeats(*pair) >= MAY_LINK for pair in ((one, other), (other, one)))


def leads_on(one: Memory, other: Memory) -> bool:
    """As "the licence is in the red folder" does to "the red folder is in the loft"."""
    subject = set(keywords(subject_of(other.text)))
    return len(subject) > 1 and subject <= set(keywords(one.words)).difference(keywords(subject_of(one.text)))


def weigh(change: Change, question: Question, shown: Sequence[Memory], found: Sequence[Match]) -> Weighed | None:
    """None if there is no judge, or none yet."""
    # The judge is shown no dates. Among versions of one fact, it is their validity that says which held when.
    asked = question.undated if any(each.replaced_by for each in shown) else question.text
    verdict = change.verdicts.on(asked, as_read(change, shown))
    return _with_search(Weighed(shown, verdict), question, found) if verdict else None


def _with_search(weighed: Weighed, question: Question, found: Sequence[Match]) -> Weighed:
    """Between two that are worded alike, search often knows better than the judge."""
    known = {each.memory.id: each for each in found}
    own = {each: known[each.id] for each in weighed.memories if each.id in known}
    standing = {memory: match.likeness + match.prior for memory, match in own.items()}
    least, most = min(standing.values(), default=0.0), max(standing.values(), default=0.0)
    log_odds = []
    for each in weighed.memories:
        # "I moved it to the shed" and "Lena is a vet" are as close as "the key is…" and "my sister is Lena" are.
        linked = [one for one in weighed.memories if weighed.explains(one, each, question)]
        behind = most - max(standing.get(one, least) for one in linked)
        log_odds.append(-_SEARCH_WORTH * behind - _NOT_OF_THEM * (not weighed.is_of(each, question)))
    echo = min(max([_LOW_LIKENESS, *(each.likeness for each in own.values())]), 1.0) - _USUAL_LIKENESS
    if question.wants_what_it_names and any(each.overlap > _ALL_WORDS for each in own.values()):
        echo = _LOW_LIKENESS - _USUAL_LIKENESS
    odds = weighed.verdict.answers * [exp(each) for each in log_odds]
    none = max(1 - weighed.verdict.answers.sum(), 0) * exp(_ECHO_WORTH * echo)
    return replace(weighed, verdict=replace(weighed.verdict, answers=odds / (odds.sum() + none or 1)))
