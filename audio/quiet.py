"""Keeps what native libraries print (ALSA, ONNX Runtime, Kaldi) off the screen."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_STDERR = 2


@contextmanager
def native_output_to(log: Path | None = None) -> Iterator[None]:
    """Append what C code writes to standard error to `log`, or drop it. Python's own output stays on screen.

    Textual draws to `sys.__stderr__`, so enter this before building the app.
    """
    before = sys.stderr, sys.__stderr__
    # There may be no standard error at all, or an outer block may have moved it already.
    if sys.__stderr__ is None or sys.__stderr__.fileno() != _STDERR:
        yield
        return
    sys.__stderr__.flush()
    with os.fdopen(os.dup(_STDERR), "w", buffering=1, encoding=sys.__stderr__.encoding, errors="replace") as screen:
        sink = _open_sink(log)
        os.dup2(sink, _STDERR)
        os.close(sink)
        if sys.stderr is sys.__stderr__:
            sys.stderr = screen
        sys.__stderr__ = screen  # type: ignore[misc]
        try:
            yield
        finally:
            screen.flush()
            os.dup2(screen.fileno(), _STDERR)
            sys.stderr, sys.__stderr__ = before  # type: ignore[misc]


def _open_sink(log: Path | None) -> int:
    try:
        return os.open(log or os.devnull, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    except OSError:
        return os.open(os.devnull, os.O_WRONLY)
