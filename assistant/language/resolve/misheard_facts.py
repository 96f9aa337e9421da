"""A fact that was misheard, and read back, is put right in a word: "no, walnuts"."""

import re

from assistant.commands.context import Context
from assistant.commands.memory import Remember
from assistant.commands.questions import Request
from assistant.english.lexicon import is_ordinary, wordlist
from assistant.english.numbers import figures_in
from assistant.language.resolve.people import is_spelled_out, name_as_said
from assistant.language.resolve.referents import last_command

_ACTS = ("no", "fact", "answer", "edit", "rename", "none")
_CUE = r"(?:(?:no|nope|sorry|oops|wait|actually|i (?:said|meant?))\b[ ,.:!]*(?:(?:it|that)['’]s )?)*"
_FORMS = [
    re.compile(rf"(?P<cue>{_CUE}){form}[ .!]*", re.IGNORECASE)
    for form in (
        r"not (?P<wrong>.+?)(?:[,.]| but| it['’]s)+ (?P<right>.+?)",
        r"(?P<right>.+?)(?:,? not (?P<wrong>.+?))?",
    )
]
_WORD = re.compile(r"\w+(?:['’:.-]\w+)*")
_MOST_WORDS = 3
_ALIKE, _ALIKE_WITH_NO_CUE = 0.5, 0.55
_CLEARLY_CLOSER = 0.1
_NO_CORRECTION = frozenset(
    {"thanks", "thank", "problem", "worries", "mind", "no", "too", "also", "wrong"}
    | {"good", "great", "cool", "nice", "right", "fine", "perfect", "correct", "okay"}
)

_Span = tuple[int, int]


def fact_put_right(request: Request, context: Context) -> Remember | None:
    """The fact just told, with these words in place of those that they were taken for."""
    told = last_command(context)
    if not context.hearing or context.question or not isinstance(told, Remember):
        return None
    said = next(filter(None, (form.fullmatch(request.words) for form in _FORMS)), None)
    if not said or context.turns[0].status != "done":
        return None
    if any(frame.act not in _ACTS and not (said["cue"] and frame.act == "yes") for frame in request.frames):
        return None
    right = said["right"]
    if is_spelled_out(right):
        right = name_as_said(right)
    words = set(_WORD.findall(right.lower()))
    most = _MOST_WORDS if said["cue"] or said["wrong"] else 1  # Any more may be another fact.
    if len(words) > most or words & _NO_CORRECTION or words <= wordlist("grammar"):
        return None
    if not (span := _taken_for(right, said["wrong"], told.text, cued=bool(said["cue"]))):
        return None
    if span[0] and request.words.startswith(right) and is_ordinary(right.split()[0].lower()):
        right = right[0].lower() + right[1:]  # Its capital only opened the sentence.
    text = told.text[: span[0]] + right + told.text[span[1] :]
    return Remember(text, told.explicit, told.shared, corrects=True) if text.lower() != told.text.lower() else None


def _taken_for(right: str, wrong: str | None, fact: str, *, cued: bool) -> _Span | None:
    """None unless one stretch of the fact stands out."""
    from rapidfuzz.distance import Indel  # Slow to load, and seldom needed.

    words = list(_WORD.finditer(fact))
    figures = [word.span() for word in words if re.search(r"\d", word[0])]
    if cued and not wrong and len(figures) == 1 and all(map(figures_in, right.split())):
        return figures[0]
    spans = [
        (first.start(), last.end())
        for at, first in enumerate(words)
        for count, last in enumerate(words[at : at + _MOST_WORDS], 1)
        if abs(count - len((wrong or right).split())) <= 1
        and (count > 1 or first[0].lower() not in wordlist("grammar"))
    ]
    alike = {
        span: Indel.normalized_similarity(_letters(wrong or right), _letters(fact[slice(*span)])) for span in spans
    }
    best = max(spans, key=lambda span: (alike[span], span[0] - span[1]), default=None)
    if best is None or alike[best] < (_ALIKE if cued or wrong else _ALIKE_WITH_NO_CUE):
        return None
    elsewhere = (alike[span] for span in spans if span[1] <= best[0] or span[0] >= best[1])
    return best if alike[best] - max(elsewhere, default=0) >= _CLEARLY_CLOSER else None


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())
