"""Frames that set, ask about and end reminders and budgets."""

import re
from dataclasses import replace
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from assistant.commands.context import Context
from assistant.commands.frame import Frame, Slot
from assistant.commands.household import Repeat
from assistant.commands.money import Expense
from assistant.commands.reminders import (
    Budget,
    BudgetUnit,
    Dismiss,
    DropBudget,
    Remind,
    ShowBudgets,
    ShowReminders,
    Unit,
)
from assistant.english.categories import key_words, rule_category
from assistant.english.lexicon import picked_by
from assistant.language.resolve.amounts import currency_in, figure_of, marks_in
from assistant.language.resolve.currencies import group_in
from assistant.language.resolve.days import period_of, read_period
from assistant.language.resolve.expenses import thing_of
from assistant.language.resolve.referents import last_command
from assistant.language.resolve.schedules import rhythm_of, scheduled
from assistant.language.resolve.scope import Commands, Refusal, Scope, missing
from assistant.text import fold

_TIME_OF_DAY = re.compile(
    r"\b(?:first thing|later(?: on)?|at \d[\d:.]* ?(?:[ap]m|o'clock)?|in .* (?:hour|minute)s?)(?!\w)"
)
_PART_OF_A_DAY = re.compile(r"(?<=every )(?:morning|evening|night)", re.IGNORECASE)
_ANYTHING = "everything anything total overall spending spend expenses all money budget budgets"


def remind(frame: Frame, scope: Scope) -> Commands:
    context, earlier = scope.context, last_command(scope.context)
    if (slot := frame.first("date")) and _puts_off(frame):
        about = frame.text("note", "thing") or (earlier.text if isinstance(earlier, Remind) else "")
        return (Dismiss(about, until=_day_ahead(slot, context)),)
    if not (text := " ".join(slot.text for slot in frame.all("note")) or frame.text("thing")):
        raise missing("note", "What shall I remind you of?")
    if frame.first("every"):
        return _repeating(text, frame, context)
    days = [_day_ahead(slot, context) for slot in frame.all("date")]
    if not days:
        raise missing("date", "On which day?")
    moved = isinstance(earlier, Remind) and fold(earlier.text) == fold(text) and frame.says("instead", "actually")
    return (*[Dismiss(text, for_good=True)] * moved, *(Remind(text, day) for day in days))


def reminders(frame: Frame, scope: Scope) -> Commands:
    if slot := frame.first("date"):
        return (ShowReminders(period_of(slot, scope.context).upcoming(scope.context.today).end),)
    return (ShowReminders(scope.context.today if frame.says("due", "now", "overdue") else None),)


def dismiss(frame: Frame, scope: Scope) -> Commands:
    if frame.first("date") and _puts_off(frame):
        return remind(frame, scope)
    about, earlier = frame.text("note", "thing"), last_command(scope.context)
    if not about and isinstance(earlier, Remind):
        about = earlier.text
    place = {"earliest": 1, "latest": -1}.get(picked_by(frame.text("which")))
    place = next((mark.value for mark in marks_in(frame.text("which")) if mark.kind == "ordinal"), place)
    for_good = frame.says("stop", "cancel", "delete", "remove", "drop", "forget", "clear", "anymore", "longer")
    others = [slot.text for slot in frame.all("note")[1:]]
    everything = frame.says("all", "both", "reminders") and not (place or (frame.says("done") and about))
    return tuple(Dismiss(each, everything, for_good, place) for each in (about, *others))


def budget(frame: Frame, scope: Scope) -> Commands:
    if not (slot := frame.first("amount")):
        raise missing("amount", "How much is the budget?")
    figure, group = figure_of(slot, frame), group_in(frame, scope.context)
    if frame.first("group") and not group:
        raise Refusal(f"I know no trip called {frame.text('group')}. Start it, and then give it a budget.")
    currency = currency_in(frame, scope) or (group.currency if group else None)
    return tuple(
        Budget(
            figure.value if "." in slot.text else figure.larger or figure.value,
            currency,
            _budget_unit(frame),
            subject,
            rule_category(subject, scope.context.rules),
            group.name if group else None,
        )
        for subject in _subjects(frame, scope) or [""]
    )


def budgets(frame: Frame, scope: Scope) -> Commands:
    return tuple(map(ShowBudgets, _subjects(frame, scope) or [frame.text("group")]))


def unbudget(frame: Frame, scope: Scope) -> Commands:
    everything = frame.says("all", "both", "budgets")
    return tuple(DropBudget(each, everything) for each in _subjects(frame, scope) or [frame.text("group")])


def rhythm_in(frame: Frame) -> tuple[Unit, int] | None:
    """ "Every three months" is ("month", 3). None if the frame has no schedule."""
    if not (slots := frame.all("every")):
        return None
    text = fold(" ".join(slot.text for slot in slots)).replace("/", " ")
    if not (rhythm := rhythm_of(marks_in(text)) or rhythm_of(marks_in(f"every {text.split()[-1]}"))):
        raise missing("every", "Is that by the day, the week, the month or the year?", slots[0])
    return rhythm


def _puts_off(frame: Frame) -> bool:
    """ "Push the meter reminder to Monday", "remind me again tomorrow"."""
    opening = fold(frame.before(note) if (note := frame.first("note", "thing")) else frame.words)
    return bool(re.search(r"\b(?:snooze|postpone|push|move|reschedule|delay)\b", opening)) or (
        not note and frame.says("again")
    )


def _repeating(text: str, frame: Frame, context: Context) -> Commands:
    """It comes round as a bill would. Several days of a week or a month are a reminder each."""
    daily = (
        replace(slot, text=_PART_OF_A_DAY.sub("day", slot.text)) if slot.role == "every" else slot
        for slot in frame.slots
    )
    due = scheduled(Repeat(Expense(), context.today), replace(frame, slots=tuple(daily)), context)
    first = due.first_due
    if due.weekdays and due.days_of_month:
        raise Refusal("I can repeat a reminder on a day of the week or of the month, not on both. I kept none.")
    weekly = (Remind(text, first + relativedelta(weekday=day), "week") for day in due.weekdays)
    monthly = (
        Remind(text, first + relativedelta(day=day, months=int(first.day > day)), "month") for day in due.days_of_month
    )
    return (*weekly, *monthly) or (Remind(text, first, due.unit, due.every),)


def _budget_unit(frame: Frame) -> BudgetUnit | None:
    said = frame if frame.first("every") else frame.filled(*(Slot("every", slot.text) for slot in frame.all("date")))
    if not frame.first("every") and not re.search(r"week|month|year|quarter|day", frame.text("date").lower()):
        return None
    match rhythm_in(said):
        case ("month", 3):
            return "quarter"
        case (unit, 1):
            return unit
    raise Refusal("A budget is for a day, a week, a month, a quarter, a year or a whole trip. I kept none.")


def _subjects(frame: Frame, scope: Scope) -> list[str]:
    things = [thing for slot in frame.all("thing") if not key_words(thing := thing_of(slot)) <= key_words(_ANYTHING)]
    if not frame.first("thing", "group") and frame.says("it", "that"):
        things = [each.subject for each in [last_command(scope.context)] if isinstance(each, Budget | ShowBudgets)]
    return things


def _day_ahead(slot: Slot, context: Context) -> date:
    """The next such day. On a Friday, "Friday" is a week away."""
    today, text = context.today, _TIME_OF_DAY.sub("", fold(slot.text)).strip(" ,") or "today"
    if day := re.fullmatch(r"(?:on )?(?:the )?([12]?[1-9]|[123]0|31)(?:st|nd|rd|th)", text):
        months = (today + relativedelta(day=int(day[1]), months=ahead) for ahead in range(3))
        return next(each for each in months if each >= today and each.day == int(day[1]))
    length = re.fullmatch(r"(?:in )?(.+ (?:day|week|fortnight|month)s?)(?:'s?)?(?: time)?", text)
    ahead = length and not re.search(r"\b(?:next|this|of)\b", length[1]) and f"{length[1]} from today"
    period = read_period(ahead or text.replace("last day of", "end of"), context)
    period = (period or period_of(slot, context)).upcoming(today)
    if period.end < today:
        raise missing("date", f"“{slot.text}” has passed. On which day shall I remind you?", slot)
    if period.start == today and f"{today:%A}".lower() in fold(slot.text):
        return today + timedelta(weeks=1)
    return max(period.start, today)
