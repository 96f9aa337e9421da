"""The European Central Bank's reference rates, from the history that CurrencyConverter ships or a newer copy."""

import zipfile
import zlib
from datetime import date
from fractions import Fraction
from functools import cache
from io import BytesIO
from pathlib import Path

from assistant.commands.currencies import Quote
from assistant.downloads import download
from assistant.errors import Unavailable
from assistant.paths import model_cache

_DIGITS = 5  # As many as the bank publishes.
_MAX_BYTES = 16 * 2**20
_DAMAGED = (zipfile.BadZipFile, zlib.error, ValueError, IndexError, EOFError)


def reference_rate(currency: str, into: str, day: date) -> Quote | None:
    """The last that was published by that day. None for a currency that the bank did not quote then."""
    heading, *days = _history()
    if not (line := next((line for line in days if line[:10] <= day.isoformat()), None)):
        return None
    from currency_converter import CurrencyConverter

    table = CurrencyConverter(None)
    table.load_lines([heading, line])  # The whole history would take a second.
    if not {currency, into} <= table.currencies:
        return None
    rate, published = table.convert(1, currency, into), date.fromisoformat(line[:10])
    # Rounded the way round that it is read out, so that anyone can repeat the sum.
    rounded = Fraction(f"{max(rate, 1 / rate):.{_DIGITS}g}")
    return Quote(currency, into, rounded if rate >= 1 else 1 / rounded, published)


def latest_day() -> date:
    return _last_day(_history())


def fetch_rates(url: str | None = None) -> date:
    """Download the bank's history, and return the last day that it has."""
    from currency_converter import ECB_URL

    kept, part = _fetched(), _fetched().with_suffix(".part")
    try:
        download(url or ECB_URL, arrived := BytesIO(), _MAX_BYTES)
        day = _last_day(_lines(arrived.getvalue()))
        kept.parent.mkdir(parents=True, exist_ok=True)
        part.write_bytes(arrived.getvalue())
        part.replace(kept)
    except Unavailable as error:
        raise Unavailable(f"Cannot fetch the rates. The old ones stay. {error}") from error
    except OSError as error:
        raise Unavailable(f"Cannot save the rates ({error.strerror}). The old ones stay.") from error
    except _DAMAGED:
        raise Unavailable("That is not the bank's zipped history of rates. The old ones stay.") from None
    return day


def _fetched() -> Path:
    return model_cache().parent / "eurofxref-hist.zip"


def _history() -> list[str]:
    """A heading, then a line a day, newest first."""
    from currency_converter import CURRENCY_FILE

    copies = (path for path in (Path(CURRENCY_FILE), _fetched()) if path.exists())
    return max((_read(path, path.stat().st_mtime_ns) for path in copies), key=_last_day)


@cache
def _read(path: Path, _changed_ns: int) -> list[str]:
    try:
        return _lines(path.read_bytes())
    except _DAMAGED:
        raise Unavailable(f"The rates in {path} are damaged. Delete the file, or run `quipu rate --update`.") from None


def _lines(content: bytes) -> list[str]:
    from currency_converter.currency_converter import get_lines_from_zip

    return list(get_lines_from_zip(content))


def _last_day(lines: list[str]) -> date:
    return date.fromisoformat(lines[1][:10])
