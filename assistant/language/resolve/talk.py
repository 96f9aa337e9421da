"""Frames that are not about money: facts, forgetting, approvals and small talk."""

import re

from assistant.commands.dialogue import Decide, Decline, Say, ShowApprovals
from assistant.commands.frame import Frame
from assistant.commands.memory import Forget, Remember, Why
from assistant.commands.money import ME, Undo
from assistant.commands.questions import Option
from assistant.commands.reports import ShowBalance, ShowStatement
from assistant.commands.rules import ForgetRules
from assistant.english.lexicon import picked_by, table
from assistant.english.numbers import figures_in
from assistant.language.resolve.referents import (
    entries_about,
    just_posted,
    just_taught,
    label_of,
    last_command,
    named_thing,
    the_one,
)
from assistant.language.resolve.scope import Commands, Scope
from assistant.language.resolve.teaching import FOR_EVERYONE

_REMEMBER = r"(remember|don['’]?t forget|(?:make a )?note|keep (?:\w+ )?in mind)\b"
_TOLD_TO = re.compile(rf"\W*(?:\w+\W+){{0,3}}?{_REMEMBER}", re.I)


def reply(name: str) -> str:
    return str(table("replies")[name])


def fact(frame: Frame, scope: Scope) -> Commands:
    words = frame.words
    if everyone := FOR_EVERYONE.search(words):
        return (Remember(words[everyone.end() :] or words, explicit=True, shared=True),)
    told_to = _TOLD_TO.match(words)
    if told_to and words.endswith("?"):  # A polite request is no question.
        return (Remember(words[told_to.start(1) : -1], explicit=True),)
    if frame.act == "fact" and scope.context.hearing:  # Nor is a voice that rises.
        words = words.removesuffix("?")
    return (Remember(words, explicit=bool(told_to)),)


def forget(frame: Frame, scope: Scope) -> Commands:
    context, about = scope.context, frame.text("note", "thing")
    if not about and (taught := tuple(known.id for known in context.rules if known.rule in just_taught(context))):
        return (ForgetRules(taught),)
    if not about:
        return (Forget("everything") if frame.says("everything") else Undo() if just_posted(context) else Forget(),)
    entries = [] if frame.says("told", "said", "know", "about") else entries_about(about, context)
    if entries and not context.facts:
        entry = the_one(entries, frame, scope)
        options = [Option("entry delete remove expense debt first", "entry"), Option("words memory name only", "words")]
        question = f"Shall I delete the entry ({label_of(entry)}), or keep it and erase only its words?"
        if scope.choose("forget", question, options) == "entry":
            return (Undo(entry.id),)
        return (Forget(about, everywhere=True),)
    return (Forget(about),)


def why(frame: Frame, scope: Scope) -> Commands:
    context, thing = scope.context, named_thing(frame)
    if isinstance(earlier := last_command(context), ShowBalance) and earlier.person != ME and not thing:
        return (ShowStatement(earlier.person, earlier.other or ME),)
    entries = entries_about(thing, context) if thing else just_posted(context)
    return (Why(entries[0].id if entries else None),)


def decide(frame: Frame, scope: Scope) -> Commands:
    """Approve or deny what an agent proposed. Whatever follows in the turn is the correction."""
    which, rest = frame.text("which", "old"), scope.words[frame.start + len(frame.words) :]
    numbers = figures_in(which)
    by_number = numbers and (frame.says("request", "number") or which.isdigit())
    request = str(min(numbers)) if by_number else None
    place = None if by_number else -1 if picked_by(which) == "latest" else next(map(int, numbers), None)
    if frame.act == "deny":
        return (Decide(False, request, reason=frame.text("note"), place=place),)
    if named_thing(frame) and not which:
        return (ShowApprovals(),)  # "Approve the taxi" may mean a request that is not the one waiting.
    edit = re.sub(r"^\W*(?:but|and|with)\s+", "", rest, flags=re.IGNORECASE).strip(" ,.")
    return (Decide(True, request, edit=edit, place=place),)


def small_talk(frame: Frame) -> Commands:
    parting = frame.says("bye", "goodbye", "goodnight", "later")
    return (Say(reply("goodbye" if parting else frame.act)),)


def request(frame: Frame) -> Commands:
    paying = frame.says("pay", "send", "transfer", "venmo", "zelle", "wire") and figures_in(frame.words)
    return (Decline(reply("cannot_pay"), puzzled=False) if paying else Decline(reply("cannot_do")),)
