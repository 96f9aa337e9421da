"""Words as they reach the judge from somebody in a hurry, or through a recogniser."""

import re

from assistant.english.number_words import number_in_words
from assistant.memory.facts.statements import names_in
from assistant.memory.facts.words import listed

_SOUND_ALIKE = [
    pair.split("/")
    for pair in """ph/f c/k k/c ck/k ee/ea ea/ee ie/y y/ie i/ee ll/l l/ll tt/d t/d d/t s/z z/s ai/ay ei/ay a/e e/a o/a
    ou/ow oo/u er/a a/er b/v v/b m/n n/m nn/n th/t sh/ch ch/sh""".split()  # noqa: SIM905
]
_OPENINGS = ("um, ", "uh ", "Quick, ", "Hang on. ", "ok so ", "Sorry, ", "remind me ", "Wait. ", "Hey, ", "quick one, ")
_ENDINGS = (" again", ", quick", " please", ". Quickly.", ", I forget", ", I'm driving", " again, sorry", ", go")


def hurried(question, rng):
    """With its small words left out, or with idle ones added."""
    words = question.rstrip("?").split()
    if rng.random() < 0.35:
        return rng.choice([rng.choice(_OPENINGS) + question, " ".join(words) + rng.choice(_ENDINGS)])
    idle = {"the", "a", "an", "what", "what's", "whats", *listed("copulas"), "do", "does", "did"}
    kept = [word for word in words if word.lower() not in idle]
    if len(kept) > 2 and kept[0].lower() in ("where", "where's", "when", "when's") and rng.random() < 0.4:
        kept = [*kept[1:-1], f"{kept[-1]},", kept[0].lower().removesuffix("'s")]
    return " ".join(kept) + rng.choice(["", "?", "."]) if len(kept) > 1 else question


def heard(text, rng):
    """With numbers in words, a recogniser's punctuation, and at times a word that only sounds right."""
    if rng.random() < 0.5:
        text = re.sub(r"(?<![\w:.])\d+(?![\w:]|\.\d)", lambda found: _spelled(found[0]), text)
    words = text.replace(",", "").rstrip(".?").split()
    long = [at for at, word in enumerate(words) if len(word) > 4]
    named = [at for at, word in enumerate(words) if word.removesuffix("'s") in names_in(text)]
    if (doubtful := rng.choice([named, named, long])) and rng.random() < 0.6:
        at = rng.choice(doubtful)
        words[at] = _misheard(words[at], rng)
    if len(words) > 3 and rng.random() < 0.35:
        at = rng.randrange(1, len(words) - 1)
        words[at] += rng.choice(",,.")
        words[at + 1] = _capital(words[at + 1]) if words[at].endswith(".") else words[at + 1]
    said = " ".join(words)
    return said.lower() if rng.random() < 0.3 else _capital(said) + ("." if rng.random() < 0.5 else "")


def _spelled(digits):
    return " ".join(number_in_words(int(each)) for each in (digits if len(digits) > 3 else [digits]))


def _misheard(word, rng):
    swaps = [(old, new) for old, new in _SOUND_ALIKE if old in word[1:].removesuffix("'s")]
    return word[0] + word[1:].replace(*rng.choice(swaps), 1) if swaps else word


def _capital(text):
    return text[:1].upper() + text[1:]
