"""Reads a time that a person or an agent has given as text."""

from datetime import date, datetime, time, tzinfo

from assistant.errors import BadInput


def read_moment(text: str | None, zone: tzinfo, *, day_means: time = time.max) -> datetime | None:
    """A date alone means the end of that day, unless `day_means` says otherwise. No offset means `zone`."""
    if not text:
        return None
    try:
        whole_day = len(text) <= len("2026-03-18")
        moment = datetime.combine(date.fromisoformat(text), day_means) if whole_day else datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if not moment or not 1900 <= moment.year <= 2999:
        raise BadInput(f"{text[:40]!r} is not a date such as 2026-03-18, or a time such as 2026-03-18T12:00.")
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
