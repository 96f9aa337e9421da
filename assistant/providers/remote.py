"""What every call to a cloud service needs: a deadline, one more try, and failures in plain words without keys."""

import logging
import os
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from assistant.errors import Unavailable
from assistant.store.vectors import DIMENSIONS
from assistant.text import one_line
from assistant.threads import in_thread

T = TypeVar("T")

_PAUSE_S = 0.4
_SECRETS = (
    "OPENAI_API_KEY",
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_BEARER_TOKEN_BEDROCK",
)
# AWS answers 403 to these too.
_BAD_KEYS = {
    "UnrecognizedClientException",
    "InvalidSignatureException",
    "IncompleteSignatureException",
    "ExpiredTokenException",
}
_log = logging.getLogger(__name__)


class TransientError(Unavailable):
    """A failure that may be over in a moment."""


def with_deadline(service: str, request: Callable[[], T], seconds: float) -> T:
    """The clients time each read alone, so a server that dribbles could hold a turn for ever. This times the whole."""

    deadline = time.monotonic() + seconds

    def attempt() -> T:
        try:
            try:
                return request()
            except TransientError:
                time.sleep(_PAUSE_S)
                if time.monotonic() > deadline:  # Nobody would read the answer, and it would be paid for.
                    raise
                return request()
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            # Neither client checks the shape of what comes back.
            raise unreadable(service) from None

    try:
        return in_thread(attempt, service).result(seconds)
    except TimeoutError:
        raise too_slow(service) from None


def too_slow(service: str) -> Unavailable:
    return Unavailable(f"{service} did not answer in time.")


def unreadable(service: str) -> Unavailable:
    return Unavailable(f"{service} sent an answer that I could not read.")


def refusal(service: str, status: int, detail: str, credentials: str, code: str = "") -> Unavailable:
    """A server's own words go only to the log: they may quote a key, or hold figures that a reply must not."""
    bad_key = status == 401 or code in _BAD_KEYS
    told = "" if bad_key else without_keys(detail)  # It may quote part of the key, which would not be recognised.
    _log.warning(
        "%s answered %s: %s", service, status, told, extra={"source": service, "cause": without_keys(code)[:60]}
    )
    if bad_key:
        return Unavailable(f"{service} refused the key. Check {credentials}.")
    if status == 403:
        return Unavailable(
            f"{service} denied access. Check {credentials}, its permissions, and your access to the model."
        )
    if status == 429:
        return TransientError(f"{service} is rate-limiting, or the account is out of credit.")
    if status >= 500 or status in (408, 409):
        return TransientError(f"{service} is unavailable, with a server error.")
    return Unavailable(f"{service} refused the request. Check the model's name in `quipu config`; the log has more.")


def without_keys(text: str) -> str:
    for secret in filter(None, (os.environ.get(name, "").strip() for name in _SECRETS)):
        text = text.replace(secret, "[key]")
    return one_line(text)[:300]


def hush(*loggers: str) -> None:
    """At DEBUG the clients log headers and whole requests."""
    for name in loggers:
        logging.getLogger(name).setLevel(logging.WARNING)


def unit_vectors(service: str, rows: Sequence[Sequence[float]], wanted: int) -> NDArray[np.float32]:
    """Servers that ignore `dimensions` send their own size. Padding keeps cosines, and cutting nearly does."""
    sent = np.asarray(rows, dtype=np.float32)
    if sent.ndim != 2 or len(sent) != wanted:
        raise unreadable(service)
    vectors = np.zeros((wanted, DIMENSIONS), dtype=np.float32)
    vectors[:, : sent.shape[1]] = sent[:, :DIMENSIONS]
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    if not (np.isfinite(lengths).all() and lengths.all()):
        raise unreadable(service)
    return np.asarray(vectors / lengths, dtype=np.float32)
