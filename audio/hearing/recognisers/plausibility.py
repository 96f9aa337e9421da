"""How likely this user is to say some words, whatever they sounded like."""

from functools import lru_cache

from assistant.english.lexicon import is_ordinary
from audio.hearing.recognisers.protocol import Hints
from audio.hearing.trigrams import Trigrams, tokens_of, trigrams, usual_names

# In a recogniser's own units, natural logarithms. `tests/training/rescoring.py` fits them.
WEIGHTS = {
    "in_order": 0.48,
    "one_by_one": -0.46,
    "words": -1.79,
    "rare_words": -2.56,
    "non_words": -0.65,
    "own_names": 0.5,
    "own_subjects": 1.98,
}


def plausibility(text: str, hints: Hints) -> float:
    """Only the difference between two readings of one sound means anything."""
    return sum(WEIGHTS[name] * value for name, value in features(text, hints, trigrams()).items())


def features(text: str, hints: Hints, model: Trigrams) -> dict[str, float]:
    """The order of the words counts apart from how common they are, or all talk would be bent towards money."""
    names, subjects = (set(tokens_of(" ".join(own), ())) for own in (hints.names, hints.subjects))
    words = tokens_of(text, ())
    tokens = tokens_for(text, hints)
    rare = [token for token in tokens if not model.knows(token)]
    return {
        "in_order": model.in_order(tokens),
        "one_by_one": model.one_by_one(tokens),
        "words": len(tokens),
        "rare_words": len(rare),
        "non_words": sum(not is_ordinary(word) and word not in subjects for word in rare),
        "own_names": sum(word in names for word in words),
        "own_subjects": sum(word in subjects for word in words),
    }


def tokens_for(text: str, hints: Hints) -> list[str]:
    return tokens_of(text, _names(hints.names))


@lru_cache(2)
def _names(own: tuple[str, ...]) -> frozenset[str]:
    return usual_names().union(" ".join(own).split())
