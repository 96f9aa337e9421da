"""Which way round a statement's dates are. It is a guess only on good evidence, and then a note says so."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise
from typing import cast, get_args

from assistant.errors import BadInput
from assistant.exchange.cells import DateOrder, Dates, is_date
from assistant.exchange.statements.columns import lacks_year, with_year
from assistant.exchange.statements.statement import Reader

Readings = Mapping[DateOrder, Sequence[date]]

_SAID = {"dmy": "the day first", "mdy": "the month first", "ymd": "the year first"}
_MONTH_FIRST_CURRENCIES = {"USD", "CAD", "PHP"}
_YEAR_FIRST_CURRENCIES = {"JPY", "CNY", "KRW", "TWD", "HUF", "SEK"}
_LEAP_YEAR = 2000
_LEAST_DAYS = 3


class Days:
    def __init__(
        self,
        cells: Sequence[str],
        others: Sequence[str],
        reader: Reader,
        *,
        layout: str,
        currencies: Collection[str],
        varied: bool,
    ) -> None:
        """`others` are the rest of the file's dates. `varied` says that the rows are not one monthly bill."""
        self._today = reader.today
        self._whole = {cell: with_year(cell, _LEAP_YEAR) if lacks_year(cell) else cell for cell in {*cells, *others}}
        spelled = [whole for whole in self._whole.values() if is_date(whole)]
        order = reader.choices.dates
        readings = {} if order else _readings(spelled, [self._whole[cell] for cell in cells])
        if len({tuple(days) for days in readings.values()}) > 1:
            order, reason = _likeliest(readings, reader, reader.remembered(layout).get("dates"), currencies, varied)
            if order:
                reader.notes.add(
                    f"The dates were read with {_SAID[order]}, {reason}. If not, use --undo, then --dates."
                )
        elif readings:
            order = next(iter(readings))
        self._dates = Dates(self._whole.values(), order)

    def read(self, cell: str) -> date:
        day = self._dates.read(self._whole[cell])
        if self._whole[cell] != cell:
            for year in range(self._today.year, self._today.year - 9, -1):
                with suppress(ValueError):
                    if day.replace(year=year) <= self._today + timedelta(days=1):
                        return day.replace(year=year)
        return day


def _readings(spelled: Sequence[str], cells: Sequence[str]) -> Readings:
    """The rows' days, in each order that makes a date of every cell."""
    readings: dict[DateOrder, list[date]] = {}
    for order in get_args(DateOrder):
        dates = Dates(spelled, order)
        with suppress(BadInput):
            days = {cell: dates.read(cell) for cell in spelled}
            readings[order] = [days[cell] for cell in cells if cell in days]
    return readings


def _likeliest(
    readings: Readings, reader: Reader, remembered: str | None, currencies: Collection[str], varied: bool
) -> tuple[DateOrder | None, str]:
    from babel.dates import get_date_format

    if remembered in readings:
        return cast("DateOrder", remembered), "as you said of this kind of file"
    past = {order: days for order, days in readings.items() if max(days).year <= reader.today.year + 1}
    readings = past or readings
    if len(readings) == 1:
        return next(iter(readings)), "since they would otherwise be years ahead"
    spans = sorted((max(days) - min(days), order) for order, days in readings.items())
    (shortest, order), (next_shortest, _) = spans[:2]
    if varied and len(set(readings[order])) >= _LEAST_DAYS and shortest * 3 < next_shortest:
        return order, "which keeps them close together"
    in_order = [order for order, days in readings.items() if _sorted(days)]
    if len(in_order) == 1 and len(set(readings[in_order[0]])) > _LEAST_DAYS:
        return in_order[0], "which puts them in order"
    if (
        "dmy" in readings
        and currencies
        and set(currencies).isdisjoint(_MONTH_FIRST_CURRENCIES | _YEAR_FIRST_CURRENCIES)
    ):
        return "dmy", f"as is usual with {min(currencies)}"
    so_far = [order for order, days in readings.items() if max(days) <= reader.today + timedelta(days=1)]
    if len(so_far) == 1:
        return so_far[0], "since some would otherwise be yet to come"
    if reader.locale:
        order = "mdy" if get_date_format("short", reader.locale).pattern.startswith("M") else "dmy"
        return order, "as is usual where you are"
    return None, ""


def _sorted(days: Sequence[date]) -> bool:
    return all(a <= b for a, b in pairwise(days)) or all(a >= b for a, b in pairwise(days))
