"""Commands for people and groups."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ui.cli import completion, forms
from ui.cli.common import open_assistant, parse_day
from ui.cli.forms import Currency, Day, Person, run

if TYPE_CHECKING:
    from assistant.commands import Command
    from assistant.store.change import View

app = typer.Typer()
people, groups = typer.Typer(), typer.Typer()
app.add_typer(people, name="people", invoke_without_command=True)
app.add_typer(groups, name="groups", invoke_without_command=True)

Members = Annotated[
    list[str], typer.Argument(metavar="PERSON", help="Any number of names.", default_factory=list, show_default=False)
]
GroupName = Annotated[str, typer.Argument(metavar="GROUP", autocompletion=completion.groups)]
Replacing = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Take over this person's part, as they go.", autocompletion=completion.people),
]


def _leaver(name: str | None) -> tuple[str, ...]:
    return (name,) if name else ()


def _list(context: typer.Context, of: Literal["people", "groups"]) -> None:
    from assistant.commands.reports import ShowList
    from assistant.conversation.handlers.lists import list_groups, list_people

    if context.invoked_subcommand is None:
        forms.ask(lambda _: ShowList(of), list_people if of == "people" else list_groups)


def _on_group(name: str, command: Command) -> None:
    def build(view: View) -> Command:
        forms.check_group(view, name)
        return command

    run(build, as_json=False)


@people.callback()
def list_people(context: typer.Context) -> None:
    """List, rename, merge or remove people, or record their moves."""
    _list(context, "people")


@people.command()
def nickname(person: Person, name: str) -> None:
    """Give someone another name."""
    from assistant.commands.household import Nickname

    run(lambda _: Nickname(person, name), as_json=False)


@people.command()
def rename(person: Person, name: str) -> None:
    """Change someone's name. The old one stays as a nickname."""
    from assistant.commands.household import Rename

    run(lambda _: Rename(person, name), as_json=False)


@people.command()
def merge(person: Person, into: Person) -> None:
    """Make two names one person."""
    from assistant.commands.household import Merge

    run(lambda _: Merge(person, into), as_json=False)


@people.command()
def remove(person: Person) -> None:
    """Remove someone who is in no entry."""
    from assistant.ledger.removing import remove_person

    with open_assistant() as assistant:
        assistant.change(lambda change: remove_person(change, person))
    print("Removed.")


@people.command("move-in")
def move_in(members: Members, day: Day = None, replacing: Replacing = None) -> None:
    """Add people to the household from a date, past or future."""
    from assistant.commands.household import Move

    run(lambda _: Move(tuple(members), _leaver(replacing), parse_day(day), takes_over=bool(replacing)), as_json=False)


@people.command("move-out")
def move_out(members: Members, day: Day = None) -> None:
    """Move people out from a date, with their final statements."""
    from assistant.commands.household import Move

    run(lambda _: Move(leaving=tuple(members), day=parse_day(day)), as_json=False)


@groups.callback()
def list_groups(context: typer.Context) -> None:
    """List, start, change or close groups and trips."""
    _list(context, "groups")


@groups.command()
def start(name: str, members: Members, currency: Currency = None) -> None:
    """Start a group or trip with you and these people."""
    from assistant.commands.household import SetGroup

    run(lambda _: SetGroup(name, tuple(members), currency=currency), as_json=False)


@groups.command()
def join(name: GroupName, members: Members, day: Day = None, replacing: Replacing = None) -> None:
    """Add people from a date."""
    from assistant.commands.household import Move

    _on_group(name, Move(tuple(members), _leaver(replacing), parse_day(day), name, takes_over=bool(replacing)))


@groups.command()
def leave(name: GroupName, members: Members, day: Day = None) -> None:
    """Take people out from a date. Their earlier bills stay."""
    from assistant.commands.household import Move

    _on_group(name, Move(leaving=tuple(members), day=parse_day(day), circle=name))


@groups.command()
def use(
    name: Annotated[str | None, typer.Argument(metavar="GROUP", autocompletion=completion.groups)] = None,
    currency: Currency = None,
) -> None:
    """Switch to a group, so that "we" means its members. With no name, switch away."""
    from assistant.commands.household import LeaveGroup, SetGroup

    if name:
        _on_group(name, SetGroup(name, currency=currency, switch=True))
    else:
        run(lambda _: LeaveGroup(), as_json=False)


@groups.command()
def close(name: GroupName) -> None:
    """End a group, and show its total and how to settle it."""
    from assistant.commands.household import LeaveGroup

    run(lambda _: LeaveGroup(name, close=True), as_json=False)
