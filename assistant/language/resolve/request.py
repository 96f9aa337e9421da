"""Resolve a whole request: each of its frames or commands in turn, in the light of those before."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from assistant.commands import Command
from assistant.commands.context import Context
from assistant.commands.dialogue import Decline
from assistant.commands.frame import PEOPLE, Frame
from assistant.commands.memory import Remember
from assistant.commands.money import Undo
from assistant.commands.questions import Request
from assistant.commands.reports import ShowBalance, ShowEntries, ShowSpending
from assistant.english.numbers import figures_in
from assistant.language.resolve.acts import commands_for, whole
from assistant.language.resolve.foresight import knowing
from assistant.language.resolve.names import check_names
from assistant.language.resolve.offers import offer
from assistant.language.resolve.people import introductions, names_in
from assistant.language.resolve.referents import last_command
from assistant.language.resolve.scope import Commands, Doubt, Refusal, Scope, missing
from assistant.language.resolve.talk import reply
from assistant.language.who import is_plural_label
from assistant.limits import MAX_FRAMES, MAX_SLOTS
from assistant.text import fold

SURE = "unclear"  # The key of an offer. Released databases hold such questions under this name.
_ASIDES = ("none", "hello", "thanks", "yes", "no", "answer")


def resolve(request: Request, context: Context) -> Commands:
    """Whole commands, or else one question or refusal."""
    told = (part for frame in _to_the_point(request.frames) for part in _move_and_rule(frame))
    frames, place = tuple(_following_on(frame, context) for frame in told), 0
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
    frame = _last_word_on_who(frame) if frame.act == "rule" else frame
    told = introductions(frame, scope) if frame.act in ("expense", "loan", "payment", "rule") else []
    scope = replace(scope, context=knowing(scope.context, told))
    commands = (*told, *commands_for(frame, scope))
    if (hedge := frame.first("hedge")) and SURE not in scope.decided and frame.act not in ("whatif", "settle"):
        question = f"{offer(commands, scope.words, scope.context)} If “{hedge.text}” changes that, tell me how."
        scope.confirm(SURE, question)
    if frame.act == "expense" and SURE not in scope.decided and _has_rival_payers(frame, scope):
        scope.confirm("payers", offer(commands, scope.words, scope.context))
    if frame.act == "who" and _has_a_bystander(frame):
        scope.confirm(SURE, offer(commands, scope.words, scope.context))
    said = [figures_in(slot.text) for slot in frame.all("amount")]
    if frame.act in ("expense", "loan", "payment") and any(one.isdisjoint(other) for one, other in pairwise(said)):
        raise missing("amount", f"I heard {' and '.join(slot.text for slot in frame.all('amount'))}. How much in all?")
    return commands


def _last_word_on_who(frame: Frame) -> Frame:
    """Somebody who is listed among the sharers after seeming to be left out is in."""
    listed_at = {fold(slot.text): slot.start for slot in frame.all("sharer") if not slot.link}
    overruled = [slot for slot in frame.all("without") if 0 <= slot.start < listed_at.get(fold(slot.text), 0)]
    return replace(frame, slots=tuple(s for s in frame.slots if s not in overruled))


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


def _following_on(frame: Frame, context: Context) -> Frame:
    """With no question open, a fragment goes with the turn before it."""
    if frame.act != "answer":
        return frame
    match last_command(context):
        case ShowBalance() if frame.first("person"):
            return replace(frame, act="balance")
        case ShowSpending() if frame.slots:
            return replace(frame, act="spending")
        case ShowEntries() if frame.slots:
            return replace(frame, act="entries")
        case Remember() if not frame.first("thing"):
            return replace(frame, act="fact")
    return replace(frame, act="recall") if frame.first("thing") and len(frame.slots) == 1 else frame


def _move_and_rule(frame: Frame) -> tuple[Frame, ...]:
    """One that says who moved and how a thing is split now does both, whichever act it was given."""
    moves, splits = frame.first("joins", "leaves"), frame.first("thing") and frame.first("sharer")
    if not (frame.act in ("move", "rule") and moves and splits):
        return (frame,)
    move = replace(frame, act="move", slots=frame.all("joins", "leaves", "date", "group"))
    return move, replace(frame.without("joins", "leaves", "date"), act="rule")


def _only_goes_on(frame: Frame, before: Frame) -> bool:
    """ "Cap my takeout at 120, and tell me when I cross it"."""
    return frame.act == before.act and frame.act in ("budget", "limit", "remind", "bill") and not frame.slots


def _to_the_point(frames: Sequence[Frame]) -> tuple[Frame, ...]:
    """Without the small talk around what matters. What follows an approval is part of it."""
    kept = [frame for frame in frames if frame.act not in _ASIDES] or list(frames[-1:])
    kept = [each for place, each in enumerate(kept) if not (place and _only_goes_on(each, kept[place - 1]))]
    if len(kept) == 2 and kept[1].says("both") and not kept[0].first(*PEOPLE) and kept[0].act == kept[1].act:
        kept[0] = kept[0].filled(*kept[1].all(*PEOPLE, "ratio", "ways"))
    if len(kept) > 1 and kept[0].act == "delete" and kept[1].act in ("edit", "fact") and not kept[0].slots:
        return tuple(kept[1:])  # "Scratch that" only leads up to the correction.
    return tuple(kept[:1] if kept and kept[0].act == "approve" else kept)
