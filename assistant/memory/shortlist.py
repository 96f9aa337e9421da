"""The few memories that the judge is shown for a question: the closest, and those needed to make sense of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from assistant.memory import rows
from assistant.memory.conflicts import overruled
from assistant.memory.facts.questions import Question
from assistant.memory.facts.retelling import to_name
from assistant.memory.facts.statements import Statement, names_in, pronoun_in, sentences_of, without_asides
from assistant.memory.facts.terms import keywords, speaker_of
from assistant.memory.facts.whom import is_anothers, is_mine
from assistant.memory.finding import Match, best_first, matches, matches_in_setting, told_together
from assistant.memory.history import latest, replaced_by
from assistant.memory.records import Memory
from assistant.store.change import Change, View
from assistant.store.search import Shelf

MOST_SHOWN, _MOST_WORDS = 7, 80  # The judge's time grows with each word.
_MOST_EPISODES, _EPISODES_READ = 2, 30
_HANDICAP = 0.1  # For each: it was only mentioned, it asks, it is about somebody else.
_RECENCY = 0.15
_LONG_EPISODE = 30  # Words. Of more, only the best sentence is shown.
_TOLD_AFTER = 3
_MOST_TRIED, _MOST_ALIKE = 25, 2
_INTRODUCTIONS, _LONGEST_ROLE = 15, 3
_SAID = ("note", "transcript", "mention")  # Other episodes are the ledger's doings, and answer only about the past.
_FAINT, _FAINT_EPISODE = 0.2, 0.3  # Likenesses. Below them only the first few facts are read, and no episode.


def closest(change: Change, question: Question) -> list[Match]:
    """Facts in any state, and current episodes. Best first."""
    hidden = overruled(change)
    facts = [
        _handicapped(each, question)
        for each in matches_in_setting(change, question.text, "semantic", recency=_RECENCY)
        if each.memory.id not in hidden and _is_credible(change, each.memory)
    ]
    drawn = [each.memory.words for each in facts]
    episodes = best_first(
        _handicapped(replace(each, memory=_as_evidence(each.memory, question)), question)
        for each in matches_in_setting(change, question.text, "episodic")[:_EPISODES_READ]
        if _is_credible(change, each.memory) and (each.memory.topic in _SAID or question.past)
    )
    # A note whose words have become a fact would only repeat it, or bring back a version that has been replaced.
    episodes = [each for each in episodes if each.likeness >= _FAINT_EPISODE and not _is_spent(each.memory, drawn)]
    return best_first([*facts, *episodes[:_MOST_EPISODES]])


def shortlist(change: Change, question: Question, found: Sequence[Match]) -> list[Memory]:
    """Each comes with its latest version, so that nothing is taken for current that is not."""
    shown: dict[str, Memory] = {}
    hidden = overruled(change)
    near = (each.memory for rank, each in enumerate(found) if rank < 4 or max(each.likeness, each.setting) >= _FAINT)
    best = list(islice(_varied(near), _MOST_TRIED))
    for memory in _by_promise(change, question, best):
        pair = {each.id: each for each in (memory, latest(change, memory)) if each.id not in hidden}
        wider = {key: each for key, each in pair.items() if _is_credible(change, each)} | shown
        words = sum(len(each.text.split()) for each in wider.values())
        if not shown or (len(wider) <= MOST_SHOWN and words <= _MOST_WORDS):
            shown = wider
        if len(shown) >= MOST_SHOWN:
            break
    return list(shown.values())


def _handicapped(match: Match, question: Question) -> Match:
    memory = match.memory
    said = f"{memory.about}: {memory.words}" if memory.about else memory.text
    doubts = memory.kind == "episodic", said.endswith("?"), is_anothers(said, question.text)
    return replace(match, prior=match.prior - _HANDICAP * sum(doubts))


def _by_promise(change: Change, question: Question, best: Sequence[Memory]) -> Iterator[Memory]:
    yield from best[:2]
    yield from _second_step(change, question, best)
    facts = [each for each in best[:3] if each.kind == "semantic"][:2]
    for fact in facts:
        yield from rows.by_ids(change, [fact.follows] if fact.follows else [])
        yield from replaced_by(change, fact)[-1:] if question.earlier or question.past else ()
    yield from best[2:4]
    # What was told along with the closest is often its counterpart: whose the other cat is.
    yield from [each for each in best if told_together(each, best[0])][:1]
    for fact in facts:
        yield from _leaning_on(change, fact)
    yield from best[4:]


def _leaning_on(view: View, fact: Memory) -> list[Memory]:
    """What was told just after it with no subject of its own, which no search would find: "I moved it to the shed"."""
    places = range(fact.place + 1, fact.place + _TOLD_AFTER + 1)
    after = rows.at_places(view, Shelf(fact.owner, fact.kind, places[-1]), places)
    return [each for each in after if each.follows == fact.id or _is_adrift(each)][:2]


def _is_adrift(fact: Memory) -> bool:
    return not fact.about and (bool(pronoun_in(fact.text)) or Statement(fact.text, "").is_fragment)


def _second_step(change: Change, question: Question, best: Sequence[Memory]) -> list[Memory]:
    """Asked about "my sister", and told that she is Lena: that, and the closest that is known of Lena."""
    asked, introductions = set(keywords(question.text)), []
    for rank, fact in enumerate(best[:_INTRODUCTIONS]):
        names = [name for name in names_in(fact.text) if asked.isdisjoint(keywords(name))]
        role = set(keywords(fact.text)) - set(keywords(" ".join([*names, "called name"])))
        # Search may know that "my grandmother" is "my grandma", though they share no word.
        fits = 2 * len(role & asked) > len(role) or (rank < 2 and len(role) <= _LONGEST_ROLE and is_mine(fact.text))
        if fact.kind == "semantic" and fact.state == "current" and names and fits:
            introductions.append((fact.topic == "label", len(role & asked), -rank, fact, names))
    if not introductions:
        return []
    *_, fact, names = max(introductions, key=lambda each: each[:3])
    found = [each.memory for each in matches(change, f"{' '.join(names)}: {question.text}", "semantic")]
    return [fact, *[each for each in found if each != fact and names[-1] in each.text][:2]]


def _varied(memories: Iterable[Memory]) -> Iterator[Memory]:
    """Of many who have a cat, two are enough."""
    seen: list[tuple[list[str], set[str]]] = []
    for memory in memories:
        said = without_asides(memory.text)
        names = keywords(" ".join(names_in(said)))
        words = set(keywords(said)).difference(names)
        alike = [theirs for who, theirs in seen if who and names and who[0] != names[0]]
        if sum(2 * len(words & theirs) >= len(words | theirs) for theirs in alike) < _MOST_ALIKE:
            seen.append((names, words))
            yield memory


def _is_credible(view: View, memory: Memory) -> bool:
    """A fact's old versions may be asked for. An undone entry and a lapsed habit may not."""
    told = memory.topic in ("fact", "label")
    return memory.confidence >= view.settings.min_confidence and (told or memory.state == "current")


def _is_spent(episode: Memory, facts: Sequence[str]) -> bool:
    return episode.text.endswith("?") or any(
        2 * len(fact) > len(episode.text) and fact in episode.text for fact in facts
    )


def _as_evidence(episode: Memory, question: Question) -> Memory:
    """With its speaker in place of "I", and if it is long, only the sentence with most of the question's words."""
    speaker, said = speaker_of(episode.text) if episode.topic == "transcript" else ("", episode.text)
    if len(said.split()) > _LONG_EPISODE or said.endswith("?"):
        asked = set(keywords(question.text))
        said = max(sentences_of(said), key=lambda each: (not each.endswith("?"), len(asked & set(keywords(each)))))
    return replace(episode, text=to_name(said, speaker) if speaker else said)
