"""Reading the fields of JSON that anyone may have written."""

import json
import re
from decimal import Decimal, InvalidOperation
from typing import Any

from assistant.errors import BadInput
from assistant.exchange.cells import checked_amount, quoted
from assistant.text import one_line

_START = re.compile(r"\s*(?:```\w*\s*)?(?=\{\s*[\"}]|\[\s*[{\]])")


def json_in(text: str) -> Any:
    """None if the text is not meant as JSON. Every number is a Decimal."""
    start = _START.match(text)
    if not start:
        return None
    try:
        body = " " * start.end() + text[start.end() :].rstrip().removesuffix("```")
        return json.loads(body, parse_float=Decimal, parse_int=Decimal, parse_constant=Decimal, strict=False)
    except json.JSONDecodeError as error:
        raise BadInput(f"Line {error.lineno}: the JSON is damaged or cut short ({error.msg.lower()}).") from None
    except (RecursionError, InvalidOperation):
        raise BadInput("Its JSON is not an export that Quipu knows.") from None


def text_of(record: object, key: str, *, needed: bool = True) -> str:
    value = record.get(key) if isinstance(record, dict) else None
    text = str(value).strip() if isinstance(value, str | Decimal) else ""
    if needed and not one_line(text):
        raise BadInput(f"Its {key} is missing.")
    return text


def number_of(record: object, key: str) -> Decimal:
    text = text_of(record, key)
    try:
        return checked_amount(Decimal(text))
    except InvalidOperation:
        raise BadInput(f"Its {key}, {quoted(text)}, is not a number.") from None


def list_of(record: object, key: str) -> list[Any]:
    value = record.get(key) if isinstance(record, dict) else None
    if not isinstance(value, list):
        raise BadInput(f"Its list of {key} is missing.")
    return value
