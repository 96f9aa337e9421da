"""How alike two pieces of text sound."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby, product
from typing import Any

from rapidfuzz.distance import Levenshtein

from audio.hearing.vocabulary import bare, speech_data

_RESPELLINGS: dict[str, list[str]] = speech_data("sounds")["respellings"]
# Sounds that a recogniser does not tell apart.
_SAME = str.maketrans("ɐʌɚɜᵻɪɨʊɛæɑɒɔɹɾɡɫʔ", "əəəəiiiueaaaortglt", "ˈˌːʲ̩̃ -.,;:!?")
# Sounds that it often takes for each other.
_FAMILIES = ("aeiouə", "pb", "td", "kg", "fvθð", "szʃʒ", "mnŋ", "lrw", "hx")
_FAMILY = {sound: str(number) for number, family in enumerate(_FAMILIES) for sound in family}
_DROPPED_R = re.compile(f"{_FAMILY['r']}r(?!{_FAMILY['a']})")
_MAX_READINGS = 4


@cache
def _espeak() -> Any:
    """A voice with no model. eSpeak's state is global, and only a voice takes the lock that Piper keeps on it."""
    from piper import PhonemeType, PiperConfig, PiperVoice

    return PiperVoice(session=None, config=PiperConfig(0, 0, 0, "en-us", {}, PhonemeType.ESPEAK))


@lru_cache(8192)
def _phonemes(word: str) -> tuple[str, ...]:
    unaccented = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode()
    sentences = (_espeak().phonemize(spelling) for spelling in [word, *_RESPELLINGS.get(unaccented, [])])
    return tuple("".join("".join(sentence) for sentence in said).translate(_SAME) for said in sentences)


@lru_cache(8192)
def sounds_of(text: str) -> tuple[str, ...]:
    """The ways that `text` may be said. Each sound follows its family, so a near miss costs half of a far one."""
    words = [_phonemes(word) for word in map(bare, text.split()[:8]) if word]
    readings = ["".join(reading) for reading in product(*words)][:_MAX_READINGS]
    return tuple("".join(_FAMILY.get(sound, sound) + sound for sound, _ in groupby(said)) for said in readings)


def in_any_accent(text: str) -> tuple[str, ...]:
    """Also as by those who say no "r" after a vowel, for whom Orla is "all are"."""
    return tuple({form: None for said in sounds_of(text) for form in (said, _DROPPED_R.sub("", said))})


def likeness(these: Sequence[str], those: Sequence[str]) -> float:
    """Of two results of `sounds_of`: 1 for the same sound, and about a half for nothing in common."""
    return max(Levenshtein.normalized_similarity(this, that) for this in these for that in those)
