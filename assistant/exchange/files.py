"""Reading a file of any encoding, and writing one whole or not at all."""

import locale
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from assistant.errors import BadInput
from assistant.settings import Settings

MAX_FILE_BYTES = 64 * 2**20
STDIN = Path("/dev/stdin")  # Understood on Windows too.

_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or an archive. Save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Save the sheet as CSV",
    b"%PDF": "a PDF. Export from the app as CSV or JSON",
    b"!Type:": "a QIF file. Download the statement as OFX or CSV",
    b"\x1f\x8b": "compressed. Unpack it, or if it is a backup use `quipu restore`",
    b"SQLite format": "a database, not an export",
}
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = ("cp1251", "cp1252", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5", "mac_roman")
# A few accented names cannot tell these from cp1252, so one is a candidate only where it is the computer's own.
_OTHER_LATIN = {"cp1250", "cp1254", "cp1257"}


def read_bytes(path: Path) -> bytes:
    too_large = BadInput(f"It is past the limit of {MAX_FILE_BYTES // 2**20} MB. Import it in parts.")
    try:
        if path != STDIN and path.stat().st_size > MAX_FILE_BYTES:
            raise too_large
        with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)  # A pipe has no size to ask for.
    except OSError as error:
        raise BadInput(f"{error.strerror}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise too_large
    return content


def decoded(content: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and its encoding if that had to be guessed."""
    from chardet import detect

    for start, what in _NOT_TEXT.items():
        if content.startswith(start):
            raise BadInput(f"It is {what}.")
    candidates = [*_UNICODE, *_CODE_PAGES, *(_OTHER_LATIN & {locale.getencoding()})]
    chosen = encoding or detect(content, include_encodings=candidates, max_bytes=MAX_FILE_BYTES)["encoding"]
    if not chosen:
        raise BadInput("It is not text in an encoding that Quipu can tell. Save it as UTF-8, or give --encoding.")
    try:
        return content.decode(chosen).lstrip("\ufeff"), None if encoding or chosen.lower() in _UNICODE else chosen
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise BadInput(f"Line {line} is not {chosen} text. Save it as UTF-8, or give --encoding.") from None
    except (LookupError, ValueError):
        raise BadInput(f"{chosen!r} is not an encoding such as utf-8 or cp1252.") from None


@contextmanager
def replacing(path: Path, settings: Settings) -> Iterator[BinaryIO]:
    """`path` changes only once all of it is on the disk."""
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as device:
                yield device
            return
        target = path.resolve()
        database = settings.database_file.resolve()
        if str(target) in (str(settings.config_file.resolve()), str(database), f"{database}-wal", f"{database}-shm"):
            raise BadInput(f"{path} is one of Quipu's own files. Choose another name.")
        handle, draft = tempfile.mkstemp(dir=target.parent, prefix=".quipu-", suffix=".part")
        try:
            with _unwinding_if_terminated(), os.fdopen(handle, "wb") as file:
                yield file
                file.flush()
                os.fsync(handle)
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def _unwinding_if_terminated() -> Iterator[None]:
    """Left to itself, SIGTERM ends the process without running any `finally`."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
