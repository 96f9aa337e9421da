"""The typed commands as a model's tools: a schema made from each, and the way back from arguments to a command.

Nova and small local models stumble on `anyOf`, `$ref` and null types, so the schemas have none. A choice between
records becomes one object with a `kind`.
"""

import json
import re
import tomllib
from dataclasses import MISSING, Field, fields, is_dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, cast, get_args, get_origin

from assistant.commands import Command
from assistant.commands.bills import PostBills, ReviewBills
from assistant.commands.dialogue import Ask, Cancel, Confirm, Decide, Decline, Say
from assistant.commands.household import RestoreBills
from assistant.commands.memory import Remember
from assistant.commands.reports import Export, WriteUp
from assistant.commands.rules import Rule
from assistant.errors import BadInput
from assistant.limits import MAX_LINE_BYTES, MAX_TURN_CHARS
from assistant.money import currency_code
from assistant.paths import bundled
from assistant.providers.chat import Tool, ToolCall
from assistant.text import listed, one_line

MODEL_QUESTION = "model"  # The kind of a question that a model asked, or that was asked because of what it did.

# Only the user's own words say yes, approve an agent or send the ledger somewhere. A plain reply needs no tool.
_NOT_OFFERED = (Confirm, Cancel, Decide, Export, WriteUp, PostBills, ReviewBills, RestoreBills, Say, Decline)
_NOT_THE_MODELS = {
    "shaped_by",
    "state",
    "explicit",
    "shared",
    "published",
    "follows",
    "breaks",
    "changes",
    "inverse",
    "merchant",
}
_MAX_LIST = 100
_NUMBER = re.compile(r"-?\d{1,15}(\.\d{1,20})?")
_JSON_TYPES: dict[object, str] = {bool: "boolean", int: "integer", Decimal: "number", Fraction: "number"}


@cache
def tools() -> tuple[Tool, ...]:
    told = _wording()["tools"]
    return tuple(
        Tool(name, told.get(name) or one_line(record.__doc__ or name), _object(record))
        for name, record in _commands().items()
    )


def command_from(call: ToolCall, words: str) -> Command:
    """Raises BadInput, worded for the model. An unknown argument is refused: dropping it could change the entry."""
    if call.name not in _commands():
        raise BadInput("There is no such tool.")
    given = {} if call.arguments in (None, "") else call.arguments
    return cast(Command, _record(_commands()[call.name], given, call.name, words))


@cache
def _wording() -> dict[str, dict[str, str]]:
    return tomllib.loads(bundled("assets", "prompts", "tools.toml").read_text(encoding="utf-8"))


@cache
def _commands() -> dict[str, Any]:
    return {_name(record): record for record in get_args(Command) if record not in _NOT_OFFERED}


def _name(record: Any) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", record.__name__).lower()


def _kind(record: Any) -> str:
    return getattr(record, "kind", None) or _name(record)


def _filled_in(record: Any, words: str) -> dict[str, object]:
    by_record: dict[object, dict[str, object]] = {
        Rule: {"words": words},
        Ask: {"kind": MODEL_QUESTION},
        Remember: {"explicit": True},
    }
    return by_record.get(record, {})


def _open_fields(record: Any) -> dict[str, Field[Any]]:
    closed = _NOT_THE_MODELS | set(_filled_in(record, ""))
    return {field.name: field for field in fields(record) if field.name not in closed}


def _choices(hint: Any) -> list[Any]:
    several = get_origin(hint) in (Union, UnionType)
    return [choice for choice in get_args(hint) if choice is not NoneType] if several else [hint]


def _object(record: Any) -> dict[str, Any]:
    hints, properties = _wording()["fields"], {}
    for name, field in _open_fields(record).items():
        hint = hints.get(f"{_name(record)}.{name}") or hints.get(name)
        properties[name] = _schema(field.type) | ({"description": hint} if hint else {})
    required = [name for name, field in _open_fields(record).items() if field.default is MISSING]
    return {"type": "object", "properties": properties, "required": required}


def _schema(hint: Any) -> dict[str, Any]:
    hint, *others = choices = _choices(hint)
    if others:
        merged = {name: part for choice in reversed(choices) for name, part in _object(choice)["properties"].items()}
        kind = {"type": "string", "enum": [_kind(choice) for choice in choices]}
        return {"type": "object", "properties": merged | {"kind": kind}, "required": ["kind"]}
    if is_dataclass(hint):
        return _object(hint)
    if get_origin(hint) is tuple:
        return {"type": "array", "items": _schema(get_args(hint)[0])}
    if get_origin(hint) is Literal:
        return {"type": "string", "enum": list(get_args(hint))}
    return {"type": _JSON_TYPES.get(hint, "string")}


def _record(record: Any, given: object, place: str, words: str) -> object:
    known, told = _open_fields(record), _arguments(given, place)
    if not told.keys() <= known.keys():
        raise BadInput(f"{place} takes only {listed(known) or 'an empty object'}.")
    if missing := [name for name, field in known.items() if field.default is MISSING and name not in told]:
        raise BadInput(f"{place} needs {listed(missing)}.")
    values = {name: _value(known[name].type, value, name, words) for name, value in told.items()}
    return record(**values, **_filled_in(record, words))


def _arguments(given: object, place: str) -> dict[str, Any]:
    """Models fill in what they have nothing to say about with null or an empty string."""
    given = _unquoted(given)
    if not isinstance(given, dict):
        raise BadInput(f"{place} must be a JSON object.")
    return {name: value for name, value in given.items() if value is not None and str(value).strip()}


def _unquoted(given: object) -> object:
    """Small models often send a nested list or object as a string of JSON."""
    if isinstance(given, str) and given.lstrip().startswith(("{", "[")):
        try:
            return json.loads(given, parse_float=Decimal) if len(given) <= MAX_LINE_BYTES else None
        except (ValueError, RecursionError, ArithmeticError):
            return None
    return given


def _value(hint: Any, given: object, place: str, words: str) -> object:
    hint, *others = choices = _choices(hint)
    if others:
        told, kinds = _arguments(given, place), {_kind(choice): choice for choice in choices}
        if (kind := str(told.pop("kind", None))) not in kinds:
            raise BadInput(f"{place} needs a kind: {listed(kinds, 'or')}.")
        return _record(kinds[kind], told, place, words)
    if is_dataclass(hint):
        bare_name = isinstance(given, str) and fields(hint)[0].name == "person" and _unquoted(given) == given
        return _record(hint, {"person": given} if bare_name else given, place, words)
    if get_origin(hint) is tuple:
        parts = given if isinstance(given := _unquoted(given), list) else [given]
        if len(parts) > _MAX_LIST:
            raise BadInput(f"{place} is too long.")
        return tuple(_value(get_args(hint)[0], part, place, words) for part in parts)
    try:
        return _scalar(hint, given, place)
    except (ValueError, ArithmeticError):
        wanted = listed(get_args(hint), "or") or ("a date, YYYY-MM-DD" if hint is date else _schema(hint)["type"])
        raise BadInput(f"{place} must be: {wanted}.") from None


def _scalar(hint: Any, given: object, place: str) -> object:
    text = one_line(str(given))
    if hint is bool and text.lower() in ("true", "false"):
        return text.lower() == "true"
    if hint is int:
        return int(text)
    if hint is Decimal and _NUMBER.fullmatch(text):
        return Decimal(text)
    if hint is Fraction and (_NUMBER.fullmatch(text) or re.fullmatch(r"\d{1,6}/\d{1,6}", text)):
        # JSON has no thirds, so they arrive as 0.3333.
        exact, simple = Fraction(text), Fraction(text).limit_denominator(12)
        return simple if place != "rate" and abs(exact - simple) < Fraction(1, 2000) else exact
    if hint is date:
        return date.fromisoformat(text)
    if hint is str and isinstance(given, str) and 0 < len(text) <= MAX_TURN_CHARS:
        return currency_code(text) if place == "currency" else text
    if text in get_args(hint):
        return text
    raise ValueError(place)
