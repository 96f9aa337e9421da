"""Amounts as statements print them: "- $1,150.00", "12.50 CR", "EUR 8,40"."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from assistant.exchange.cells import is_number
from assistant.money import DECIMALS, SYMBOLS

_OF_SYMBOL = {symbol: code for code, symbol in SYMBOLS.items() if symbol != "$"} | {
    "US$": "USD",
    "C$": "CAD",
    "AU$": "AUD",
    "S$": "SGD",
    "zł": "PLN",
    "Kč": "CZK",
    "TL": "TRY",
    "₺": "TRY",
    "Ft": "HUF",
}
_UNIT = re.compile(r"(?<![A-Za-z])(?:[A-Z]{3}(?![A-Za-z])|[A-Z]{0,2}[$¥]|kr\b\.?|Rs\b\.?|TL\b|Ft\b)|[€£₹₩₪₫₱₺]|zł|Kč")
_SIDE = re.compile(r"(?<![a-z])(cr|dr|db)\.?$|^(cr|dr)\b|(?<=\d) ?([cdhs])$", re.IGNORECASE)


class Printed(NamedTuple):
    number: str  # With its sign.
    currency: str | None = None
    side: int = 0  # 1 if it is marked as a debit, and -1 as a credit.


@lru_cache(maxsize=4096)
def printed_in(cell: str) -> Printed:
    text, side, currency = unicodedata.normalize("NFKC", cell[:80]).strip(), 0, None
    if marked := _SIDE.search(text):
        text, side = _SIDE.sub("", text), -1 if marked[0].strip()[0] in "cChH" else 1
    for unit in _UNIT.findall(text):
        if currency_of(unit) or not (unit.isalpha() and unit.isupper()):
            text, currency = text.replace(unit, "", 1), currency or currency_of(unit)
    text = re.sub(r"^--(?=\d)", "", text.strip().removeprefix("'"))  # One bank negates its credits twice.
    return Printed(re.sub(r"^([-+−(])\s+", r"\1", text), currency, side)


def is_amount(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and is_number(printed_in(cell).number)


def currency_of(unit: str) -> str | None:
    """None for "$" and "kr", which several currencies share."""
    return unit.upper() if unit.upper() in DECIMALS else _OF_SYMBOL.get(unit)


def currency_named(heading: str) -> str | None:
    """As in "Amount (GBP)" and "Débit euros"."""
    units = (currency_of(unit) for unit in _UNIT.findall(heading.replace("_", " ")))
    return next(filter(None, units), "EUR" if re.search(r"\beuros?\b", heading, re.IGNORECASE) else None)


def without_currency(heading: str) -> str:
    bare = re.sub(r"\b([ie]n )?(euros?|eur|usd|gbp|chf|cad|aud|inr)\b", "", heading, flags=re.IGNORECASE)
    return _UNIT.sub(lambda unit: "" if currency_of(unit[0]) or not unit[0].isalpha() else unit[0], bare)
