"""The `QUIPU_*` variables. pydantic-settings takes 60 ms to load and run, so it reads only what is not plain text."""

import os
from typing import Any, get_origin

from pydantic import BaseModel

_PREFIX = "QUIPU_"


def beneath(chosen: dict[str, Any], model: type[BaseModel]) -> dict[str, Any]:
    """`chosen`, and the variables for the fields that it leaves out. Raises ValueError for a table that is not JSON."""
    fields = model.model_fields
    variables = {name.upper(): text for name, text in os.environ.items() if text}
    found = {name: text for name in fields if (text := variables.get(_PREFIX + name.upper()))}
    if chosen.keys() <= fields.keys() and all(get_origin(fields[name].annotation) is not dict for name in found):
        return found | chosen
    return _through_pydantic_settings(chosen, model)


def _through_pydantic_settings(chosen: dict[str, Any], model: type[BaseModel]) -> dict[str, Any]:
    """It parses and merges a table such as `QUIPU_KEYS`, and takes options of its own such as `_env_file`."""
    from pydantic_settings import BaseSettings

    gathered: dict[str, Any] = {}

    class Unchecked(model):  # type: ignore[misc, valid-type]
        def __init__(self, /, **values: Any) -> None:
            gathered.update(values)

    class Sources(BaseSettings, Unchecked, env_prefix=_PREFIX, env_ignore_empty=True):
        """It reads its sources, and hands their values on to `Unchecked`."""

    Sources(**chosen)
    return gathered
