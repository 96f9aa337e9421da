"""From a recogniser's transcript to the words, and the doubts, that the reader is given."""

import re
from collections.abc import Sequence

from assistant.commands.context import Hearing, OpenQuestion
from assistant.english.lexicon import is_ordinary
from assistant.english.numbers import figures_in
from audio.hearing.mending import mend, mend_bare_amount, with_for, with_four, with_tens
from audio.hearing.names import NameMatcher
from audio.hearing.newcomers import newcomers, respelled
from audio.hearing.recognisers.protocol import Hints, Transcript
from audio.hearing.sounds import likeness, sounds_of
from audio.hearing.subjects import with_subjects
from audio.hearing.vocabulary import bare, numbers_in, with_other_names

MAX_SPEECH_SECONDS = 90
SURE = 0.85
_UNSURE = 0.45
_UNSURE_IF_DISPUTED = 0.6
_WAKES, _STILL_THERE = 0.87, 0.7
_FOR_A_LOST_SOUND = 0.08


def hints_for(
    names: Sequence[str], question: OpenQuestion | None, wake_phrase: str = "", subjects: Sequence[str] = ()
) -> Hints:
    wants_amount = question is not None and (question.kind == "amount" or "how much" in question.text.lower())
    return Hints(
        tuple(dict.fromkeys(name for name in names if bare(name))),
        wake_phrase,
        wants_amount,
        with_other_names(subjects),
    )


def interpret(transcript: Transcript, hints: Hints) -> tuple[str, Hearing]:
    transcript = with_subjects(transcript, hints.subjects, hints.names)
    confidence: dict[str, float] = {}
    for word in transcript.words:
        for part in _parts(word.text):
            confidence[part] = min(word.confidence, confidence.get(part, 1.0))

    contested: set[str] = set()

    def read(text: str) -> list[str]:
        """Mending needs the names right, and spares some stretches from being taken for names: so before and after."""
        matcher = NameMatcher(mend(text, hints.names), confidence, hints.names)
        best, others = matcher.match(transcript.weigh)
        contested.update(matcher.contested())
        mended = [_with_capitals(mend(reading, hints.names), hints.names) for reading in (best, *others)]
        return [mend_bare_amount(reading) for reading in mended] if hints.wants_amount else mended

    words, *alternatives = read(transcript.text)
    alternatives += [*with_for(words), *with_four(words)]
    alternatives += with_tens(words, {word for word, chance in confidence.items() if chance < SURE})
    alternatives += [other for rival in transcript.rivals if _differs(other := read(rival)[0], words)]
    unsure = _doubted(transcript) & {part for word in words.split() for part in _parts(word)}
    for new in newcomers(words, transcript.words, _known(words, hints), transcript.weigh):
        words, *alternatives = (respelled(text, new.heard, new.name) for text in (words, *alternatives))
        doubted = {word for word in unsure if word.removesuffix("'s") == new.heard.lower()}
        unsure = unsure - doubted if new.sure and not doubted & contested else unsure | {new.name.lower()}
    unsure |= NameMatcher(words, {}, hints.names).misplaced()
    return words, Hearing(frozenset(unsure), tuple(dict.fromkeys(alternatives)))


def _differs(other: str, words: str) -> bool:
    """In more than its commas, or "one hundred" for "a hundred". One that loses the amount is no rival."""
    theirs, ours = ((figures_in(text), set(map(bare, text.split())) - {"a", "one", "and"}) for text in (other, words))
    return theirs != ours and (bool(numbers_in(other)) or not numbers_in(words))


def _known(words: str, hints: Hints) -> set[str]:
    """The words that are no new name: known ones, and the wake phrase however it was heard."""
    rest = after_wake_phrase(words, hints.wake_phrase, expected=True)
    waking = "" if rest is None else words.removesuffix(rest)
    return {part for word in " ".join([*hints.names, waking]).split() for part in _parts(word)}


def _parts(word: str) -> set[str]:
    return {bare(word), *map(bare, word.split("-"))}


def _with_capitals(text: str, names: Sequence[str]) -> str:
    """A known name in small letters, unless it is also a word, as Bill and Rose are."""
    known = {name.lower(): name for name in names if not is_ordinary(name.lower())}
    return re.sub(r"\w+", lambda word: known.get(word[0], word[0]), text)


def _doubted(transcript: Transcript) -> set[str]:
    """Never a word that two models heard."""
    needed = {None: _UNSURE, False: _UNSURE_IF_DISPUTED, True: 0}
    return {part for word in transcript.words if word.confidence < needed[word.agreed] for part in _parts(word.text)}


def after_wake_phrase(text: str, phrase: str, *, expected: bool = False) -> str | None:
    """What follows the phrase at the start of `text`, or None. It is `expected` if an earlier hearing had it."""
    words = text.split()
    if not words or not bare(phrase):
        return None
    counts = range(1, min(len(words), len(phrase.split()) + 2) + 1)
    alike, count = max((_likeness_to_phrase(" ".join(words[:n]), phrase), n) for n in counts)
    return " ".join(words[count:]) if alike >= (_STILL_THERE if expected else _WAKES) else None


def _likeness_to_phrase(words: str, phrase: str) -> float:
    """An opening "h" is easily lost: "A-Kippu"."""
    heard, meant = sounds_of(words.replace("-", " ")), sounds_of(phrase)
    clipped = [sounds[2:] for sounds in meant if sounds[1:2] == "h"] or meant
    return max(likeness(heard, meant), likeness(heard, clipped) - _FOR_A_LOST_SOUND)
