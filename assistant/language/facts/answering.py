"""Picks the facts that answer a question. Being about the same thing is not enough: every part must be spoken to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz.distance import OSA

from assistant.language.facts.claims import Claim
from assistant.language.facts.questions import Question
from assistant.language.facts.words import SELF, Word, content, has, has_all, speaks_to

Likeness = Callable[[str, str], float]  # The cosine between two words' vectors.

# With MiniLM, "tyre" and "tire" score 0.84, "piano" and "guitar" 0.55, and "breed" and "labrador" 0.50.
_SAME_THING, _A_SORT_OF = 0.62, 0.35
_PHONE_DIGITS = 7
_MOST_EXCUSED = 2


@dataclass(frozen=True)
class Candidate:
    claim: Claim
    telling: object = None  # Equal for clauses that were told in one breath.


@dataclass(frozen=True)
class Alias:
    """Two ways to say one person or pet: "my sister" and "Lena"."""

    role: tuple[Word, ...]
    names: tuple[Word, ...]


def answers(
    question: Question,
    candidates: Sequence[Candidate],
    aliases: Sequence[Alias] = (),
    likeness: Likeness | None = None,
) -> list[int]:
    """The places of the candidates that answer it best. With `likeness`, words in no list may match by meaning."""
    scores: dict[int, float] = {}
    company: dict[int, list[int]] = {}
    for at, candidate in enumerate(candidates if question.needed or question.mine else ()):
        fit = _Fit(question, candidate.claim, aliases, likeness)
        beside = _told_beside(question, candidates, at)
        if (score := fit.score([word for other in beside for word in candidates[other].claim.words])) is not None:
            scores[at], company[at] = score, beside if fit.leaves_something_out else []
    best = [at for at, score in scores.items() if score == max(scores.values())]
    return list(dict.fromkeys([*best, *(other for at in best for other in company[at])]))


def aliases_in(claims: Sequence[Claim]) -> list[Alias]:
    found = []
    for claim in claims:
        role, names = content(claim.subject), [word for word in claim.value if word.shape == "name"]
        found += [Alias((a,), (b,)) for a, b in pairwise(claim.words) if a.means("roles") and b.shape == "name"]
        identifies = claim.gives == "name" and not content(claim.verb) and not claim.negated
        if identifies and names and role and role[-1].means("roles") and all(word.shape != "name" for word in role):
            found.append(Alias(tuple(role), tuple(names)))
    return found


def _with_aliases(words: Sequence[Word], aliases: Sequence[Alias]) -> list[Word]:
    widened = list(words)
    for alias in aliases:
        if any(has(words, name) for name in alias.names):
            widened += alias.role
        elif has_all(words, alias.role):
            widened += alias.names
    return widened


def _told_beside(question: Question, candidates: Sequence[Candidate], at: int) -> list[int]:
    """Other clauses of the same telling that are about the person asked after."""
    telling = candidates[at].telling
    if telling is None or not question.people:
        return []
    return [
        other
        for other, candidate in enumerate(candidates)
        if other != at and candidate.telling == telling and has_all(candidate.claim.subject, question.people)
    ]


class _Fit:
    """One claim, held against one question."""

    def __init__(self, question: Question, claim: Claim, aliases: Sequence[Alias], likeness: Likeness | None) -> None:
        self._question, self._claim, self._likeness = question, claim, likeness
        self._words = _with_aliases(claim.words, aliases)
        self._asked = _with_aliases([*question.needed, *question.helpful], aliases)
        self._novel = [word for word in content(claim.words) if not has(self._asked, word)]
        self._missing = [word for word in question.needed if not self._speaks_to(word)]

    @property
    def leaves_something_out(self) -> bool:
        return bool(self._missing) or not all(speaks_to(self._words, word) for word in self._question.helpful)

    def score(self, nearby: Sequence[Word]) -> float | None:
        """None if it is no answer. `nearby` are the words told with it about the same person."""
        question, missing = self._question, [word for word in self._missing if not speaks_to(nearby, word)]
        met = [word for word in question.needed if word not in self._missing and word not in question.people]
        if self._missing and not (met and self._can_do_without(missing)):
            return None
        if question.wants == "everything":
            of_speaker = any(SELF in word.senses for word in self._claim.words)
            return 0 if question.needed or of_speaker else None
        if not self._is_about_them() or not self._gives_what_is_wanted():
            return None
        helped = sum(speaks_to(self._words, word) for word in question.helpful)
        return helped - 2 * len(self._missing) - len(self._unasked(self._claim.subject)) / 2

    def _speaks_to(self, wanted: Word) -> bool:
        if speaks_to(self._words, wanted) or self._shows_by_its_form(wanted):
            return True
        plain = [word for word in self._novel if not word.shape]
        if wanted.shape == "name" and len(wanted.low) > 5:  # A word that no list knows may be a slip of the finger.
            return any(OSA.distance(wanted.low, word.low, score_cutoff=1) <= 1 for word in plain)
        if wanted.shape or not self._likeness:
            return False
        if wanted is self._question.focus and not wanted.means("listed_in_full"):
            told = [word for word in self._novel if word in self._claim.value and word.shape in ("", "name")]
            return any(self._likeness(wanted.low, word.low) >= _A_SORT_OF for word in told)
        others = [word for word in plain if not (word.known and wanted.known)]
        return any(self._likeness(wanted.low, word.low) >= _SAME_THING for word in others)

    def _shows_by_its_form(self, wanted: Word) -> bool:
        """A phone number, an email address, a size or an age need not be called one."""
        claim = self._claim
        figures = [word for word in self._novel if word.shape == "number"]
        if "~phone" in wanted.senses:
            digits = sum(letter.isdigit() for word in figures for letter in word.low)
            return digits >= _PHONE_DIGITS and not self._unasked(claim.topic)
        if "~email" in wanted.senses:
            return any("@" in word.low for word in claim.words)
        if "~age" in wanted.senses:
            return bool(figures) and figures == content(claim.value) and claim.topic == claim.people
        if wanted.low == "number" or "~size" in wanted.senses:
            return bool(figures) and not (claim.about_any("single") and self._unasked(claim.topic))
        return False

    def _can_do_without(self, missing: Sequence[Word]) -> bool:
        """Extra words in a question are let pass if the fact has nothing else in their place."""
        if not all(word in self._question.spare for word in missing) or len(missing) > _MOST_EXCUSED:
            return False
        if missing and self._question.wants == "what" and all(word.shape in ("day", "clock") for word in self._novel):
            return False
        return not missing or not self._unasked([word for word in self._claim.topic if word not in self._claim.people])

    def _unasked(self, words: Sequence[Word]) -> list[Word]:
        """What makes the fact narrower than the question: "guest" in "the guest wifi", asked for "the wifi"."""
        if self._question.wants == "who":
            words = [word for word in words if word not in self._claim.people]
        return [
            word
            for word in content(words)
            if word in self._novel and not any(speaks_to([word], each) for each in self._asked)
        ]

    def _is_about_them(self) -> bool:
        """Sam's mother's birthday is not Sam's, and Sam's is not mine."""
        question, claim = self._question, self._claim
        if question.wants == "who" or not (question.people or question.mine):
            return True
        strangers = self._unasked(claim.people)
        if any(word.low == "and" for word in claim.subject):
            return len(strangers) < len(claim.people) or (question.mine and claim.mine) or not claim.people
        same_person = len(strangers) < len(claim.people) and not any(word.low == "'s" for word in claim.subject)
        if not same_person and any(self._owns_or_does(word) for word in strangers):
            return False
        speaker_does = any(word.low == "i" for word in claim.subject) and any(has(claim.verb, w) for w in self._asked)
        return not speaker_does or any(SELF in word.senses or word.low == "we" for word in question.words)

    def _owns_or_does(self, person: Word) -> bool:
        """A name that only describes a thing, as in "the Netflix password", is nobody. Nor is a visitor of mine."""
        claim = self._claim
        after = claim.words[claim.words.index(person) + 1 :][:1]
        if any(word.low == "'s" or word.shape == "name" for word in after):
            return True
        for_me = self._question.mine and any(SELF in word.senses for word in claim.value) and not claim.single
        return person is content(claim.subject)[-1] and not for_me

    def _gives_what_is_wanted(self) -> bool:
        claim, novel = self._claim, self._novel
        placed = any(word.among("placing", "places") for word in claim.words)
        named = any(word.shape == "name" for word in novel)
        match self._question.wants:
            case "when":
                return bool(claim.times) or (placed and any(word.shape == "number" for word in novel))
            case "where":
                somewhere = claim.gives == "where" or any(word.shape not in ("day", "clock") for word in novel)
                held = claim.gives == "name" and claim.verb[-1:] and claim.verb[-1].base in ("have", "get")
                return somewhere and bool(placed or held or claim.about("work", "home", "hotel", "school"))
            case "number":
                lasting = "long" in self._question.text and bool(claim.times)
                return lasting or any(
                    word.shape in ("number", "clock") or word.among("amounts") for word in claim.words
                )
            case "who":
                speaker = any(word.low == "i" for word in claim.subject)
                identifies = claim.gives == "name" and not self._unasked(claim.topic) and not claim.about_any("secret")
                return speaker or named or identifies or any(word.means("roles") for word in novel)
            case "name":
                called = any(word.among("naming") for word in claim.words)
                return named or called or (claim.gives == "name" and not self._unasked(claim.topic))
            case "what":
                return bool(novel) or bool(claim.times)
        return True
