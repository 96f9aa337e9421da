"""The corpus as training examples: which lines are kept aside, how the rest are varied, and their targets."""

import re
import zlib
from collections import Counter
from dataclasses import dataclass, replace

from assistant.commands.frame import ACTS, PEOPLE, ROLES
from assistant.language.reader.encoding import BEFORE, Encoded, encode, words_of
from assistant.language.reader.linking import LINKED_ROLES
from assistant.text import fold
from tests.training.as_transcribed import as_transcribed
from tests.training.notation import SPAN, lines, parse

# These hold the sentences of the manual and the tests, so a score on them would say nothing about unseen talk.
TAUGHT = ("phrasings", "manual", "batches", "mended")
# Names that are also words, which only their place in a sentence or the list of known people gives away.
_WORDS_AS_NAMES = "Bill Will Mark Pat Rob Sue May June April Grace Hope Chase Penny Rich Dawn Sunny Max Art Jan An Kit"
_WORD_IN_LINE = re.compile(r"(?<![(@\w])[a-z]{4,}(?![:\w])")  # Not a role, an act or the turn before.


@dataclass(frozen=True)
class Example:
    encoded: Encoded
    roles: list[int]
    flags: list[tuple[bool, bool, bool]]
    frames: list[tuple[int, int, int]]  # First word, end, act.
    links: list[tuple[int, int, bool]]
    line: str = ""


def split(folder):
    """The lines to train on, and one in 25 to calibrate on."""
    train, aside, seen = [], [], set()
    for path in sorted(folder.glob("*.txt"), key=lambda path: (path.stem not in TAUGHT, path.stem)):
        for line in lines(path):
            labelled = parse(line)
            if (key := (fold(labelled.text), labelled.before)) not in seen:
                seen.add(key)
                kept_aside = path.stem not in TAUGHT and zlib.crc32(key[0].encode()) % 25 == 0
                (aside if kept_aside else train).append(line)
    return train, aside


def names_in(corpus):
    """Capitalised words that are a whole slot of a person, and are seldom anything else."""
    marked = Counter(
        re.sub(r"['’]s$", "", span[1]) for line in corpus for span in SPAN.finditer(line) if span[2] in PEOPLE
    )
    common = Counter(word for line in corpus for word in re.findall(r"\b[a-z]+\b", line))
    names = {
        n for n, count in marked.items() if n.isalpha() and n.istitle() and len(n) > 1 and common[n.lower()] < count
    }
    kin = {"Mum", "Mom", "Dad", "Nan", "Gran", "Grandma", "Grandpa", "Everyone", "Everybody", "Mine", "Our", "Both"}
    return frozenset(names - kin)


def varied(line, names, rng):
    """The line with other names, and as it might be typed in haste or written by a recogniser."""
    swaps = {}

    def swap(found):
        if found[0] not in names.known:
            return found[0]
        pool = _WORDS_AS_NAMES.split() if rng.random() < 0.04 else names.listed
        return swaps.setdefault(found[0], rng.choice(pool))

    if rng.random() < 0.6:
        line = re.sub(r"\b[A-Z][^\W\d_]+\b", swap, line)
    if rng.random() < 0.3 and "expense: " in line:
        line = SPAN.sub(lambda span: _refilled(span, names, rng), line)
    if rng.random() < 0.15:
        line = _WORD_IN_LINE.sub(lambda word: _misspelt(word[0], rng) if rng.random() < 0.15 else word[0], line)
    if rng.random() < 0.3:
        line = as_transcribed(line, rng)
    style = rng.random()
    if style < 0.2:
        line = line.lower()
    if style < 0.07 or style > 0.95:
        line = re.sub(r"(?<!\d)[,.?!]+(?!\d)|[,.?!]+(?= |$)", "", line)
    elif rng.random() < 0.3:
        line = line.rstrip(".?") if line[-1] in ".?" else f"{line}."
    return line, set(swaps.values())


def _refilled(span, names, rng):
    """Another thing or price in the same place, so that the sentence decides its role and not the memory of it."""
    others = names.fillers.get(span[2])
    return span[0].replace(span[1], rng.choice(others), 1) if others and rng.random() < 0.6 else span[0]


def _misspelt(word, rng):
    """As a dialect or a thumb might have it."""
    at = rng.randrange(1, len(word) - 1)
    vowel = re.sub("[aeiou]", rng.choice(("a", "e", "i", "o", "u", "ee", "oo", "ae")), word[1:], count=1)
    return rng.choice(
        (word[0] + vowel, word[:at] + word[at + 1 :], word[:at] + word[at + 1] + word[at] + word[at + 2 :])
    )


class Names:
    def __init__(self, corpus):
        spans = [span for line in corpus if "expense: " in line for span in SPAN.finditer(line)]
        self.fillers = {role: sorted({span[1] for span in spans if span[2] == role}) for role in ("thing", "amount")}
        self.known = names_in(corpus)
        self.listed = sorted(self.known)
        self.folded = {fold(name) for name in self.known} - set(_WORDS_AS_NAMES.lower().split())


def hints(labelled, names, rng, swapped=()):
    """Known names are drawn whatever their role, so that being known does not imply having one."""
    words = words_of(labelled.text)
    people = {fold(w.text) for w in words if w.text in names.known or fold(w.text) in names.folded}
    people |= {fold(name) for name in swapped}
    share = rng.choice((0, 0.6, 1, 1))
    before = labelled.before or rng.choice(("nothing", "entry", "entry", *BEFORE))
    return {name for name in sorted(people) if rng.random() < share}, before


def example(labelled, tokenizer, known, before):
    words = words_of(labelled.text)

    def within(start, length):
        return [i for i, word in enumerate(words) if word.start < start + length and word.end > start]

    roles, flags, frames, linkable = [0] * len(words), [[False] * 3 for _ in words], [], {}
    for frame in labelled.frames:
        own = within(frame.start, len(frame.words))
        frames.append((own[0], own[-1] + 1, ACTS.index(frame.act)))
        flags[own[0]][1] = own[0] > 0
        for slot in frame.slots:
            span = within(slot.start, len(slot.text))
            for word in span:
                roles[word] = ROLES.index(slot.role) + 1
                flags[word][2] = slot in labelled.everywhere
            flags[span[0]][0] = True
            if slot.role in LINKED_ROLES:
                linkable[span[0]] = slot.link
    links = [(a, b, bool(link) and link == linkable[b]) for a, link in linkable.items() for b in linkable if a < b]
    return Example(encode(words, tokenizer, known, before), roles, [tuple(f) for f in flags], frames, links)


def epoch(corpus, names, tokenizer, rng):
    for line in corpus:
        variant, swapped = varied(line, names, rng)
        try:
            labelled = parse(variant)
        except ValueError:
            continue  # It was all punctuation.
        yield replace(example(labelled, tokenizer, *hints(labelled, names, rng, swapped)), line=line)
