"""The value of a slot that names a day or a stretch of time. Words that are not understood are asked about."""

import re
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

from dateutil.relativedelta import relativedelta

from assistant.commands import Command
from assistant.commands.bills import PayShare
from assistant.commands.context import Context
from assistant.commands.frame import Frame, Role, Slot
from assistant.commands.household import Move
from assistant.commands.money import Edit, Expense, Payment, Refund, SettleUp
from assistant.commands.questions import Option
from assistant.english.dates import Period, mark_dates, period_before, span_of
from assistant.english.lexicon import table, wordlist
from assistant.english.number_words import number_in_words, ordinal_in_words
from assistant.english.numbers import figures_in
from assistant.language.resolve.amounts import marks_in
from assistant.language.resolve.scope import Scope, missing
from assistant.text import fold, listed

_OFFSET = re.compile(
    r"(?:(.*?) )?(day|night|week|fortnight|month)s? (before|after|from|on|ago(?: on| last)?) (?!last$)(.+)"
)
_AHEAD = re.compile(r"in (.+ (?:day|week|fortnight|month)s?)(?:'s?)?(?: time)?")
_WEEKDAYS: dict[str, int] = table("dates")["weekdays"]
_EDGE = re.compile(r"(?:.* )?(end|last day|first day|start|beginning|middle|mid|halfway)(?: of| through|-)? ?(.+)")
_PLAINLY_PAST = re.compile(r"\b(yesterday|last (?:night|\w+day)|\d{4}-\d\d-\d\d)\b(['’]s)?", re.IGNORECASE)
_ALL_ALONG = re.compile(r"(?:so far|to date|ever)\b", re.IGNORECASE)  # It limits nothing.
_RANGE = re.compile(r"(?:from |between )?(.+?)(?: (?:to|through|thru|until|till|til|and) | ?[–—] ?| - |(?<=\d)-)(.+)")
_FROM_THEN = re.compile(
    r"(?:(?:on|in|later|earlier|exactly|straight|right|just) )*(?:(?:the|that|same|very) )*(?P<count>.*?) ?"
    r"(?P<unit>day|week|fortnight|month|morning?|afternoon|arvo|evening|night)s?"
    r"(?: (?P<way>after|later|before|earlier|prior)(?: that)?)?"
)
_AFTERWARDS = re.compile(r"(?:\w+ )?after(?:wards?| that)|(?:straight|right|just|soon|shortly) after")
_LENGTH = re.compile(r"(?:for )?(?:the next )?(.*?) ?(day|week|fortnight|month|year)s?")


def period_of(slot: Slot, context: Context) -> Period:
    if not (period := read_period(slot.text, context)):
        raise missing(slot.role, f"Which day is “{slot.text}”? Give the month and the day.", slot)
    return period


def read_period(text: str, context: Context) -> Period | None:
    """The latest time that fits the words, or None unless every word was understood."""
    text = re.sub(r"(?:the )?month of (?=[a-z]+$)|^(?:in|over|during|within) (?=the [pl]ast )", "", fold(text))
    text = _AHEAD.sub(r"\1 from today", text) if _AHEAD.fullmatch(text) else text
    text = text.replace("from now", "from today") if text.endswith(" from now") else text
    return next(filter(None, (read(text, context) for read in _READERS)), None)


def with_whole_dates(frame: Frame, context: Context) -> Frame:
    """One slot for a date that was marked in pieces: "[a week] from [Friday]", "[last month] on [the 12th]"."""
    found = ((slot, _ALL_ALONG.match(slot.text + frame.after(slot))) for slot in frame.all("date"))
    timeless = [slot for slot, words in found if words and len(slot.text) <= words.end()]
    frame = replace(frame, slots=tuple(slot for slot in frame.slots if slot not in timeless))
    for one, other in pairwise(frame.all("date")):
        text = frame.before(other)[one.start - frame.start :] + other.text
        if not frame.start <= one.start < other.start or not (whole := read_period(text, context)):
            continue
        parts = [read_period(slot.text, context) for slot in (one, other)]
        if whole.start == whole.end and not all(part and part.start == part.end for part in parts):
            kept = (replace(one, text=text) if slot == one else slot for slot in frame.slots if slot != other)
            return replace(frame, slots=tuple(kept))
    return frame


def day_in(frame: Frame, scope: Scope, role: Role = "date") -> date | None:
    """The day on which something happened. None is today."""
    today, days = scope.context.today, []
    price = frame.first("amount")
    beside = [s for s in frame.all(role) if price and not re.search(r"[.!?] [A-Z]", _stretch(s, price, frame))]
    for slot in beside or frame.all(role) or _unmarked_days(frame, scope.context):
        longer = " ".join((slot.text, *frame.after(slot).split()[:1])).strip(",.")  # The slot may stop a word short.
        period = (
            read_period(slot.text, scope.context)
            or read_period(longer, scope.context)
            or period_of(slot, scope.context)
        )
        length = (period.end - period.start).days
        if period.start > today:
            raise missing(role, f"“{slot.text}” has not come yet. On which day was it paid?", slot)
        if length < 2:
            days.append(period.start)
        elif period.end < today:
            days.append(min(period.end, today - (timedelta(weeks=1) if length == 6 else relativedelta(months=1))))
    days = [day for day in dict.fromkeys(days) if day != today or len(set(days)) == 1]
    if len(days) < 2:
        return next(iter(days), None)
    labels = [f"{day:%A, %B} {day.day}" for day in days]
    options = [Option(label, str(day)) for label, day in zip(labels, days, strict=True)]
    return date.fromisoformat(scope.choose("day", f"Which day was that: {listed(labels, 'or')}?", options))


def day_of(command: Command, otherwise: date) -> date | None:
    """None for a command that tells of nothing that happened."""
    match command:
        case Edit(replacement=entry):
            return entry.day or otherwise
        case Expense() | Payment() | Refund() | SettleUp() | PayShare() | Move():
            return command.day or otherwise
    return None


def last_day(slot: Slot, context: Context) -> date:
    """When something that starts today ends: "until June", "for three months"."""
    today = context.today
    if (found := _LENGTH.fullmatch(fold(slot.text))) and (step := _step(found[1], found[2])):
        return today + step
    period = period_of(slot, context).upcoming(today)
    up_to = fold(slot.text).split()[0] in ("until", "till", "til", "before") and period.start > today
    return period.start - timedelta(days=1) if up_to and (period.end - period.start).days > 7 else period.end


def _stretch(one: Slot, other: Slot, frame: Frame) -> str:
    """The words from the start of one slot into the other. Slots from an answer have none between them."""
    first, last = sorted(slot.start - frame.start for slot in (one, other))
    return frame.words[first : last + 1] if first >= 0 else ""


def _unmarked_days(frame: Frame, context: Context) -> list[Slot]:
    """Plain words for a past day date a new entry even if no slot has them, unless they tell what it was for."""
    found = _PLAINLY_PAST.finditer(frame.words) if frame.act in ("expense", "loan", "payment") else ()
    slots = (Slot("date", each[1], frame.start + each.start()) for each in found if not each[2] or not each.start())
    return [
        slot
        for slot in slots
        if not any(other.start <= slot.start < other.start + len(other.text) for other in frame.slots)
        and wordlist("before_an_occasion").isdisjoint(fold(frame.before(slot)).split()[-1:])
        and not re.search(r"[,.;] ", frame.before(slot))  # A later clause may be about something else.
        and (period := read_period(slot.text, context))
        and period.end < context.today
    ]


def _from_then(text: str, context: Context) -> Period | None:
    """ "That evening" and "two days later" go by the day that was last spoken of."""
    if (step := _step_from_then(text)) is None:
        return None
    zone, turns = context.now.tzinfo if context.now else None, context.turns[:2]
    told = (day_of(each, turn.at.astimezone(zone).date()) for turn in turns for each in reversed(turn.commands))
    then = context.day_just_said or next(filter(None, told), None if step else context.today)
    return Period(then + step, then + step) if then else None


def _step_from_then(text: str) -> relativedelta | None:
    if not (found := _FROM_THEN.fullmatch(text)):
        return relativedelta() if _AFTERWARDS.fullmatch(text) else None
    count, unit = found["count"], found["unit"] if found["unit"] in ("week", "fortnight", "month") else "day"
    if found["way"] and (count or unit == "day"):  # "The month before" is no one day.
        step = _step(count or "a", unit)
        return step and (step if found["way"] in ("after", "later") else -step)
    if found["way"] or unit != "day":
        return None
    days = {"next": 1, "following": 1, "previous": -1} | ({"": 0} if {"that", "same"} & {*text.split()} else {})
    return relativedelta(days=days[count]) if count in days else None


def _plain(text: str, context: Context) -> Period | None:
    idle = wordlist("around_a_date")
    # The slot is known to be a date, so "May" and "the 5th" need no preposition to show it.
    for lead in ("", "on ", "in ", "on the "):
        marks = mark_dates(marks_in(lead + text), context.today, context.locale)
        if all(mark.kind in ("date", "time", "stop") or mark.word in idle for mark in marks):
            periods: list[Period] = [mark.value for mark in marks if mark.kind == "date"]
            if len(periods) == 1:
                return span_of(marks, context.today) if text.startswith(("since", "after")) else periods[0]
            only_a_time = any(mark.kind == "time" for mark in marks)
            if not periods and (only_a_time or set(text.split()) & wordlist("lately")):
                return Period(context.today, context.today)
    return None


def _offset(text: str, context: Context) -> Period | None:
    found = _OFFSET.fullmatch(text)
    if not found or not (step := _step(found[1] or "a", found[2])) or not (base := read_period(found[4], context)):
        return None
    if found[3] == "on" and found[4] not in _WEEKDAYS:
        return None
    if found[3] in ("from", "on") and found[4] in _WEEKDAYS:
        base = base.upcoming(context.today)  # "A week from Friday".
    day = base.start + step if found[3] in ("after", "from", "on") else base.start - step
    return Period(day, day) if base.start == base.end else None


def _weekdays_ago(text: str, context: Context) -> Period | None:
    found = re.fullmatch(r"(.+) (\w+)s (?:ago|back)", text)
    if not (found and found[2] in _WEEKDAYS and (weeks := _step(found[1], "week"))):
        return None
    day = context.today - weeks + relativedelta(weekday=_WEEKDAYS[found[2]])
    return Period(day, day)


def _edge(text: str, context: Context) -> Period | None:
    found = _EDGE.fullmatch(text)
    period = _plain(re.sub("^(?:the )?(week|month|year)$", r"this \1", found[2]), context) if found else None
    if not (found and period):
        return None
    middle = period.start + timedelta(days=min(14, (period.end - period.start).days // 2))
    day = period.end if found[1] in ("end", "last day") else period.start
    day = middle if found[1] in ("middle", "mid", "halfway") else day
    return Period(day, day, period.again)


def _day_of_a_month(text: str, context: Context) -> Period | None:
    """ "The 5th of next month", "last month on the 5th", "the last Friday in March"."""
    text = re.sub(r"^(?:in )?(.+?),? on (the .+)", r"\2 of \1", text.removeprefix("on "))
    if not (found := re.fullmatch(r"(.+?) (?:of|in) (.+)", text)):
        return None
    period = _plain(found[2].replace("the month", "this month"), context)
    if not period or period.start.day != 1 or not 27 < period.end.day == (period.end - period.start).days + 1:
        return None
    place, _, weekday = found[1].rpartition(" ")
    if weekday in _WEEKDAYS:
        days = [n for n in range(1, period.end.day + 1) if period.start.replace(day=n).weekday() == _WEEKDAYS[weekday]]
        number = days[-1] if place.endswith("last") else dict(enumerate(days, 1)).get(_bare_day(place) or 0)
    else:
        number = _bare_day(found[1])
    if not number or number > period.end.day:
        return None
    return Period(period.start.replace(day=number), period.start.replace(day=number))


def _before_last(text: str, context: Context) -> Period | None:
    found = re.fullmatch(r"(?:in )?(?:the )?(week|weekend|month|year) before last", text)
    if not found or not (last := _plain(f"last {found[1]}", context)):
        return None
    return Period(*period_before(last.start, last.end, context.today))


def _half(text: str, context: Context) -> Period | None:
    found = re.fullmatch(r"(?:in )?(?:the )?(first|second|last) half of (.+)", text)
    if not found or not (whole := _plain(re.sub("^the ", "this ", found[2]), context)):
        return None
    days = (whole.end - whole.start).days + 1
    middle = whole.start + (relativedelta(months=6) if days > 360 else timedelta(days=15 if days > 27 else days // 2))
    return Period(whole.start, middle - timedelta(days=1)) if found[1] == "first" else Period(middle, whole.end)


def _quarter(text: str, context: Context) -> Period | None:
    found = re.fullmatch(r"(?:in )?(?:q(\d)|(?:the )?(\w+) quarter)", text)
    if not found or (number := _bare_day(found[1] or found[2])) not in (1, 2, 3, 4) or not number:
        return None
    start = date(context.today.year, 3 * number - 2, 1)
    start -= relativedelta(years=int(start > context.today))
    return Period(start, start + relativedelta(months=3, days=-1), relativedelta(years=1))


def _range(text: str, context: Context) -> Period | None:
    """An end that is only a day takes the other's month: "February 1 to 28", "the 1st to the 28th of February"."""
    if not (found := _RANGE.fullmatch(text)):
        return None
    bare = [_bare_day(end) for end in found.groups()]
    first, last = (None if day else read_period(end, context) for day, end in zip(bare, found.groups(), strict=True))
    try:
        if first and last:
            return Period(first.start, last.upcoming(first.start).end)
        if first and bare[1]:
            return Period(first.start, first.start.replace(day=bare[1]))
        if last and bare[0]:
            return Period(last.end.replace(day=bare[0]), last.end)
    except ValueError:
        pass  # There is no such day.
    return None


def _bare_day(text: str) -> int | None:
    marks = [mark for mark in marks_in(text) if mark.word != "the"]
    return int(min(figures_in(text))) if len(marks) == 1 and marks[0].kind in ("number", "ordinal") else None


def _step(count: str, unit: str) -> relativedelta | None:
    vague = {"a": 1, "the": 1, "one": 1, "a couple": 2, "a couple of": 2, "couple": 2}
    times = vague.get(count) or next((int(value) for value in figures_in(count) if value < 1000), 0)
    days, months = {"day": 1, "night": 1, "week": 7, "fortnight": 14}, {"month": 1, "year": 12}
    return relativedelta(days=times * days.get(unit, 0), months=times * months.get(unit, 0)) if times else None


def _as_an_ordinal(text: str, context: Context) -> Period | None:
    """The end of "the seventh" is easily lost to the ear."""
    found = re.fullmatch(r"((?:\w+ )*the )([a-z -]+)", text) if context.hearing else None
    days = {number_in_words(day): day for day in range(2, 32)}
    day = found and days.get(found[2].replace("-", " "))
    return _plain(found[1] + ordinal_in_words(day), context) if found and day else None


_READERS = (
    _from_then, _before_last, _half, _edge, _plain, _offset, _weekdays_ago, _day_of_a_month, _quarter, _range,
    _as_an_ordinal,
)  # fmt: skip
