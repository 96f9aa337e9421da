"""The sample household. It is told to a real assistant, sentence by sentence, over four months that end today."""

import tomllib
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from pathlib import Path

from dateutil.relativedelta import relativedelta

from assistant.conversation.assistant import Assistant
from assistant.logs import start_logging
from assistant.paths import bundled
from assistant.settings import load_settings
from audio.engine import CHANNEL

# Whatever the user has set up, the demo reaches no server and no cloud.
_APART = {"database_url": None, "s3_bucket": None, "provider": "local", "embedder": "local"}


def open_demo(scratch: Path, clock: Callable[[], datetime] | None = None) -> Assistant:
    own = load_settings()
    start_logging(own.model_copy(update={"log_level": "error"}))
    engine = "whisper" if own.engine == "realtime" else own.engine
    settings = own.model_copy(update={**_APART, "home": scratch, "currency": "USD", "engine": engine})
    assistant = Assistant(settings, clock=clock)
    now = assistant.clock().astimezone(settings.zone)
    for place, (day, words) in enumerate(story(now.date())):
        # Ten minutes apart, so that no sentence is taken for a repeat of the one before.
        at = datetime.combine(day, time(0), now.tzinfo) + timedelta(minutes=10 * place)
        assistant.turn(words, at=min(at, now), channel=CHANNEL)
    return assistant


def story(today: date) -> list[tuple[date, str]]:
    """What is said, and on which day, oldest first."""
    return sorted(_sentences(today), key=lambda said: said[0])


def _sentences(today: date) -> Iterator[tuple[date, str]]:
    script = tomllib.loads(bundled("assets", "demo.toml").read_text(encoding="utf-8"))
    for day_of_month, words, amounts in script["monthly"]:
        for months_ago, amount in enumerate(reversed(amounts)):
            if (day := today - relativedelta(months=months_ago, day=day_of_month)) <= today:
                yield day, words.format(amount)
    for days_ago, words in script["once"]:
        yield today - timedelta(days=days_ago), words
