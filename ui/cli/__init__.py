"""The command line. Its modules import what a command needs inside that command, which keeps `--help` quick."""

import os
import sys
from typing import Annotated

import typer

from assistant.errors import QuipuError
from assistant.text import one_line
from ui.cli import agents, exchange, household, ledger, memory, reports, servers, setup, talk, voice
from ui.cli import app as terminal_app

cli = typer.Typer(
    rich_markup_mode=None, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)
for module in (talk, ledger, reports, household, exchange, memory, terminal_app, voice, servers, agents, setup):
    cli.add_typer(module.app)


@cli.callback(invoke_without_command=True)
def quipu(
    context: typer.Context,
    engine: Annotated[str | None, typer.Option(help="How to listen: whisper, vosk or realtime.")] = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Keeps your shared expenses and remembers what you tell it. With no command, opens the app."""
    context.obj = engine
    if version:
        from importlib.metadata import version as installed

        print(f"quipu {installed('quipu')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        terminal_app.launch(engine)


def main() -> None:
    """Whatever goes wrong, the user gets one line on standard error."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        status = cli(prog_name="quipu", standalone_mode=False)
        sys.stdout.flush()
    except QuipuError as error:
        status = _fail(str(error))
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would otherwise complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    except Exception as error:
        status = _fail(_usage_fault(error), 2) if hasattr(error, "format_message") else _fail(_crash(error))
    sys.exit(status if isinstance(status, int) else 0)


def _fail(message: str, status: int = 1) -> int:
    print(f"quipu: {one_line(message)}", file=sys.stderr)
    return status


def _usage_fault(error: Exception) -> str:
    command = getattr(getattr(error, "ctx", None), "command_path", "quipu")
    return f"{getattr(error, 'format_message', str)()} See `{command} --help`."


def _crash(error: Exception) -> str:
    from assistant.logs import log_crash

    return log_crash(error)
