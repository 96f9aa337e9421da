"""Resolve a whole request: each of its frames or commands in turn, in the light of those before."""

from dataclasses import replace
from itertools import pairwise

from assistant.commands import Command
from assistant.commands.context import Context
from assistant.commands.dialogue import Decline
from assistant.commands.frame import Frame
from assistant.commands.money import Undo
from assistant.commands.questions import Request
from assistant.english.numbers import figures_in
from assistant.language.resolve.acts import commands_for, whole
from assistant.language.resolve.foresight import knowing
from assistant.language.resolve.names import check_names
from assistant.language.resolve.normalising import normalised
from assistant.language.resolve.offers import offer
from assistant.language.resolve.people import introductions, names_in
from assistant.language.resolve.scope import Commands, Doubt, Refusal, Scope, missing
from assistant.language.resolve.talk import reply
from assistant.language.who import is_plural_label
from assistant.limits import MAX_FRAMES, MAX_SLOTS

SURE = "unclear"  # The key of an offer. Released databases hold such questions under this name.


def resolve(request: Request, context: Context) -> Commands:
    """Whole commands, or else one question or refusal."""
    frames, place = normalised(request.frames, context), 0
    if len(frames) > MAX_FRAMES or sum(len(frame.slots) for frame in frames) > MAX_SLOTS:
        limit = f"{MAX_FRAMES} entries, or {MAX_SLOTS} names and figures"
        return (Decline(f"A turn can hold at most {limit}, so I recorded nothing. Tell me a few at a time."),)
    request, commands = replace(request, frames=frames), list[Command](request.learned)
    try:
        for place, each in enumerate((*frames, *request.given)):  # noqa: B007
            scope = Scope(knowing(context, commands), request.words, frames, request.decided)
            made = _read(each, scope) if isinstance(each, Frame) else (whole(each, scope),)
            check_names(made, scope)
            commands += [command for command in made if not (isinstance(command, Undo) and command in commands)]
    except Doubt as doubt:
        return (doubt.ask(request, place),)
    except Refusal as refusal:
        return (Decline(str(refusal)),)
    return tuple(commands) or (Decline(reply("not_followed")),)


def _read(frame: Frame, scope: Scope) -> Commands:
    told = introductions(frame, scope) if frame.act in ("expense", "loan", "payment", "rule") else []
    scope = replace(scope, context=knowing(scope.context, told))
    commands = (*told, *commands_for(frame, scope))
    if (hedge := frame.first("hedge")) and SURE not in scope.decided and frame.act not in ("whatif", "settle"):
        question = f"{offer(commands, scope.words, scope.context)} If “{hedge.text}” changes that, tell me how."
        scope.confirm(SURE, question)
    if frame.act == "expense" and SURE not in scope.decided and _has_rival_payers(frame, scope):
        scope.confirm("payers", offer(commands, scope.words, scope.context))
    name_lost = scope.context.hearing and len(frame.all("label")) > len(frame.all("person"))
    if frame.act == "who" and (name_lost or _has_a_bystander(frame)):
        scope.confirm(SURE, offer(commands, scope.words, scope.context))
    said = [figures_in(slot.text) for slot in frame.all("amount")]
    if frame.act in ("expense", "loan", "payment") and any(one.isdisjoint(other) for one, other in pairwise(said)):
        raise missing("amount", f"I heard {' and '.join(slot.text for slot in frame.all('amount'))}. How much in all?")
    return commands


def _has_rival_payers(frame: Frame, scope: Scope) -> bool:
    """Two who paid together are named together, or with what each put in."""
    payers = frame.all("payer")
    apart = any(other.start - one.start - len(one.text) > len(", and ") for one, other in pairwise(payers))
    return apart and not frame.first("paid") and len(names_in(frame, scope, "payer")) > 1


def _has_a_bystander(frame: Frame) -> bool:
    """A word for one person has people on both sides: "Al is my nephew, and he came with Jo"."""
    labels, people = frame.all("label"), frame.all("person")
    if len(labels) != 1 or not people or is_plural_label(labels[0].text) or frame.says("too", "also", "so"):
        return False
    return people[0].start < labels[0].start < people[-1].start
