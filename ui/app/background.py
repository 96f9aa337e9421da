"""Slow work, kept off the thread that draws."""

import asyncio
import functools
import logging
import threading
import time
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, Concatenate, ParamSpec, TypeVar

from textual.app import App
from textual.dom import DOMNode

from assistant.errors import QuipuError

T = TypeVar("T")
P = ParamSpec("P")
Node = TypeVar("Node", bound=DOMNode)

_THREAD_NAME = "quipu-app"
_log = logging.getLogger(__name__)


async def in_thread(work: Callable[[], T]) -> T:
    """Textual's own threads are joined on exit, so quitting would wait for a download. These are not."""
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, name=_THREAD_NAME, daemon=True).start()
    return await asyncio.wrap_future(future)


def wait_for_threads(seconds: float) -> bool:
    """Whether they all ended in time."""
    deadline = time.monotonic() + seconds
    threads = [thread for thread in threading.enumerate() if thread.name == _THREAD_NAME]
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))
    return not any(thread.is_alive() for thread in threads)


def explained(error: Exception) -> str:
    """One line for the screen. A bug is logged, and the app goes on, since a transaction that fails writes nothing."""
    if isinstance(error, QuipuError):
        return str(error)
    _log.error("a task in the app failed", exc_info=error)
    return "That failed because of a fault in Quipu. The details are in the log, which `quipu paths` locates."


@contextmanager
def reporting(app: App[Any]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if app.is_running:  # Otherwise it only found the screen already taken down.
            app.notify(explained(error), severity="error")


def task(
    *, latest_only: bool = False
) -> Callable[[Callable[Concatenate[Node, P], Coroutine[Any, Any, None]]], Callable[Concatenate[Node, P], None]]:
    """Calling the method starts it as a worker, and a failure is shown. `latest_only` drops a run still going."""

    def decorate(
        method: Callable[Concatenate[Node, P], Coroutine[Any, Any, None]],
    ) -> Callable[Concatenate[Node, P], None]:
        @functools.wraps(method)
        def start(node: Node, /, *args: P.args, **kwargs: P.kwargs) -> None:
            async def run() -> None:
                with reporting(node.app):
                    await method(node, *args, **kwargs)

            node.run_worker(run, group=method.__name__, exclusive=latest_only)  # type: ignore[arg-type]

        return start

    return decorate
