"""Small helpers for the questions and read-backs that the parser words itself."""

from collections.abc import Iterable

from assistant.commands.money import ME


def you(person: str) -> str:
    return "you" if person == ME else person


def listing(items: Iterable[str], last: str = "and") -> str:
    *others, final = [*items] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final
