"""Every command: the module that has it, and its heading in `quipu --help`."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from typer.core import TyperGroup
from typer.main import get_group

_MODULES = {
    "talk": "say chat",
    "ledger": "add pay settle refund undo edit",
    "currencies": "convert rate",
    "reports": "balances plan statement explain entries spending insights check",
    "summaries": "summary compare average turn",
    "couples": "couple uncouple",
    "reminders": "remind reminders dismiss budget budgets unbudget",
    "household": "people groups",
    "bills": "bills",
    "exchange": "export import backup restore",
    "share": "share payto",
    "inbox": "inbox",
    "receipts": "receipt",
    "memory": "why memory",
    "app": "demo",
    "voice": "devices",
    "servers": "events status race move survive household",
    "agents": "mcp approvals",
    "setup": "config paths doctor",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
_SECTIONS = {
    "Talk": "say chat demo",
    "Record": "add pay settle refund undo edit convert",
    "Look up": "balances plan statement entries spending explain rate why",
    "Report": "summary compare average turn insights",
    "Look after": "people couple uncouple groups bills memory",
    "Be reminded": "remind reminders dismiss budget budgets unbudget",
    "Import and export": "import inbox receipt export backup restore",
    "Share": "share payto household mcp approvals events",
    "Set up": "config doctor devices paths",
    "Database": "status check move race survive",
}


class _Commands(Mapping[str, Any]):
    """A module is imported, and its commands built, only when one of them is asked for."""

    def __getitem__(self, name: str) -> Any:
        return _built(_HOMES[name]).commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_HOMES)

    def __len__(self) -> int:
        return len(_HOMES)


@cache
def _built(module: str) -> TyperGroup:
    app = import_module(f"ui.cli.{module}").app
    app.rich_markup_mode = None
    return get_group(app)


class Overview(TyperGroup):
    def __init__(self, **options: Any) -> None:
        options["commands"] = _Commands()
        super().__init__(**options)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, names in _SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names.split()]
                )
