"""Picks the facts that answer a question. Being about the same thing is not enough: every part must be spoken to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from assistant.language.facts.claims import Claim
from assistant.language.facts.questions import Question
from assistant.language.facts.words import SELF, Word, content, has, has_all, speaks_to

Likeness = Callable[[str, str], float]  # The cosine between two words' vectors.

_SAME_THING = 0.68
_A_SORT_OF = 0.42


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
    question: Question, candidates: Sequence[Candidate], aliases: Sequence[Alias], likeness: Likeness | None = None
) -> list[int]:
    """The places of the candidates that answer it best. With `likeness`, words in no list may match by meaning."""
    if not question.needed and not question.mine:
        return []
    scores: dict[int, float] = {}
    company: dict[int, list[int]] = {}
    for at, candidate in enumerate(candidates):
        claim = candidate.claim
        words = _with_aliases(claim.words, aliases)
        missing = [word for word in question.needed if not _covered(question, word, words, claim, likeness)]
        beside = _told_beside(question, candidates, at)
        nearby = [word for other in beside for word in candidates[other].claim.words]
        own = [word for word in question.needed if word not in missing and word.shape != "name"]
        if missing and not (own and all(speaks_to(nearby, word) for word in missing)):
            continue
        if question.wants == "everything":
            if not question.mine or question.needed or any(SELF in word.senses for word in claim.words):
                scores[at] = 0
        elif _is_about_them(question, claim, aliases) and _gives_what_is_wanted(question, claim):
            helped = sum(speaks_to(words, word) for word in question.helpful)
            scores[at] = helped - len(missing) - _unasked(question, claim, aliases) / 2
            company[at] = beside if missing or helped < len(question.helpful) else []
    best = [at for at, score in scores.items() if score == max(scores.values())]
    return list(dict.fromkeys([*best, *(other for at in best for other in company.get(at, ()))]))


def aliases_in(claims: Sequence[Claim]) -> list[Alias]:
    found = []
    for claim in claims:
        role = [word for word in content(claim.subject) if word.shape != "name"]
        names = [word for word in claim.value if word.shape == "name"]
        beside = [
            b for a, b in zip(claim.words, claim.words[1:], strict=False) if a.means("roles") and b.shape == "name"
        ]
        if beside:  # "my sister Lena"
            found.append(Alias((claim.words[claim.words.index(beside[0]) - 1],), (beside[0],)))
        elif role and names and claim.gives == "name" and not content(claim.verb) and not claim.negated:
            if role[-1].means("roles") and len(role) == len(content(claim.subject)):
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


def _covered(question: Question, wanted: Word, words: Sequence[Word], claim: Claim, likeness: Likeness | None) -> bool:
    if speaks_to(words, wanted):
        return True
    figures = [word for word in claim.value if word.shape == "number"]
    if wanted.low == "number":  # "Which locker number?" of "locker 217".
        return bool(figures) and "~phone" not in wanted.senses
    if "~phone" in wanted.senses:
        return sum(letter.isdigit() for word in figures for letter in word.low) >= 7 and not claim.about(
            "code", "account", "reference", "number"
        )
    if "~email" in wanted.senses:
        return any("@" in word.low for word in words)
    if "~age" in wanted.senses:
        return (
            len(figures) == len(content(claim.value)) == 1
            and not content(claim.verb)
            and content(claim.subject) == claim.people
        )
    if wanted.shape or not likeness:
        return False
    unasked = [word for word in content(claim.words) if not has(question.needed, word) and not word.shape]
    if wanted is question.focus and not wanted.known:
        told = [word for word in content(claim.value) if not has(question.needed, word)]
        return any(likeness(wanted.low, word.low) >= _A_SORT_OF for word in told)
    return any(likeness(wanted.low, word.low) >= _SAME_THING for word in unasked if not (word.known and wanted.known))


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


def _is_about_them(question: Question, claim: Claim, aliases: Sequence[Alias]) -> bool:
    """Sam's mother's birthday is not Sam's, and Sam's is not mine."""
    if question.wants == "who" or not (question.people or question.mine):
        return True
    asked = _with_aliases([*question.needed, *question.helpful], aliases)
    strangers = [
        word
        for word in claim.people
        if not speaks_to(asked, word) and not speaks_to([word], asked[0] if asked else word)
    ]
    if any(word.low == "and" for word in claim.subject):
        return len(strangers) < len(claim.people) or (question.mine and any(SELF in w.senses for w in claim.subject))
    full_name = any(has(asked, word) for word in claim.people) and not any(word.low == "'s" for word in claim.subject)
    if strangers and not full_name and any(_owns_or_does(claim, word) for word in strangers):
        return False
    speaker_does = any(word.low == "i" for word in claim.subject) and any(has(claim.verb, w) for w in question.needed)
    return not (speaker_does and not any(SELF in w.senses for w in question.words))


def _owns_or_does(claim: Claim, person: Word) -> bool:
    """A name that only describes a thing, as in "the Netflix password", is nobody."""
    after = claim.words[claim.words.index(person) + 1 :][:1]
    return person is content(claim.subject)[-1] or any(word.low == "'s" or word.shape == "name" for word in after)


def _gives_what_is_wanted(question: Question, claim: Claim) -> bool:
    asked = [*question.needed, *question.helpful]
    novel = [word for word in content(claim.words) if not has(asked, word)]
    placed = any(word.among("placing") or word.low in ("to", "upstairs", "downstairs") for word in claim.words)
    match question.wants:
        case "when":
            return bool(claim.times) or (any(word.shape == "number" for word in novel) and placed)
        case "where":
            somewhere = any(word.shape not in ("day", "clock") for word in novel) or claim.gives == "where"
            return somewhere and (
                placed
                or claim.about("work", "home", "hotel", "school")
                or (claim.gives == "name" and any("~key" in word.senses for word in claim.subject))
            )
        case "number":
            return any(
                word.shape in ("number", "clock") or word.low in ("one", "half", "dozen")
                for word in (*novel, *claim.value)
            ) or ("long" in question.text and bool(claim.times))
        case "who":
            speaker = any(word.low == "i" for word in claim.subject)
            return (
                speaker or any(word.shape == "name" or word.means("roles") for word in novel) or claim.gives == "name"
            )
        case "name":
            return (
                any(word.shape == "name" for word in novel)
                or any(word.low in ("name", "named", "called") for word in claim.words)
                or (claim.gives == "name" and not _unasked(question, claim, ()))
            )
        case "what":
            return bool(novel) or bool(claim.times)
    return True


def _unasked(question: Question, claim: Claim, aliases: Sequence[Alias]) -> int:
    """How much narrower the fact's subject is than the question: "the guest wifi" for "the wifi"."""
    asked = _with_aliases([*question.needed, *question.helpful], aliases)
    if question.wants == "who" and content(claim.subject) == claim.people:
        return 0
    return sum(
        not has(asked, word) and not any(speaks_to([word], each) for each in asked) for word in content(claim.subject)
    )
