"""Tokens and minutes used today, and the caps on them."""

from dataclasses import dataclass
from datetime import date

from assistant.providers.chat import Tokens
from assistant.settings import Settings
from assistant.store.change import Change, View


@dataclass(frozen=True)
class Used:
    input_tokens: int = 0
    output_tokens: int = 0
    call_seconds: float = 0.0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def used_today(view: View) -> Used:
    row = view.tx.row(
        "SELECT input_tokens, output_tokens, call_ms FROM cloud_usage WHERE owner = ? AND day = ?",
        view.speaker.id,
        _day(view),
    )
    return Used(row[0], row[1], row[2] / 1000) if row else Used()


def add_usage(change: Change, tokens: Tokens, call_seconds: float = 0.0) -> Used:
    """Returns the day's new total."""
    change.tx.run(
        """INSERT INTO cloud_usage (owner, day, input_tokens, output_tokens, call_ms) VALUES (?, ?, ?, ?, ?)
           ON CONFLICT (owner, day) DO UPDATE SET
               input_tokens = cloud_usage.input_tokens + excluded.input_tokens,
               output_tokens = cloud_usage.output_tokens + excluded.output_tokens,
               call_ms = cloud_usage.call_ms + excluded.call_ms""",
        change.speaker.id,
        _day(change),
        tokens.input,
        tokens.output,
        round(call_seconds * 1000),
    )
    return used_today(change)


def cap_reached(used: Used, settings: Settings, *, calling: bool = False) -> str | None:
    """A sentence naming the cap, if one has been reached."""
    if settings.cloud_daily_tokens is not None and used.tokens >= settings.cloud_daily_tokens:
        return "Today's cap on cloud tokens is used up."
    minutes = settings.realtime_daily_minutes
    if calling and minutes is not None and used.call_seconds >= minutes * 60:
        return "Today's cap on Realtime minutes is used up."
    return None


def _day(view: View) -> date:
    """By the clock, since a caller can choose `at`."""
    return view.now.astimezone(view.settings.zone).date()
