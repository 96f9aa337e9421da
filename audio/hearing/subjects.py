"""Finds the user's own words, which their rules and entries go by, in what a recogniser doubted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from assistant.english.lexicon import is_finite_verb, is_ordinary, stem, wordlist
from audio.hearing.recognisers.protocol import Transcript, Word
from audio.hearing.sounds import likeness, sounds_of
from audio.hearing.vocabulary import MONEY, bare, numbers_in

_DOUBTFUL = 0.8
_SOUNDS_ALIKE = 0.7
_MOST_WEIGHED = 2
# In natural logarithms: how much likelier such a word is than the recogniser thinks, at most and at least.
_HEAD_START, _SURE_HEAD_START = 6.0, 1.2


def with_subjects(transcript: Transcript, subjects: Sequence[str], names: Sequence[str]) -> Transcript:
    """ "The home hell" is the home help, for someone who pays one."""
    if not (weigh := transcript.weigh):
        return transcript
    for _, start, end, subject in sorted(_proposals(transcript.words, subjects, names), reverse=True)[:_MOST_WEIGHED]:
        if mended := _if_plausible(transcript, start, end, subject, weigh):
            return mended
    return transcript


def _proposals(
    words: Sequence[Word], subjects: Sequence[str], names: Sequence[str]
) -> Iterator[tuple[float, int, int, str]]:
    own = {stem(bare(word)) for each in (*subjects, *names) for word in each.split()}
    for start, end in ((start, start + length) for length in (1, 2) for start in range(len(words) - length + 1)):
        heard = [bare(word.text).removesuffix("'s") for word in words[start:end]]
        doubted = any(word.confidence < _DOUBTFUL for word in words[start:end])
        must_stay = any(stem(word) in own or _moves_money(word) for word in heard)
        if doubted and not must_stay and not wordlist("grammar").issuperset(heard) and all(heard):
            sounds = sounds_of(" ".join(word.text for word in words[start:end]))
            alike = ((likeness(sounds, sounds_of(subject)), start, end, subject) for subject in subjects)
            yield from (proposal for proposal in alike if proposal[0] >= _SOUNDS_ALIKE)


def _moves_money(word: str) -> bool:
    return word in MONEY or bool(numbers_in(word)) or is_finite_verb(word)


def _if_plausible(
    transcript: Transcript, start: int, end: int, subject: str, weigh: Callable[[str], float]
) -> Transcript | None:
    words, last = transcript.words, transcript.words[end - 1].text
    text = (subject if start else subject[0].upper() + subject[1:]) + last[len(last.rstrip(".,;:?!")) :]
    mended = replace(transcript, words=(*words[:start], Word(text, agreed=True), *words[end:]))
    lead, heard = weigh(transcript.text) - weigh(mended.text), Transcript(words[start:end]).text
    if lead > _HEAD_START:
        return None
    rivals = tuple(rival.replace(heard, text) for rival in transcript.rivals)
    may_be_meant = lead > _SURE_HEAD_START and all(is_ordinary(bare(word)) for word in heard.split())  # Tent, or rent?
    return replace(mended, rivals=(*rivals, transcript.text) if may_be_meant else rivals)
