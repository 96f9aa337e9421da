"""Out and in: export, import, backup and restore."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from assistant.errors import BadInput
from assistant.text import one_line
from ui.cli.common import AsJson, note_misnamed, open_assistant, open_session, parse_day, print_json, print_table
from ui.cli.forms import From, To

if TYPE_CHECKING:
    from assistant.exchange.importing import Imported, TakenBack

app = typer.Typer()


@app.command()
def export(
    destination: Annotated[str, typer.Argument(metavar="DEST", help="A file, a folder, - or s3://bucket/key.")],
    start: From = None,
    end: To = None,
    group: Annotated[str | None, typer.Option(metavar="NAME", help="Only this group or trip.")] = None,
    format: Annotated[Literal["csv", "journal"], typer.Option(help="A journal is for hledger.")] = "csv",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an object that is on S3 already.")] = False,
    link: Annotated[bool, typer.Option("--link", help="Print a presigned link to the object on S3.")] = False,
    link_hours: Annotated[int, typer.Option(metavar="N", help="How long the link lasts, up to 168.")] = 24,
) -> None:
    """Write entries as CSV, or as an hledger journal."""
    from assistant.commands.reports import Search
    from assistant.exchange.exporting import deliver, render

    search = Search(start=parse_day(start), end=parse_day(end), group=group)
    with open_session() as session:
        rendered = session.read(lambda view: render(view, search, format))
    if destination == "-" and not link:
        sys.stdout.buffer.write(rendered.content)
        return
    hours = link_hours if link else None
    exported = deliver(rendered, destination, session.settings, overwrite=overwrite, link_hours=hours)
    print(one_line(exported.summary), file=sys.stderr if exported.link else sys.stdout)
    if exported.link:
        print(exported.link)
    note_misnamed(destination, format)


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A bank statement, or an export from Splitwise or another app.")],
    me: Annotated[str | None, typer.Option(metavar="NAME", help="Which person in the file is you.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would happen, and change nothing.")] = False,
    group: Annotated[str | None, typer.Option(metavar="NAME", help="Put the entries in this group or trip.")] = None,
    prune: Annotated[bool, typer.Option("--prune", help="Reverse what only an earlier export had.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Reverse what was imported from this file.")] = False,
    currency: Annotated[str | None, typer.Option(metavar="CODE", help="For a file that names none.")] = None,
    dates: Annotated[Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="How to read 01/02/26.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, typer.Option(help="How to read 1.234.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Such as cp1251, if it is misjudged.")] = None,
    purchases: Annotated[
        Literal["positive", "negative"] | None, typer.Option(help="The sign of money out, in a statement.")
    ] = None,
    ignore_totals: Annotated[bool, typer.Option("--ignore-totals", help="Go on if a total row disagrees.")] = False,
    as_json: AsJson = False,
) -> None:
    """Bring in an export, whole or not at all. What is here already is not added again."""
    from assistant.exchange.files import STDIN
    from assistant.exchange.history import Choices
    from assistant.exchange.importing import import_file, take_back

    _check_local(file)
    path = STDIN if str(file) == "-" else file
    choices = Choices(
        me=me,
        group=group,
        currency=currency,
        dates=dates,
        decimal=decimal,
        encoding=encoding,
        purchases=purchases,
        ignore_totals=ignore_totals,
        prune=prune,
    )
    with open_assistant() as assistant:
        if undo:
            _print_undone(take_back(assistant, path, choices, dry_run=dry_run), dry_run, as_json)
            return
        with _progress_bar("Importing") as progress:
            imported = import_file(assistant, path, choices, dry_run=dry_run, progress=progress)
    _print_imported(imported, as_json)


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="Where to write it.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    all_users: Annotated[bool, typer.Option("--all-users", help="Needed if others use this database.")] = False,
) -> None:
    """Save the whole database in a file. It holds memory too, and restores to any engine."""
    from assistant.exchange.backup import check_alone, write_backup

    _check_local(file)
    if str(file) == "-":
        raise BadInput("A backup is not written to standard output. Name a file.")
    with open_session() as session:
        if not all_users:
            session.read(lambda view: check_alone(view, "A backup"))
        path = file / f"quipu-{session.clock():%Y-%m-%d-%H%M%S}.backup" if file.is_dir() else file
        if path.is_file() and not overwrite:
            raise BadInput(f"{path} already exists. Choose another name, or pass --overwrite.")
        copied = write_backup(session.database, path, session.settings)
    print(one_line(f"Backed up {copied.summary} to {path}."))


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `quipu backup` wrote, or an automatic one.")],
) -> None:
    """Fill an empty or damaged database from a backup."""
    from assistant.exchange import restoring
    from assistant.logs import start_logging
    from assistant.settings import load_settings

    _check_local(file)
    start_logging(settings := load_settings())
    copied, aside = restoring.restore(settings, file)
    print(one_line(f"Restored {copied.summary}." + (f" The damaged file is now {aside}." if aside else "")))


def _check_local(file: Path) -> None:
    if file.parts[:1] == ("s3:",):
        raise BadInput("Only `quipu export` reaches S3. Name a file on this machine.")


def _print_imported(imported: Imported, as_json: bool) -> None:
    from assistant.ledger.debts import balances_json
    from assistant.money import show

    if as_json:
        print_json(vars(imported) | {"changes": balances_json(imported.changes)})
        return
    print(imported.summary + (" Review them with `quipu inbox`." if imported.waiting and not imported.dry_run else ""))
    print_table(
        (
            ("", name, ("+" if net > 0 else "") + show(net, currency))
            for currency, nets in imported.changes.items()
            for name, net in nets.items()
        ),
        right=[2],
    )
    sys.stdout.flush()
    for note in imported.notes:
        print(f"Note: {one_line(note)}", file=sys.stderr)


def _print_undone(taken: TakenBack, dry_run: bool, as_json: bool) -> None:
    if as_json:
        print_json({"reversed": taken.count, "dry_run": dry_run})
    else:
        print(taken.summary(dry_run=dry_run))


@contextmanager
def _progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
