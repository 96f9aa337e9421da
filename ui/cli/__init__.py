"""The command line. Its modules import what a command needs inside that command, which keeps `--help` quick."""

from typing import Annotated

import typer

from assistant.errors import BadInput
from assistant.text import sentence
from ui.cli.overview import Overview

cli = typer.Typer(
    cls=Overview,
    invoke_without_command=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@cli.callback()
def quipu(
    context: typer.Context,
    engine: Annotated[
        str | None, typer.Option(metavar="NAME", help="How to listen: whisper, vosk or realtime.")
    ] = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Keeps your shared expenses and remembers what you tell it. With no command, opens the app."""
    context.obj = engine
    if version:
        from importlib.metadata import version as installed

        print(f"quipu {installed('quipu')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from ui.app.running import launch

        launch(engine)


def run_command() -> int:
    """The exit status."""
    try:
        status = cli(prog_name="quipu", standalone_mode=False)
    except typer.Abort:
        raise KeyboardInterrupt from None
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "quipu")
        raise BadInput(f"{sentence(error.format_message())} See `{command} --help`.") from None
    return status if isinstance(status, int) else 0
