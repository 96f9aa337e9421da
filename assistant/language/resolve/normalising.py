"""A turn's frames, made ready to be resolved one at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assistant.commands.context import Context
from assistant.commands.frame import PEOPLE, Frame, Slot
from assistant.commands.memory import Remember
from assistant.commands.reports import ShowBalance, ShowEntries, ShowSpending
from assistant.language.resolve.referents import last_command
from assistant.text import fold

_ASIDES = ("none", "hello", "thanks", "yes", "no", "answer")
_HAPPENINGS = ("expense", "loan", "payment", "refund")


def normalised(frames: Sequence[Frame], context: Context) -> tuple[Frame, ...]:
    told = _on_one_day([part for frame in _to_the_point(frames) for part in _move_and_rule(frame)])
    return tuple(_last_word_on_who(each) if each.act == "rule" else _following_on(each, context) for each in told)


def _last_word_on_who(frame: Frame) -> Frame:
    """Somebody who is listed among the sharers after seeming to be left out is in."""
    listed_at = {fold(slot.text): slot.start for slot in frame.all("sharer") if not slot.link}
    overruled = [slot for slot in frame.all("without") if 0 <= slot.start < listed_at.get(fold(slot.text), 0)]
    return replace(frame, slots=tuple(s for s in frame.slots if s not in overruled))


def _following_on(frame: Frame, context: Context) -> Frame:
    """With no question open, a fragment goes with the turn before it."""
    if frame.act != "answer":
        return frame
    match last_command(context):
        case ShowBalance() if frame.first("person"):
            return replace(frame, act="balance")
        case ShowSpending() if frame.slots:
            return replace(frame, act="spending").filled(Slot("same", ""))
        case ShowEntries() if frame.slots:
            return replace(frame, act="entries").filled(Slot("same", ""))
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


def _on_one_day(frames: Sequence[Frame]) -> Iterator[Frame]:
    """A day that opens a turn holds for like entries after it, and a newcomer's is that of the one who left."""
    opening: Frame | None = None
    for place, frame in enumerate(frames):
        swaps = place and frames[place - 1].first("date") and _swap_places(frames[place - 1], frame)
        if frame.first("date"):
            opening = frame if frame.act in _HAPPENINGS and (opening or frame.slots[0].role == "date") else None
        elif swaps or (opening and frame.act == opening.act):
            frame = frame.filled(Slot("date", "the same day"))
        yield frame


def _swap_places(one: Frame, other: Frame) -> bool:
    sides = {slot.role for frame in (one, other) for slot in frame.all("joins", "leaves")}
    return one.act == other.act == "move" and len(sides) == 2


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
