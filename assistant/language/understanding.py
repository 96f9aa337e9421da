"""Understand a turn: read its words into frames, take them as an answer if they are one, and resolve them."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from assistant.commands.bills import ChangeBill, PayShare
from assistant.commands.context import NEW_PARTS, Context, OpenQuestion
from assistant.commands.dialogue import Ask, Decline
from assistant.commands.frame import Reading
from assistant.commands.household import Repeat
from assistant.commands.memory import Recall, Remember
from assistant.commands.money import Edit, Expense, Payment, Refund, SettleUp
from assistant.commands.questions import Request
from assistant.commands.rules import TeachRule
from assistant.english.lexicon import wordlist
from assistant.language.reader.encoding import Before
from assistant.language.resolve.answers import Answer, answer, answer_held
from assistant.language.resolve.doubts import TORN, as_meant, doubts_the_amount, is_misheard, offered, torn
from assistant.language.resolve.effects import moves_money
from assistant.language.resolve.moves import answer_about_parts
from assistant.language.resolve.released import typed
from assistant.language.resolve.request import SURE, resolve
from assistant.language.resolve.scope import Commands, Doubt, Refusal
from assistant.language.resolve.weighing import weighed
from assistant.language.who import known_names
from assistant.limits import MAX_TURN_CHARS

Read = Callable[[str], Reading]


def understand(words: str, context: Context) -> Commands:
    """What a turn asks for, as complete commands, or else one question or refusal."""
    if len(words) > MAX_TURN_CHARS:
        return (Decline(f"A turn can be at most {MAX_TURN_CHARS:,} characters.", puzzled=False),)
    return interpret(words, context, reader_for(context))


def reader_for(context: Context) -> Read:
    """With the household's names and the last turn as its hints."""
    from assistant.language.reader.model import read  # It loads numpy, which a command with no words need not.

    known = frozenset(word for name in known_names(context) for word in re.findall(r"\w+", name))
    return partial(read, known=known, before=_before(context))


def interpret(words: str, context: Context, read: Read) -> Commands:
    reading = read(words)
    if not reading.frames or not any(map(str.isalnum, words)):
        return (Decline("I didn't catch any words. Try: I paid 60 for dinner with Sam."),)
    if context.question and (answered := _as_an_answer(reading, context.question, context, read)):
        return _answered(answered, reading, context) if isinstance(answered, Request) else answered
    others = {other: read(other) for other in (context.hearing.alternatives if context.hearing else ())}
    words, reading = as_meant({words: reading} | others)
    request = Request(words, reading.frames, amount_doubted=doubts_the_amount(words, reading.frames, context.hearing))
    commands = weighed(request, reading.rivals, context)
    for other, its_reading in others.items():
        if other != words and (question := torn(request, other, its_reading, context)):
            return (question,)
    return commands


def complete(commands: Commands, context: Context, words: str) -> Commands:
    """Fill the gaps in commands that came from a model, an agent or a form, or ask about them."""
    return resolve(Request(words, given=commands), context) if commands else ()


def unfinished(words: str) -> bool:
    """Whether a sentence plainly has more to come, as "I paid forty for" has."""
    said = re.findall(r"[\w']+", words.lower())
    if not said or said[-1] in wordlist("hesitations") | wordlist("never_last"):
        return bool(said)
    asks = words.rstrip().endswith("?") or not wordlist("asking").isdisjoint(said[:3])
    return not asks and (said[-1] in wordlist("last_only_in_a_question") or " ".join(said) in ("i paid", "we paid"))


def _answered(request: Request, answer: Reading, context: Context) -> Commands:
    """A figure in an answer can be misheard like any other."""
    earlier = _before_the_question(context)
    commands = resolve(request, earlier)
    figured = any(frame.first("amount", "part") for frame in answer.frames)
    heard = Request(" ".join(frame.words for frame in answer.frames), answer.frames)
    unchecked = request.amount_doubted and moves_money(commands) and request.decided.keys().isdisjoint((SURE, TORN))
    doubted = is_misheard(heard, commands, context) if figured else unchecked
    return (offered(request, commands, earlier),) if doubted else commands


def _as_an_answer(reading: Reading, question: OpenQuestion, context: Context, read: Read) -> Answer | None:
    state = question.state
    try:
        if question.kind == NEW_PARTS:
            return answer_about_parts(reading.frames, question, context)
        if "question" in state:
            return answer(reading.frames, question.text, state["question"], context)
        if "words" in state and "held" not in state:
            released = typed(question.kind, state, lambda words: read(words).frames)
            return answer(reading.frames, question.text, released, context)
        return answer_held(reading.frames, question, context) if question.commands else None
    except Doubt as doubt:
        return (Ask(doubt.text, question.kind, {**state, "held": question.commands}),)
    except Refusal as refusal:
        return (Decline(str(refusal)),)


def _before_the_question(context: Context) -> Context:
    """The turn that asked is no part of what the request's words referred to."""
    turns = list(context.turns)
    while turns and turns[0].status == "asked":
        turns.pop(0)
    return replace(context, turns=tuple(turns), question=None)


def _before(context: Context) -> Before:
    if context.question:
        return "asked"
    match next((command for turn in context.turns[:1] for command in reversed(turn.commands)), None):
        case Payment() | PayShare() | SettleUp() | Edit(replacement=Payment()):
            return "payment"
        case Expense() | Refund() | Edit():
            return "entry"
        case Remember() | Recall():
            return "fact"
        case TeachRule():
            return "rule"
        case Repeat() | ChangeBill():
            return "bill"
        case None | Decline():
            return "nothing"
    return "report"
