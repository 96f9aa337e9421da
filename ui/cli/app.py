"""The commands that open the terminal app."""

from __future__ import annotations

from typing import TYPE_CHECKING

import typer

from ui.app import running

if TYPE_CHECKING:
    from assistant.conversation.assistant import Assistant

app = typer.Typer()


@app.command()
def demo() -> None:
    """Open a sample household, in a scratch database."""
    from pathlib import Path
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="quipu-demo-", ignore_cleanup_errors=True) as scratch:

        def open_sample() -> Assistant:
            from ui.app.demo import open_demo

            return open_demo(Path(scratch))

        running.run_app(
            open_sample, greeting="This is a sample household. Try anything: it is thrown away when you quit."
        )
