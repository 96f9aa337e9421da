"""Reading a file of any encoding, and writing one whole or not at all."""

import codecs
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from assistant.errors import BadInput
from assistant.settings import Settings

MAX_FILE_BYTES = 64 * 2**20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or an archive. Save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Save the sheet as CSV",
    b"%PDF": "a PDF. Export from the app as CSV or JSON",
    b"\x1f\x8b": "compressed. Unpack it, or if it is a backup use `quipu restore`",
    b"SQLite format": "a database, not an export",
}
_CODE_PAGES = [
    "cp1250",
    "cp1251",
    "cp1252",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1256",
    "cp932",
    "cp949",
    "gb18030",
    "big5",
]
# What Western text read as Windows-1252 never has: rare signs, a sign inside a word, or a word made of accents.
_NOT_WESTERN = re.compile("[\ufffdƒ†‡ˆ‰˜¤¦¨¬¯¶¸]|[a-z][ŽŠŸ‚„‹›³¹¾¥£¿][a-z]|[a-z][ŽŠ]|[À-ÿ]{4}")


def read_bytes(path: Path) -> bytes:
    too_large = BadInput(f"It is past the limit of {MAX_FILE_BYTES // 2**20} MB. Import it in parts.")
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise too_large
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)  # A pipe has no size to ask for.
    except OSError as error:
        raise BadInput(f"{error.strerror}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise too_large
    return content


def decoded(content: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and its encoding if that had to be guessed."""
    for start, what in _NOT_TEXT.items():
        if content.startswith(start):
            raise BadInput(f"It is {what}.")
    known = encoding or _unicode_form(content)
    chosen = known or _code_page(content)
    try:
        return content.decode(chosen).lstrip("\ufeff"), None if known else chosen
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise BadInput(f"Line {line} is not {chosen} text. Save it as UTF-8, or give --encoding.") from None
    except (LookupError, ValueError):
        raise BadInput(f"{chosen!r} is not an encoding such as utf-8 or cp1252.") from None


def _unicode_form(content: bytes) -> str | None:
    for mark, name in _MARKS:
        if content.startswith(mark):
            return name
    start = content[:400]
    if start.count(0) > len(start) / 4:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    if content.isascii():
        return "utf-8"
    # Mostly UTF-8 is damaged UTF-8: reading it in a code page would garble every accent.
    text = content.decode(errors="replace")
    damaged = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
    return "utf-8" if sound >= damaged else None


def _code_page(content: bytes) -> str:
    # A detector has too little to go on in a few accented names, so the commonest code page is tried first.
    if not _NOT_WESTERN.search(content.decode("cp1252", "replace")):
        return "cp1252"
    from charset_normalizer import from_bytes

    sample = b"\n".join([line for line in content.splitlines() if not line.isascii()][:500])
    best = from_bytes(sample, cp_isolation=[*_CODE_PAGES, "mac_roman"]).best()
    if not best:
        raise BadInput("It is not text in an encoding that Quipu can tell. Save it as UTF-8, or give --encoding.")
    return best.encoding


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
            with os.fdopen(handle, "wb") as file:
                yield file
                file.flush()
                os.fsync(handle)
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None
