"""Numbers, dates and currencies as spreadsheets spell them. A whole file decides what one cell cannot."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import Literal

from assistant.errors import BadInput
from assistant.limits import FIRST_YEAR, LAST_YEAR, MAX_AMOUNT
from assistant.money import DECIMALS, currency_code
from assistant.text import fold

DecimalMark = Literal["point", "comma"]
DateOrder = Literal["dmy", "mdy", "ymd"]

_PLAIN = re.compile(r"-?[0-9]{1,11}\.[0-9]{2}")
_NUMBER = r"""(?P<whole> [0-9]* | [1-9][0-9]{0,2} (?P<gap>[%s '’]) (?:[0-9]{2,3}(?P=gap))* [0-9]{3} )
              (?: [%s] (?P<part>[0-9]*) )? (?P<power> [eE][-+]?[0-9]{1,2} )?"""
_SPELLINGS: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(_NUMBER % (",", "."), re.VERBOSE),
    "comma": re.compile(_NUMBER % (".", ","), re.VERBOSE),
}
_SYMBOL = re.compile(r"(?:[A-Z]{0,2}\$|[€£¥₹₩₪₫₱₺₽฿])")
# A spreadsheet would run it. Text that already has apostrophes there gains one too, so that reading is exact.
_FORMULA = re.compile(r"'*\s*[-=+@－＝＋＠]")
_DASHES = str.maketrans("−–—‐", "----")

_TIME = re.compile(r"(?:T|,? )\d{1,2}:\d\d.*$")
_BESIDE_THE_DAY = re.compile(
    r"^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? +|(?<=\d) +((Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*|as of .*)$"
    r"|^'|^(?i:pending)\W+"
)
_NUMERIC_DATE = re.compile(r"(\d{1,4}) ?([-/. 年년]) ?(\d{1,2}) ?[-/. 月월] ?(\d{1,4})[.日일]?")
_SERIAL_ZERO = date(1899, 12, 30)
_MONTH_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "pl")


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:39] + "…")


@cache
def currency_in(text: str) -> str:
    if not text:
        raise BadInput("The currency is missing.")
    return currency_code(unicodedata.normalize("NFKC", text).rstrip("."))


def is_number(text: str) -> bool:
    return bool(_readings(text))


class Numbers:
    """Reads 1.234 the way that the file's other numbers are written, and refuses it if they do not say."""

    def __init__(self, cells: Iterable[str], delimiter: str, told: DecimalMark | None) -> None:
        self._delimiter, self._told = delimiter, told
        self._marks: set[DecimalMark] = set()
        self._drops_zeros = False
        self._read: dict[str, Decimal] = {}  # Those that need no deciding, since most cells repeat.
        for text in set(cells):
            if _PLAIN.fullmatch(text):
                self._read[text] = Decimal(text)
                self._marks.add("point")
                continue
            readings = _readings(text)
            if len(readings) == 1:
                self._marks.update(readings)
            self._drops_zeros |= text.lstrip("-0").isdigit()

    def read(self, text: str, currency: str) -> Decimal:
        if text in self._read:
            return self._read[text]
        readings = _readings(text)
        if not readings:
            raise BadInput(f"{quoted(text)} is not an amount." if text else "The amount is missing.")
        values = set(readings.values())
        if len(values) > 1:
            return checked_amount(readings[self._mark_in(text, currency)])
        return self._read.setdefault(text, checked_amount(values.pop()))

    def _mark_in(self, text: str, currency: str) -> DecimalMark:
        if self._told or len(self._marks) == 1:
            return self._told or next(iter(self._marks))
        written: DecimalMark = "point" if "." in text else "comma"
        if not self._marks:
            if DECIMALS[currency] == 3 and (not self._drops_zeros or (written, self._delimiter) == ("point", ",")):
                return written
            if DECIMALS[currency] < 3 and (written, self._delimiter) == ("comma", ","):
                return "point"
        raise BadInput(f"{quoted(text)} could have decimals or thousands. Give --decimal point or --decimal comma.")


def checked_amount(value: Decimal) -> Decimal:
    if not value.is_finite() or value.copy_abs() > MAX_AMOUNT:
        raise BadInput(f"{quoted(str(value))} is not an amount within the limit of {MAX_AMOUNT:,}.")
    # Binary floats leave a tail, as in 33.330000000000005.
    return value if int(value.as_tuple().exponent) >= -8 else round(value, 8).normalize()


def _readings(text: str) -> dict[DecimalMark, Decimal]:
    bare = _SYMBOL.sub("", unicodedata.normalize("NFKC", text[:60]).translate(_DASHES), count=1).strip()
    if bare == "-":  # The accounting format's zero.
        return {"point": Decimal(0), "comma": Decimal(0)}
    signed = re.fullmatch(r"\((.*)\)|-(.*)|(.*)-", bare)
    digits = "".join(signed.groups("")).strip() if signed else bare.removeprefix("+")
    readings: dict[DecimalMark, Decimal] = {}
    for mark, spelling in _SPELLINGS.items():
        found = spelling.fullmatch(digits)
        if found and (found["whole"] or found["part"]) and len(text) <= 60:
            whole = found["whole"].replace(found["gap"] or " ", "")
            readings[mark] = Decimal(f"{'-' if signed else ''}{whole}.{found['part'] or ''}{found['power'] or ''}")
    return readings


def is_date(text: str) -> bool:
    return bool(_days(text))


class Dates:
    """Reads 01/02/2026 in the order that the file's other dates need, and refuses it if they do not say."""

    def __init__(self, cells: Iterable[str], told: DateOrder | None) -> None:
        self._days = {text: _days(text) for text in set(cells)}
        self._orders: set[DateOrder | None] = {told} if told else {"dmy", "mdy", "ymd"}
        self._told = told
        for days in self._days.values():
            if days and None not in days and not told:
                self._orders &= days.keys()

    def read(self, text: str) -> date:
        days = self._days[text]
        if not days:
            raise BadInput(f"{quoted(text)} is not a date." if text else "The date is missing.")
        if None in days:
            return days[None]
        possible = {day for order, day in days.items() if order in self._orders}
        if len(possible) == 1:
            return possible.pop()
        if self._told:
            raise BadInput(f"{quoted(text)} is not a date in the order {self._told}.")
        if not possible:
            raise BadInput(f"{quoted(text)} is among dates of which some have the day first and some the month.")
        spelled = " or ".join(
            f"{day.day} {day:%B %Y} (--dates {order})" for order, day in days.items() if day in possible
        )
        raise BadInput(f"{quoted(text)} could be {spelled}. Say which.")


def _days(text: str) -> dict[DateOrder | None, date]:
    """What it can mean in each order, or under None if it has only one way to be read."""
    text = unicodedata.normalize("NFKC", text[:80]).translate(_DASHES).strip()
    if re.match(r"\d{4}-\d\d-\d\d.+(Z|[-+]\d\d:?\d\d)$", text):
        return _instant(text)
    text = _BESIDE_THE_DAY.sub("", _TIME.sub("", text))
    parts: dict[DateOrder | None, tuple[str, str, str]] = {}
    if re.fullmatch(r"[2-7]\d{4}([.,]\d+)?", text):
        return {None: _SERIAL_ZERO + timedelta(int(text[:5]))}
    if re.fullmatch(r"\d{8}", text):
        parts[None] = text[:4], text[4:6], text[6:]
    elif found := _NUMERIC_DATE.fullmatch(text):
        first, gap, middle, last = found.groups()
        if len(first) == 4:
            parts[None] = first, middle, last
        else:
            parts["dmy"] = last, middle, first
            if gap != "." or int(middle) > 12:  # Points go with the day first.
                parts["mdy"] = last, first, middle
            if gap == "-" and len(last) == 2:
                parts["ymd"] = first, middle, last
    elif (month := _month_in(text)) and len(numbers := re.findall(r"\d+", text)) == 2:
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        parts[None] = year, str(month), day
    return {order: found_day for order, written in parts.items() if (found_day := _day(*written))}


def _instant(text: str) -> dict[DateOrder | None, date]:
    """Apps store a day as its midnight in UTC, which another zone may spell as the evening before."""
    try:
        moment = datetime.fromisoformat(text)
        in_utc = moment.astimezone(UTC)
    except (ValueError, OverflowError):
        return {}
    day = in_utc.date() if (in_utc.hour, in_utc.minute) == (0, 0) else moment.date()
    return {None: day} if FIRST_YEAR <= day.year <= LAST_YEAR else {}


def _day(year: str, month: str, day: str) -> date | None:
    if len(year) == 2:
        year = ("20" if int(year) < 70 else "19") + year
    try:
        return date(int(year), int(month), int(day)) if FIRST_YEAR <= int(year) <= LAST_YEAR else None
    except (ValueError, OverflowError):
        return None


def _month_in(text: str) -> int | None:
    words = re.findall(r"[^\W\d]{3,}", fold(text))
    # The last, since a weekday such as the French "mar." comes first.
    return next((_months()[word] for word in reversed(words) if word in _months()), None)


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {"sept": 9, "mrz": 3} | {
        fold(name).rstrip("."): number
        for language in _MONTH_LANGUAGES
        for names in (get_month_names("wide", locale=language), get_month_names("abbreviated", locale=language))
        for number, name in names.items()
    }


def guarded(text: str | None) -> str | None:
    """With an apostrophe before what a spreadsheet would take for a formula."""
    return f"'{text}" if text and _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
