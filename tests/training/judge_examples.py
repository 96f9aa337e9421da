"""The judge's corpus, and the examples that are made of it. `notes/README.md` gives the notation."""

import re
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.memory.facts.retelling import to_name
from assistant.memory.facts.statements import names_in, person_in, pronoun_in, referent_in
from assistant.memory.facts.terms import keywords
from assistant.providers.judge import NO_QUESTION
from tests.training.judge_composing import composed_blocks
from tests.training.judge_crowding import any_name, in_anothers_mouth
from tests.training.judge_garbling import heard, hurried

CORPUS = Path(__file__).with_name("notes")
REPLACES, REPEATS, REFERS = range(3)
_SIGNS = ">=^"
_CROWDED, _HURRIED, _HEARD = 0.65, 0.14, 0.14  # Shares of the questions.
_TALK = 0.25  # Of crowds.
_LIST = 4, 8  # Statements, in a crowd.


@dataclass(frozen=True)
class Block:
    statements: tuple[str, ...]
    links: tuple[tuple[tuple[int, int], ...], ...]  # For each statement, the kind and number of each of its links.
    questions: tuple[tuple[str, tuple[int, ...]], ...]  # With the numbers of the statements that answer, or 0.

    @property
    def held_out(self):
        return zlib.crc32(self.statements[0].encode()) % 12 == 0


@dataclass(frozen=True)
class Example:
    question: str
    statements: tuple[str, ...]
    answers: tuple[int, ...]  # Empty if only the links are taught.
    links: tuple[tuple[tuple[int, int], ...] | None, ...]  # None where they are not known.


def read_blocks(folder=CORPUS, composed=900):
    texts = (path.read_text(encoding="utf-8").strip() for path in sorted(folder.glob("*.txt")))
    written = [block for text in texts for block in text.split("\n\n")]
    return [*map(_block, written), *map(_block, composed_blocks(folder / "attributes.toml", composed))]


def plain_examples(blocks):
    for block in blocks:
        for question, answers in block.questions:
            yield Example(question, block.statements, answers, block.links)
        if len(block.statements) > 1:
            yield Example(NO_QUESTION, block.statements, (), block.links)


def training_examples(blocks, crowd, rng):
    """Each question, mostly among what search would find, and at times again with its answer left out."""
    for block in blocks:
        numbers = list(range(1, len(block.statements) + 1))
        linked = {number for links in block.links for _, number in links}
        for question, answers in block.questions:
            finding = crowd.talk if rng.random() < _TALK else crowd.closest
            strangers = finding(question, block, rng) if rng.random() < _CROWDED else []
            shown = _found(block, question, answers, crowd, rng) if strangers else numbers
            strangers = strangers[: max(1, rng.randint(*_LIST) - len(shown))]
            answer = answers[0]
            twins = _about_another(block, question, answer, rng) if rng.random() < 0.2 else []
            yield _garbled(_rearranged(block, question, answers, shown, [*strangers, *twins], rng), rng)
            if answer and len(answers) == 1 and answer not in linked and len(numbers) > 2 and rng.random() < 0.1:
                before = [number for kind, number in block.links[answer - 1] if kind != REFERS]
                rest = [number for number in shown if number != answer]
                if rest or strangers:
                    yield _rearranged(block, question, before[:1] or [0], rest, [*strangers, *twins], rng)
        if len(numbers) > 1 and (not block.questions or rng.random() < 0.3):
            # In use, a new statement meets what search finds, and must replace none of that.
            strangers = crowd.closest(block.statements[-1], block, rng) if block.questions else []
            yield _rearranged(block, NO_QUESTION, (), numbers, strangers[: rng.randint(1, 3)], rng)


def _block(text):
    statements, links, questions = [], [], []
    for line in text.splitlines():
        head, words = line.split(" ", 1)
        if head.endswith("?"):
            questions.append((words, tuple(map(int, head[:-1].split(",")))))
        else:
            statements.append(words)
            links.append(tuple((_SIGNS.index(sign), int(n)) for sign, n in re.findall(r"([>=^])(\d+)", head)))
    return Block(tuple(statements), tuple(links), tuple(questions))


def _found(block, question, answers, crowd, rng):
    """Among many, search finds only the closest of the block's own. Those that the answer rests on come with it."""
    texts = dict(enumerate(block.statements, 1))
    by_likeness = sorted(texts, key=lambda number: -crowd.likeness(question, texts[number]))
    kept = {*answers, *by_likeness[: rng.randint(1, 3)]} - {0}
    for _ in texts:
        names = {name for number in kept for name in names_in(texts[number])}.difference(names_in(question))
        for number, links in enumerate(block.links, 1):
            tied = {number, *(other for _, other in links)}
            kept |= tied if tied & kept or names.intersection(names_in(texts[number])) else set()
    return sorted(kept)


def _about_another(block, question, answer, rng):
    """The answer's own words, said of somebody whom the question does not name."""
    text = block.statements[answer - 1] if answer else ""
    name = next((name for name in names_in(question) if name == person_in(text)), "")
    if name:
        return [text.replace(name, other)] if (other := any_name(rng))[0] != name[0] else []
    return [in_anothers_mouth(text, rng)] if all(to_name(each, "") != each for each in (text, question)) else []


def _garbled(example, rng):
    way = rng.random()
    if way < _HURRIED:
        return replace(example, question=hurried(example.question, rng))
    if way < _HURRIED + _HEARD:
        statements = tuple(heard(text, rng) for text in example.statements)
        return replace(example, question=heard(example.question, rng), statements=statements)
    return example


def _rearranged(block, question, answers, numbers, strangers, rng):
    """The block's own stay together, as they were told, and more often last. A new statement is always last."""
    strangers = rng.sample(strangers, len(strangers))
    before = len(strangers) if not answers or rng.random() < 0.35 else rng.randint(0, len(strangers))
    order = [*strangers[:before], *numbers, *strangers[before:]]
    place = {number: at for at, number in enumerate(order, 1)}
    statements, links = [], []
    for each in order:
        if each in numbers:
            own = block.links[each - 1]
            known = all(number in place for _, number in own)
            statements.append(_as_read(block, each, rng) if answers else block.statements[each - 1])
            links.append(tuple((kind, place[number]) for kind, number in own) if known else None)
        else:  # It changes nothing of the block's. It may change another stranger, if they are much alike.
            alike = any(len(set(keywords(each)) & set(keywords(other))) > 1 for other in statements)
            statements.append(each)
            links.append(None if alike else ())
    return Example(question, tuple(statements), tuple(place.get(number, 0) for number in answers), tuple(links))


def _as_read(block, number, rng):
    """At times with what its pronoun stands for, as the product spells that out."""
    text, earlier = block.statements[number - 1], [other for kind, other in block.links[number - 1] if kind == REFERS]
    about = referent_in(block.statements[earlier[0] - 1]) if earlier and pronoun_in(text) else ""
    return f"{about}: {text}" if about and rng.random() < 0.5 else text
