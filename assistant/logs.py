"""The log: one JSON object a line, in a small file that only its owner can read.

Text that is not written in the source may be the user's, so a line holds the message's template, numbers, and the
few `extra` fields named here. An exception leaves its type and place, and not its message.
"""

import json
import logging
import re
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from assistant.errors import Unavailable
from assistant.paths import LOG_FILE, default_home, private_file
from assistant.settings import Settings

_MAX_FILE_BYTES = 1_000_000
_MAX_TEXT_CHARS = 2_000
_OWN_PACKAGES = ("assistant", "audio", "ui")
_WORDLESS_FIELDS = frozenset({"cause", "channel", "engine", "kind", "model", "source", "status", "tool", "turn_id"})
_STANDARD_FIELDS = frozenset(vars(logging.makeLogRecord({}))) | {"message", "asctime"}
_SECRETS = re.compile(
    r"(?<=://)[^\s/]*(?=@)|(?<=password=)\S+|(?<=bearer )\S+|(?<=signature=)\S+"
    r"|\b(?:sk-|ek_|quipu_)[\w-]{16,}|\bA[KS]IA[A-Z0-9]{16}\b",
    re.IGNORECASE,
)


def start_logging(settings: Settings) -> None:
    """Calling it again replaces the earlier log."""
    root = logging.getLogger()
    for earlier in [handler for handler in root.handlers if isinstance(handler, _LogFile)]:
        root.removeHandler(earlier)
    level = logging.CRITICAL + 1 if settings.log_level == "off" else settings.log_level.upper()
    root.addHandler(_LogFile(settings.log_file, level, with_words=settings.log_words))
    # Libraries stay at warnings: below that they print whole requests, with their keys.
    for package in _OWN_PACKAGES:
        logging.getLogger(package).setLevel(level)


def log_crash(error: Exception) -> str:
    """For a bug. It is logged even if the log was never started, and the result is one line for the user."""
    started = (handler for handler in logging.getLogger().handlers if isinstance(handler, _LogFile))
    log = next(started, None) or _LogFile(default_home() / LOG_FILE, logging.ERROR, with_words=False)
    failure = {"name": __name__, "msg": "crashed", "levelname": "ERROR", "exc_info": (type(error), error, None)}
    if log.level > logging.CRITICAL:
        return f"Something went wrong inside Quipu ({type(error).__name__}). The log is off, so it has no details."
    log.handle(logging.makeLogRecord(failure))
    return f"Something went wrong inside Quipu ({type(error).__name__}). The details are in {log.path}."


class _LogFile(logging.Handler):
    """Opens the file for each line, so that several processes can share it and any of them can turn it over."""

    def __init__(self, path: Path, level: int | str, *, with_words: bool) -> None:
        super().__init__(level)
        self.setFormatter(_JsonLines(with_words=with_words))
        self.path = path

    def emit(self, record: logging.LogRecord) -> None:
        # A full disk is no reason to fail a turn that has committed.
        with suppress(OSError, Unavailable):
            with private_file(self.path).open("a", encoding="utf-8") as file:
                file.write(self.format(record) + "\n")
                full = file.tell() > _MAX_FILE_BYTES
            if full:
                self.path.replace(self.path.with_suffix(".log.1"))


class _JsonLines(logging.Formatter):
    def __init__(self, *, with_words: bool) -> None:
        super().__init__()
        self._with_words = with_words

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": _scrubbed(self._message(record)),
        }
        for name, value in vars(record).items():
            if name in _STANDARD_FIELDS or name in line:
                continue
            if _is_figure(value):
                line[name] = value
            elif self._with_words or name in _WORDLESS_FIELDS:
                line[name] = _scrubbed(str(value))
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = _scrubbed(repr(error)) if self._with_words else type(error).__name__
            frames = traceback.extract_tb(error.__traceback__)[-12:]
            line["trace"] = [f"{Path(frame.filename).name}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(line)

    def _message(self, record: logging.LogRecord) -> str:
        if not self._with_words and record.name.partition(".")[0] not in _OWN_PACKAGES:
            return f"{record.module}:{record.lineno}"  # A library may have put anything in its template.
        if record.args and (self._with_words or all(map(_is_figure, record.args))):
            with suppress(TypeError, ValueError):
                return record.getMessage()
        return str(record.msg)


def _is_figure(value: object) -> bool:
    if isinstance(value, dict):
        return all(map(_is_figure, value.values()))
    return value is None or isinstance(value, int | float)


def _scrubbed(text: str) -> str:
    return _SECRETS.sub("***", text)[:_MAX_TEXT_CHARS]
