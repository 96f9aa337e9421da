"""Mark days and stretches of time."""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import cache

from dateutil.relativedelta import relativedelta

from assistant.commands.frozen import frozen
from assistant.english.lexicon import table, wordlist
from assistant.english.marks import Mark, at, merged
from assistant.english.numbers import mark_numbers
from assistant.english.patterns import Finding, Phrasebook
from assistant.english.tokens import tokens

_MONTHS: dict[str, int] = table("dates")["months"]
_WEEKDAYS: dict[str, int] = table("dates")["weekdays"]
_DAY = timedelta(days=1)


@frozen
class Period:
    """Words such as "Friday" fit many dates. This is the latest, and `again` is how long until the next."""

    start: date
    end: date  # Inclusive.
    again: relativedelta | None = None

    def upcoming(self, today: date) -> "Period":
        """The same words, taken to look ahead."""
        if self.again is None or self.end >= today:
            return self
        return Period(self.start + self.again, self.end + _DAY + self.again - _DAY)


def period_in(text: str, today: date, locale: str = "en_US") -> tuple[date, date] | None:
    """The first and last day of the time that a text names, if it names any."""
    period = span_of(mark_dates(mark_numbers(tokens(text)), today, locale), today)
    return (period.start, period.end) if period else None


def span_of(marks: Sequence[Mark], today: date) -> Period | None:
    """One period from all the dates among some marks: "since Monday", "between March 1 and March 10"."""
    places = [index for index, mark in enumerate(marks) if mark.kind == "date"]
    if not places:
        return None
    periods: list[Period] = [marks[index].value for index in places]
    if at(marks, places[0] - 1).word in ("since", "after") and len(places) == 1:
        return Period(periods[0].start, today)
    return Period(min(period.start for period in periods), max(period.end for period in periods))


def step_between(start: date, end: date, today: date) -> relativedelta:
    """From a period to the next of its kind."""
    days = (end - start).days + 1
    if start.day == 1 and (days > 27 or (end >= today and start.weekday())):
        return relativedelta(years=1) if days > 31 and start.month == 1 else relativedelta(months=max(days // 28, 1))
    weekly = (start.weekday() == 0 and days < 7 and end >= today) or (start.weekday(), days) == (5, 2)
    return relativedelta(days=7 if weekly else days)


def period_before(start: date, end: date, today: date) -> tuple[date, date]:
    step = step_between(start, end, today)
    return start - step, end - step if (start.weekday(), end - start) == (5, _DAY) else start - _DAY


def mark_dates(marks: list[Mark], today: date, locale: str) -> list[Mark]:
    book, found = Phrasebook("times", marks), {}
    numbers = sum(mark.kind == "number" for mark in marks)
    for role, read in _READERS.items():
        for finding in book.find(role):
            try:
                period = None if _is_the_amount(finding, numbers, marks) else read(finding, today, locale)
            except (ValueError, OverflowError):
                period = None  # The 30th of February stays unread, and so is asked about.
            if period:
                finding.claim()
                found[finding.marks[0]] = merged(finding.marks, "date", period)
    return [found.get(mark, mark) for mark in marks if mark in found or not mark.role]


def _is_the_amount(finding: Finding, numbers: int, marks: list[Mark]) -> bool:
    """The 30 of "internet for March 30" is the price, when there is no other."""
    if numbers > 1 or not (day := finding.one("day")) or day.kind != "number" or not finding.one("month"):
        return False
    before = at(marks, marks.index(finding.marks[0]) - 1).word
    return before == "for" or (before not in wordlist("before_dates") and any(m.word == "with" for m in marks))


def _word(finding: Finding, slot: str) -> str:
    return mark.word if (mark := finding.one(slot)) else ""


def _whole(finding: Finding, slot: str, default: int = 0) -> int:
    mark = finding.one(slot)
    if mark is None or mark.kind == "word":
        return int(table("dates")["vague_counts"].get(_word(finding, slot), default))
    return int(mark.value if mark.kind == "ordinal" else mark.value.larger or mark.value.value)


def _single(day: date, again: relativedelta | None = None) -> Period:
    return Period(day, day, again)


def _latest(today: date, month: int, day: int, year: int) -> Period:
    if year:
        return _single(date(year if year > 99 else 2000 + year, month, day))
    return _single(date(today.year - ((month, day) > (today.month, today.day)), month, day), relativedelta(years=1))


def _numeric(finding: Finding, today: date, locale: str) -> Period | None:
    word = _word(finding, "digits")
    if re.fullmatch(r"\d{4}[-/]\d\d?[-/]\d\d?", word):
        return _single(date(*map(int, re.split("[-/]", word))))
    if not re.fullmatch(r"\d\d?/\d\d?|\d\d?([/.-])\d\d?\1(?:\d\d|\d{4})", word):
        return None
    first, second, year = (*map(int, re.split("[-/.]", word)), 0)[:3]
    month_first = second > 12 or (first <= 12 and _month_comes_first(locale))
    return _latest(today, first, second, year) if month_first else _latest(today, second, first, year)


@cache
def _month_comes_first(locale: str) -> bool:
    from babel import UnknownLocaleError
    from babel.dates import get_date_format  # 40 ms, which only a date in digits need cost.

    try:
        pattern = get_date_format("short", locale).pattern
    except (UnknownLocaleError, ValueError):
        return True
    return pattern.index("M") < pattern.index("d")


def _day_of_year(finding: Finding, today: date, _: str) -> Period:
    return _latest(today, _MONTHS[_word(finding, "month")], _whole(finding, "day"), _whole(finding, "year"))


def _day_of_month(finding: Finding, today: date, _: str) -> Period:
    day = _whole(finding, "day")
    back = 1 if _word(finding, "which") == "last" else int(day > today.day and not finding.one("which"))
    return _single((today - relativedelta(months=back)).replace(day=day), relativedelta(months=1))


def _near_day(finding: Finding, today: date, _: str) -> Period:
    offsets = {"before": -2, "yesterday": -1, "today": 0, "tomorrow": 1, "after": 2}
    return _single(today + _DAY * next(days for slot, days in offsets.items() if slot in finding.slots))


def _weekday(finding: Finding, today: date, _: str) -> Period:
    wanted, which = _WEEKDAYS[_word(finding, "weekday")], _word(finding, "which")
    back = (today.weekday() - wanted) % 7
    if "last_week" in finding.slots:
        return _single(today - _DAY * (today.weekday() + 7 - wanted))
    if which in ("next", "coming"):
        return _single(today + _DAY * (7 - back))
    back = (back or 7) if which in ("last", "past") or "earlier" in finding.slots else back
    return _single(today - _DAY * (back + 7 * ("earlier" in finding.slots)), None if which else relativedelta(weeks=1))


def _step(unit: str, count: int) -> relativedelta:
    days = {"day": 1, "night": 1, "week": 7, "weekend": 7, "fortnight": 14}
    months = {"month": 1, "quarter": 3, "year": 12}
    unit = unit.removesuffix("s")
    return relativedelta(days=days.get(unit, 0) * count, months=months.get(unit, 0) * count)


def _ago(finding: Finding, today: date, _: str) -> Period:
    return _single(today - _step(_word(finding, "unit"), _whole(finding, "count", 1)))


def _recent(finding: Finding, today: date, _: str) -> Period:
    return Period(today - _step(_word(finding, "unit"), _whole(finding, "count", 1)), today)


def _calendar(finding: Finding, today: date, _: str) -> Period:
    unit, shift = _word(finding, "unit"), {"last": -1, "previous": -1, "next": 1}.get(_word(finding, "which"), 0)
    monday = today - _DAY * today.weekday()
    if unit == "weekend":
        saturday = monday + _DAY * (5 if shift > 0 or (today.weekday() >= 5 and not shift) else -2)
        return Period(saturday, saturday + _DAY, None if shift else relativedelta(weeks=1))
    quarter = today.replace(month=(today.month - 1) // 3 * 3 + 1, day=1)
    starts = {"week": monday, "month": today.replace(day=1), "quarter": quarter, "year": today.replace(month=1, day=1)}
    start = starts[unit] + _step(unit, shift)
    return Period(start, start + _step(unit, 1) - _DAY)


def _month(finding: Finding, today: date, _: str) -> Period:
    month = _MONTHS[_word(finding, "month")]
    gone = month > today.month or (month == today.month and _word(finding, "which") == "last")
    start = date(_whole(finding, "year", today.year - gone), month, 1)
    return Period(
        start, start + relativedelta(months=1) - _DAY, None if finding.one("year") else relativedelta(years=1)
    )


def _year(finding: Finding, today: date, _: str) -> Period:
    year = _whole(finding, "year")
    return Period(date(year, 1, 1), date(year, 12, 31))


def _holiday(finding: Finding, today: date, _: str) -> Period:
    month, day = next(when for name, when in table("dates")["holidays"].items() if name in finding.slots)
    return _latest(today, month, day, 0)


_READERS: dict[str, Callable[[Finding, date, str], Period | None]] = {
    "numeric": _numeric,
    "day_of_year": _day_of_year,
    "day_of_month": _day_of_month,
    "ago": _ago,
    "weekday": _weekday,
    "near_day": _near_day,
    "recent": _recent,
    "calendar": _calendar,
    "month": _month,
    "year": _year,
    "holiday": _holiday,
}
