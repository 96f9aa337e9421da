"""Take a turn as the answer to the open question. Only an answer answers: anything else lets the question lapse."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assistant.commands import Command
from assistant.commands.context import CHOICE, OFFER, PARTS, RATE, SPELLING, Context, OpenQuestion
from assistant.commands.dialogue import Cancel, Confirm
from assistant.commands.frame import PEOPLE, Frame, Role, Slot
from assistant.commands.household import AddPerson, NamePeople, Repeat
from assistant.commands.money import ME, Edit, Expense, Paid, Payment, Refund
from assistant.commands.questions import Question, Request
from assistant.english.categories import key_words
from assistant.english.lexicon import picked_by, stem, wordlist
from assistant.english.numbers import figures_in
from assistant.language.resolve.amending import amended
from assistant.language.resolve.amounts import marks_in
from assistant.language.resolve.currencies import rate_given
from assistant.language.resolve.people import mentioned, name_as_said, others_in
from assistant.language.resolve.referents import named_thing
from assistant.language.resolve.request import SURE
from assistant.language.resolve.scope import Commands, Scope, asking
from assistant.text import fold

Answer = Request | Commands
_SHARING: tuple[Role, ...] = ("sharer", "owes", "solo", "part", "item", "ratio", "ways", "without", "same")
_ONE_EACH: tuple[Role, ...] = ("amount", "payer", "date", "currency", "rate", "ratio", "ways", "every", "each", "count")


def answer_held(frames: Sequence[Frame], question: OpenQuestion, context: Context) -> Answer | None:
    """For the conversation's own questions, which hold whole commands: a threshold, a repeat, an offer, a choice."""
    verdict, said, held = _verdict(frames), _said(frames, question.words), question.commands
    if question.kind == CHOICE:
        index = _picked(frames, question.state.get("options", ()), context) if _may_pick(frames) else None
        return (held[index],) if index is not None else (Cancel(),) if _is_only(frames, "no") else None
    if question.kind == RATE and (priced := rate_given(frames, question, context)):
        return priced
    if said and said.slots and question.kind != OFFER and (changed := _amended(held, said, context)) != held:
        return Request(question.words, given=changed)
    if verdict is None or not _is_only(frames, "yes", "no", "answer", "delete", "approve", "deny", "thanks", "none"):
        return None
    return (Confirm(),) if verdict and question.kind != PARTS else (Cancel(),)


def answer(frames: Sequence[Frame], text: str, question: Question, context: Context) -> Answer | None:
    """`text` is how the question was put."""
    if question.key.startswith(SPELLING) and (spelled := _spelled(frames, question)):
        return spelled
    verdict, said = _verdict(frames), _said(frames, f"{question.request.words} {text}")
    if not (said or _is_only(frames, "yes", "no", "thanks", "none", "delete", "approve", "deny") or _may_pick(frames)):
        return None
    if question.options:
        return _closed(frames, said, question, context)
    if said and (filled := _filled(question, said, context)):
        return filled
    if verdict and question.suggested:
        return _filled(question, Frame("answer", "", question.suggested), context)
    if verdict is False and question.suggested and not _never_mind(frames):
        return (asking("Who shares it, then?", replace(question, suggested=())),)
    if verdict and _is_only(frames, "yes"):
        return (asking(text, question),)  # "Yes" does not say who, or how much.
    return (Cancel(),) if verdict is False else None


def _verdict(frames: Sequence[Frame]) -> bool | None:
    first = frames[0]
    if first.act in ("no", "deny") or (first.act == "delete" and not first.slots):
        return False
    return True if first.act in ("yes", "approve") else None


def _never_mind(frames: Sequence[Frame]) -> bool:
    return frames[0].act == "delete" or frames[0].says(*wordlist("dropping_it"))


def _is_only(frames: Sequence[Frame], *acts: str) -> bool:
    return all(frame.act in acts for frame in frames)


def _may_pick(frames: Sequence[Frame]) -> bool:
    """A few words that do nothing by themselves can still be an option's."""
    short = sum(len(frame.words.split()) for frame in frames) < 8
    return _is_only(frames, "answer", "yes", "no") or (short and _is_only(frames, "fact", "none", "merge", "nickname"))


def _said(frames: Sequence[Frame], about: str) -> Frame | None:
    """The part of a turn that can fill slots: a fragment, or a correction that names no other thing."""
    for frame in frames:
        own = not named_thing(frame) or key_words(named_thing(frame)) & key_words(about)
        partial = frame.act == "expense" and not frame.first("thing") and not frame.text("same")
        if frame.act == "answer" or (frame.act == "edit" and own) or partial:
            return frame
    return None


def _closed(frames: Sequence[Frame], said: Frame | None, question: Question, context: Context) -> Answer | None:
    request, verdict = question.request, _verdict(frames)
    if verdict is False and _never_mind(frames) and not said:
        return (Cancel(),)
    changes = said is not None and bool(said.without("which", "thing").slots)
    if question.key == SURE and said and changes:
        return _filled(replace(question, request=request.with_decision(SURE, "yes")), said, context)
    labels = [option.label for option in question.options]
    index = _picked(frames, labels, context) if said or _may_pick(frames) else None
    if question.yes_no and verdict is not None and not (verdict is False and (index or 0) > 1):
        index = 0 if verdict else 1
    if index is None:
        return (Cancel(),) if verdict is False else None
    if index >= len(question.options):
        again = asking("How is it spelled?", question)
        return (again,) if question.key.startswith(SPELLING) else (Cancel(),)
    option = question.options[index]
    request = request.with_decision(question.key, option.value, *option.learned)
    request = replace(request, frames=option.frames or request.frames)
    if verdict is not None and said and said.act == "edit" and changes:  # "Yes, but Inez paid" says more than yes.
        return _filled(replace(question, request=request), said, context)
    return request


def _filled(question: Question, said: Frame, context: Context) -> Request | None:
    """The request with the answer's slots in it, or None if they are not what was asked for."""
    request, slots = question.request, _as_wanted(question, said)
    roles = {slot.role for slot in slots}
    fits = _SHARING if question.wants in ("sharer", "part", "item") and not question.instead_of else (question.wants,)
    if not slots or (question.wants and roles.isdisjoint((*fits, *(("each", "part") * (question.wants == "amount"))))):
        return None
    said = replace(said, slots=slots)
    if not request.frames:
        return replace(request, given=_amended(request.given, said, context, question.place))
    label = question.key.removeprefix("who:") if question.key.startswith("who:") else ""
    if label and label not in wordlist("passing", "names"):
        people = others_in(said, Scope(context), *PEOPLE)
        request = replace(request, learned=(*request.learned, NamePeople(label, people)))
    frames = list(request.frames)
    frames[question.place] = _merged(frames[question.place], said, question, context)
    if question.instead_of:  # A slot that several frames share is answered for all.
        frames = [_merged(f, said, question, context) if question.instead_of in f.slots else f for f in frames]
    return replace(request, frames=tuple(frames))


def _as_wanted(question: Question, said: Frame) -> tuple[Slot, ...]:
    """A fragment cannot say what its people or its figure are for. The question does."""
    wants, old = question.wants, question.instead_of
    people: Role = wants if wants and wants in PEOPLE else "sharer"
    figure: Role = wants if wants in ("count", "rate", "each", "extra", "ways", "worth") and old else "amount"
    named: dict[Role, Role] = {"person": people, "amount": figure}
    if said.act == "answer" and wants in (
        "thing",
        "group",
        "name",
        "currency",
        "into",
        "date",
        "every",
        "until",
        "note",
    ):
        return (Slot(wants, said.slots[0].text if len(said.slots) == 1 else said.words.strip(" .")),)
    slots = []
    for slot in said.without("thing", "which", "old").slots:
        role = people if old and slot.role in PEOPLE and wants in PEOPLE else named.get(slot.role, slot.role)
        if role == "sharer" and not old and not slot.link and re.search("['’]s$", slot.text):
            role = "owes"
        slots.append(Slot(role, slot.text, link=old.link if old and role == old.role else slot.link and slot.link + 10))
    return tuple(slots)


def _merged(frame: Frame, said: Frame, question: Question, context: Context) -> Frame:
    roles = {slot.role for slot in said.slots}
    dropped: set[Role] = {*(role for role in _ONE_EACH if role in roles), "hedge"}
    whole_list = said.act == "answer" or said.says("just", "only", "between")
    if not question.instead_of and (
        roles & {"solo", "owes"} or ("sharer" in roles and whole_list and "part" not in roles)
    ):
        dropped |= {"sharer", "owes", "solo", "ways", "same"} if frame.act != "payment" else set()
    if question.wants == "part" and not question.instead_of and roles & {"part", "ratio"}:
        dropped |= {"part", "ratio"}
    if question.wants == "amount" and "amount" in roles:
        dropped |= {"each", "count"}
    # Somebody's part keeps its owner.
    kept = (
        s
        for s in frame.slots
        if s != question.instead_of and (s.role not in dropped or frame.linked(s, "part", "item"))
    )
    scope, new = Scope(context), list(said.slots)
    if roles == {"sharer"} and not question.instead_of and all(s.text.lower() in ("me", "myself", "mine") for s in new):
        new = [Slot("solo", "just me")] if said.says("just", "only") or not others_in(frame, scope, "payer") else new
    return replace(frame, slots=(*kept, *new), words=f"{frame.words} {said.words}")


def _amended(commands: Sequence[Command], said: Frame, context: Context, place: int | None = None) -> Commands:
    """The commands with a correction made to the one entry among them."""
    entries = [i for i, each in enumerate(commands) if isinstance(each, Expense | Payment | Refund | Edit | Repeat)]
    if place not in entries and len(entries) != 1:
        return tuple(commands)
    index = place if place is not None and place in entries else entries[0]
    said = said.recast("person", "sharer")
    command, scope = commands[index], Scope(context, said.words)
    match command:
        case Edit():
            command = replace(command, replacement=amended(command.replacement, said, scope))
        case Repeat() if isinstance(expense := amended(command.expense, said, scope), Expense):
            command = replace(command, expense=expense)
        case Expense() if said.first(*_SHARING):
            command = amended(replace(command, payers=command.payers or (Paid(ME),)), said, scope)
        case Expense() | Payment() | Refund():
            command = amended(command, said, scope)
    return (*commands[:index], command, *commands[index + 1 :])


def _picked(frames: Sequence[Frame], labels: Sequence[str], context: Context) -> int | None:
    """The option that has most of the answer's words to itself, or else the one at the place that it names."""
    said = " ".join(frame.words for frame in frames)
    marks = marks_in(f"in {said}")
    words = {stem(word) for word in re.findall(r"\w+", fold(said)) if word not in wordlist("grammar")}
    words |= {*map(fold, mentioned(said, context)), *(m.value.lower() for m in marks if m.kind == "currency")}
    words |= {"me", "all", "same"} & set(re.findall(r"\w+", re.sub(r"\b(?:i|mine)\b", "me", fold(said))))
    figures = {m.value.value for m in marks if m.kind == "number" and m.word != "one" and not m.value.larger}
    scores = [
        len(words & {stem(word) for word in re.findall(r"[^\W\d]\w*", fold(label))}) + len(figures & figures_in(label))
        for label in labels
    ]
    if max(scores, default=0) and scores.count(max(scores)) == 1:
        return scores.index(max(scores))
    ordinal = next((mark.value for mark in marks if mark.kind == "ordinal"), 0)
    if dated := [index for index, label in enumerate(labels) if ordinal > 3 and label.endswith(f" {ordinal}")]:
        return dated[0]
    index = {"latest": len(labels) - 1, "earliest": 0}.get(picked_by(said), ordinal - 1)
    return index if 0 <= index < len(labels) else None


def _spelled(frames: Sequence[Frame], question: Question) -> Request | None:
    said = " ".join(frame.words for frame in frames)
    runs = re.findall(r"(?i)(?<![\w'])(?:[a-z][ ,.-]+)+[a-z](?![\w'])", said)
    named = [slot.text for frame in frames if frame.act == "answer" for slot in frame.all("person", "name")]
    if not (name := re.sub("[^A-Za-z]", "", max(runs, key=len)).title() if runs else "".join(named[:1])):
        return None
    heard, request = fold(question.key.partition(":")[2]), question.request

    def respelled(frame: Frame) -> Frame:
        wrong = [slot for slot in frame.all(*PEOPLE) if fold(name_as_said(slot.text)) == heard]
        return replace(frame, slots=tuple(replace(slot, text=name) if slot in wrong else slot for slot in frame.slots))

    return replace(request, frames=tuple(map(respelled, request.frames)), learned=(*request.learned, AddPerson(name)))
