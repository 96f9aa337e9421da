"""Frames that set up a bill that comes round again, or change, skip, pause or end one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from assistant.commands import Command
from assistant.commands.bills import ChangeBill, PauseBill, ResumeBill
from assistant.commands.context import Context
from assistant.commands.dialogue import Say
from assistant.commands.frame import Frame, Slot
from assistant.commands.household import CancelMove, Move, Repeat, RestoreBills, StopRepeating
from assistant.commands.memory import Remember
from assistant.commands.money import Expense
from assistant.commands.questions import Option
from assistant.commands.rules import Rule, SplitLike, TeachRule
from assistant.english.categories import category_named, category_of, key_words
from assistant.english.lexicon import wordlist
from assistant.english.numbers import figures_in
from assistant.language.circles import as_of, following, rule_following, terms_on
from assistant.language.resolve import teaching
from assistant.language.resolve.amounts import count_of
from assistant.language.resolve.days import read_period
from assistant.language.resolve.due import bills_named
from assistant.language.resolve.expenses import expense_of, thing_of
from assistant.language.resolve.people import others_in, people_in
from assistant.language.resolve.periods import either_side
from assistant.language.resolve.referents import entries_about, named_thing
from assistant.language.resolve.schedules import (
    after_a_length,
    ending,
    first_day,
    is_a_length,
    scheduled,
    start_of,
    with_its_rhythm,
)
from assistant.language.resolve.scope import Commands, Doubt, Refusal, Scope, missing
from assistant.language.resolve.terms import an_instalment, back_to_usual, new_terms
from assistant.language.who import distinct
from assistant.text import fold, listed

_DAY = timedelta(days=1)
_HABIT = re.compile(r"\b(?:always|we (?:all )?(?:split|share))\b", re.IGNORECASE)
_ONE_OF_A_KIND = ("rent", "internet", "electricity", "water", "mortgage")  # A home has one bill for each.


def bill(frame: Frame, scope: Scope) -> Commands:
    context, subject, frame = scope.context, _subject(frame, scope.context), with_its_rhythm(frame)
    whole = frame.first("every") and frame.first("amount", "each")
    known = bills_named(subject, context.bills) if subject or not whole else []
    if known := [each for each in known if not whole or _is_called(each.expense.description, subject)]:
        return tuple(_changed(_the_one(known, scope), frame, scope))
    if frame.first("every", "until") or frame.says(*wordlist("repeating", "moves")):
        return _new_or_its_rule(frame, scope)
    if frame.first("part", "ratio", "ways", "solo") or (frame.first("sharer") and not frame.first("amount")):
        return rule(replace(frame, act="rule").without("amount"), scope)
    return (_new(frame, scope),) if frame.first("sharer", "owes") else (Remember(scope.words),)


def rule(frame: Frame, scope: Scope) -> Commands:
    """A rule, with the circle that it goes by. A recurring bill of that very name gets its parts too."""
    context, start, subject = scope.context, first_day(frame, scope.context), frame.text("thing")
    same_name = [each for each in context.bills if _is_called(each.expense.description, subject)]
    joins_in = frame.says(*wordlist("adding")) and frame.first("sharer")  # The others stay on it.
    if same_name and (joins_in or (frame.first("payer") and not frame.first("until"))) and len(frame.all("thing")) == 1:
        return tuple(_changed(_the_one(same_name, scope), frame, scope))
    day = max(start or context.today, context.today)
    scope = replace(scope, context=as_of(context, day))
    labels = (each for each in people_in(frame, scope, "sharer") if each.kind == "label" and not each.outsider)
    circle = next((each.group or each.label for each in labels if each.group or each.fact_id is not None), None)
    commands = list[Command]()
    for command in teaching.rule(frame, scope):
        if isinstance(command, TeachRule) and isinstance(split := command.rule.action, SplitLike):
            command = replace(command, rule=rule_following(command.rule, day, context, circle))
            namesakes = (each for each in context.bills if _is_called(each.expense.description, command.rule.subject))
            own = (each for each in namesakes if not command.rule.until and _has_its_own_parts(each))
            commands += (ChangeBill(each.expense.description, start and day, shares=split.shares) for each in own)
        commands.append(command)
    return tuple(sorted(commands, key=lambda command: isinstance(command, ChangeBill)))


def skip(frame: Frame, scope: Scope) -> Commands:
    context, start = scope.context, start_of(frame, scope.context)
    if re.search(r"(?:n['’]?t|\bnot|\bun) ?skip", fold(frame.words)):
        return resume(frame, scope)
    if frame.first("until"):
        return pause(frame, scope)
    counts = [slot for slot in frame.all("which", "count") if figures_in(slot.text) or "couple" in slot.text]
    if not start:
        return tuple(
            PauseBill(name, times=int(count_of(counts[0])) if counts else 1) for name in _names(frame, context)
        )
    periods = [either_side(slot, frame.words, context, ahead=True) for slot in frame.all("date")]
    return tuple(PauseBill(name, each.start, each.end) for name in _names(frame, context) for each in periods)


def pause(frame: Frame, scope: Scope) -> Commands:
    context, period = scope.context, start_of(frame, scope.context)
    start, end = first_day(frame, context), None
    if (slot := frame.first("until")) and is_a_length(slot):
        end = after_a_length(slot, start or context.today, context)
    elif slot and not wordlist("instalments", "moves").isdisjoint(fold(slot.text).split()):
        return tuple(PauseBill(name, start, times=int(count_of(slot))) for name in _names(frame, context))
    elif slot and not frame.says("further", "say", "tell"):
        back = either_side(slot, "will", context).upcoming(start or context.today)
        end = back.end if {"end", "through", "thru"} & set(fold(slot.text).split()) else back.start - _DAY
    elif period and period.start < period.end and not frame.says("from", "starting", "since", "after"):
        end = period.end  # "Pause it for August".
    return tuple(PauseBill(name, start, end) for name in _names(frame, context))


def resume(frame: Frame, scope: Scope) -> Commands:
    return tuple(ResumeBill(name, first_day(frame, scope.context)) for name in _names(frame, scope.context))


def stop(frame: Frame, scope: Scope) -> Commands:
    context, after = scope.context, None
    tail = re.search(r"\b(?:after|from) ([^,.]+)\W*$", frame.words)
    if tail and not frame.first("until", "date") and read_period(tail[1], context):
        frame = frame.filled(Slot("date", tail[1], frame.start + tail.start(1)))
    if slot := frame.first("until", "date"):
        period, lead = either_side(slot, frame.words, context, ahead=True), fold(frame.before(slot)).split()[-1:]
        after = period.start - _DAY if lead in (["from"], ["starting"], ["of"]) else period.end
        after = min(after, context.today) if period.start <= context.today and _is_past(frame) else after
    names = _names(frame, context)
    known = bills_named(names[0], context.bills)
    others = set(others_in(frame, scope, "person", "payer", "without"))
    # That Sam has quit the gym does not end my own membership.
    if len(known) == 1 and others - {payer.person for payer in known[0].expense.payers}:
        scope.confirm("whole_bill", f"Shall I stop {known[0].expense.description} for everyone?")
    return tuple(StopRepeating(name, category_named(name), after) for name in names)


def undone(frame: Frame, scope: Scope) -> Commands | None:
    """What a bare "undo" means right after a move, or after a change to a recurring bill."""
    context = scope.context
    if frame.first("old", "person") or named_thing(frame) or frame.says("entry", "expense"):
        return None
    match _just_done(context)[-1:]:
        case [Move(circle=circle)]:
            moves = (each for each in _just_done(context) if isinstance(each, Move))
            return (CancelMove(distinct(name for each in moves for name in (*each.joining, *each.leaving)), circle),)
        case [PauseBill(subject, start)] if not any(turn.entry_ids for turn in context.turns[:1]):
            return (ResumeBill(subject, start),)
        case [ResumeBill(subject)]:
            return (PauseBill(subject),)
        case [ChangeBill(subject)] if len(_just_done(context)) == 1:
            return tuple(replace(each, changes=each.changes[:-1]) for each in bills_named(subject, context.bills))
        case [StopRepeating()] if restored := unstopped(context):
            return restored
        case [ChangeBill() | StopRepeating() | RestoreBills() | CancelMove()]:
            raise Refusal("I can't undo that. Tell me again how it should be.")
    return None


def unstopped(context: Context) -> Commands:
    """What takes back the last turn, if all that it did was to stop bills."""
    done = _just_done(context)
    inverses = tuple(each.inverse for each in done if isinstance(each, StopRepeating) and each.inverse)
    return inverses if len(inverses) == len(done) else ()


def corrected(frame: Frame, scope: Scope) -> Commands | None:
    """A correction right after a move or a recurring bill is a correction of that, and not of the last entry."""
    thing, done = named_thing(frame), _just_done(scope.context)
    match done[-1:]:
        case [Move()] if not (thing or frame.first("date")) and frame.says(*wordlist("called_off", "moves")):
            return undone(frame.without("person"), scope)
        case [Move() as told] if not thing and (slot := frame.first("date")) and not frame.first("amount"):
            return (replace(told, day=either_side(slot, frame.words, scope.context).start),)
        case [Repeat(Expense(name)) | ChangeBill(name)] if not (thing or scope.context.turns[0].entry_ids):
            day = next((each.day for each in done if isinstance(each, ChangeBill)), None)
            since = [Slot("date", str(day))] if day and not frame.first("date") else []
            moved = [Slot("every", slot.text) for slot in frame.all("date") if isinstance(done[-1], Repeat)]
            said = frame.without("date") if moved else frame
            return bill(replace(said, act="bill").filled(Slot("thing", name), *since, *moved), scope)
    return None


def _just_done(context: Context) -> list[Command]:
    return [command for turn in context.turns[:1] if turn.status == "done" for command in turn.commands]


def _new_or_its_rule(frame: Frame, scope: Scope) -> Commands:
    """With no day, "rent is 900 a month and we always split it" tells how it is shared, and sets up nothing."""
    try:
        return (_new(frame, scope),)
    except Doubt as doubt:
        habit = _HABIT.search(frame.words) and frame.first("sharer", "ratio", "ways") and frame.first("thing")
        if (
            doubt.key != "date"
            or not habit
            or frame.first("date", "until")
            or frame.says(*wordlist("repeating", "moves"))
        ):
            raise
    taught = rule(replace(frame, act="rule").without("amount", "every"), scope)
    return (*taught, Say("To have it posted by itself, say it again with the day that it is due."))


def _new(frame: Frame, scope: Scope) -> Repeat:
    context, thing = scope.context, frame.text("thing")
    if not frame.first("every"):
        raise missing("every", "How often, and on which day?")
    like = entries_about(thing, context) if thing and not frame.first("amount", "each", "part") else []
    said = frame.without("date", "period").filled(*([Slot("same", "same")] if like else []))
    repeat = ending(scheduled(Repeat(Expense(), context.today), frame, context), frame, context)
    expense = replace(expense_of(said, scope, on=repeat.first_due), day=None)
    expense = an_instalment(expense, repeat.payments, frame, scope)
    return replace(repeat, expense=expense, follows=following(expense, repeat.first_due, context))


def _changed(old: Repeat, frame: Frame, scope: Scope) -> Iterator[Command]:
    context, name, start = scope.context, old.expense.description, first_day(frame, scope.context)
    change, moved = new_terms(old, frame, scope, start), old
    if frame.first("every"):
        moved = scheduled(old, frame, context, known=True)
        same = replace(moved, first_due=old.first_due, day_of_month=old.day_of_month) == old
        moved = old if same and _same_day(old, moved) else moved
    moved = ending(moved, frame, context)
    once = moved == old and _is_just_once(frame)
    if change.shares and not once:
        yield from _its_rule(name, change, frame, scope)
    if moved != old:
        if start and old.first_due < start <= moved.first_due and not _same_month(old, moved):
            yield StopRepeating(name, after=start - _DAY)
        yield moved
    if change != ChangeBill(name, start):
        yield change
        if once:
            yield back_to_usual(old, change, start_of(frame, context), context)
    elif moved == old:
        raise Refusal(f"That is what I have for {name or 'that bill'} already, so I changed nothing.")


def _is_just_once(frame: Frame) -> bool:
    """ "Just for May", "in May only", "this once"."""
    for slot in frame.all("date"):
        marked = f"{frame.before(slot)}@{frame.after(slot)}"
        if re.search(r"(?i)\b(?:just|only) (?:for |in )?@|@,? only\b(?! \w+ (?:pays?|shares?))", marked):
            return True
    return bool(re.search(r"(?i)\b(?:this once|one[- ]off)\b", frame.words))


def _same_day(old: Repeat, new: Repeat) -> bool:
    if old.unit in ("day", "week"):
        return (new.first_due - old.first_due).days % (old.every * (7 if old.unit == "week" else 1)) == 0
    days = {each.day_of_month or each.first_due.day for each in (old, new)}
    return len(days) == 1 and (old.unit == "month" or old.first_due.month == new.first_due.month)


def _same_month(old: Repeat, new: Repeat) -> bool:
    return old.unit == "month" and old.first_due.replace(day=1) == new.first_due.replace(day=1)


def _its_rule(name: str, change: ChangeBill, frame: Frame, scope: Scope) -> Iterator[TeachRule]:
    """A rule on the same subject would go on giving the old parts to a bill that is told by hand."""
    context = scope.context
    for old in (known.rule for known in context.rules if isinstance(known.rule.action, SplitLike)):
        if _is_called(name, old.subject) and not old.until:
            new = replace(old, words=scope.words, action=SplitLike(change.shares))
            rules: Sequence[Rule] = [rule_following(new, max(change.day or context.today, context.today), context)]
            yield from map(TeachRule, (*rules, *teaching.in_the_meantime(rules, frame, scope)))


def _has_its_own_parts(repeat: Repeat) -> bool:
    expense = terms_on(repeat, max([repeat.first_due, *(each.day for each in repeat.changes if each.day)]))[0]
    return not expense.shaped_by and (len(expense.shares) > 1 or expense.shares != repeat.expense.shares)


def _is_past(frame: Frame) -> bool:
    return frame.says(*wordlist("has_been", "moves")) and not frame.says("after", "stops", "ends", "finishes", "end")


def _is_called(name: str, subject: str) -> bool:
    """The very same thing, though it may be "wifi" one day and "the internet bill" the next."""
    words = [key_words(each) - {"bill", "payment", "monthly"} for each in (name, subject)]
    same_kind = category_named(name) and category_named(name) == category_named(subject) == category_of(name)
    return bool(subject and (words[0] == words[1] or (same_kind and category_named(name) in _ONE_OF_A_KIND)))


def _the_one(bills: Sequence[Repeat], scope: Scope) -> Repeat:
    names = distinct(each.expense.description for each in bills)
    if len(names) > 1:
        names = (scope.choose("bill", f"Which one: {listed(names, 'or')}?", [Option(name, name) for name in names]),)
    return [each for each in bills if each.expense.description == names[0]][-1]


def _subject(frame: Frame, context: Context) -> str:
    """With none named, the bill that was just spoken of."""
    if slot := frame.first("thing"):
        return thing_of(slot).removesuffix("'s").removesuffix("’s")
    for command in (command for turn in context.turns[:2] for command in reversed(turn.commands)):
        if isinstance(command, Repeat):
            return command.expense.description
        if isinstance(command, ChangeBill | PauseBill | ResumeBill):
            return command.subject
    return ""


def _names(frame: Frame, context: Context) -> tuple[str, ...]:
    things = [_subject(replace(frame, slots=(slot,)), context) for slot in frame.all("thing")]
    if frame.says("all", "everything") and (bills := bills_named(" ".join(things), context.bills)):
        return distinct(each.expense.description for each in bills)
    return tuple(things) or (_subject(frame, context),)
