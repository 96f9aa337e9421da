"""The `QUIPU_*` variables. pydantic-settings takes 60 ms to load and run, so it reads only what is not plain text."""

import os
from typing import Any, cast, get_origin

from pydantic import BaseModel

PREFIX = "QUIPU_"


def beneath(chosen: dict[str, Any], model: type[BaseModel]) -> dict[str, Any]:
    """`chosen`, and the variables for the fields that it leaves out. Raises ValueError for a table that is not JSON."""
    fields = model.model_fields
    variables = {name.upper(): text for name, text in os.environ.items() if text}
    found = {name: text for name in fields if (text := variables.get(PREFIX + name.upper()))}
    if chosen.keys() <= fields.keys() and all(get_origin(fields[name].annotation) is not dict for name in found):
        return found | chosen
    return through_pydantic_settings(chosen, model)


def through_pydantic_settings(chosen: dict[str, Any], model: type[BaseModel]) -> dict[str, Any]:
    """What `model` would be given if it were a `BaseSettings`.

    That covers a table such as `QUIPU_KEYS`, options such as `_env_file`, and a subclass's own fields and sources.
    """
    from pydantic_settings import BaseSettings, SettingsConfigDict

    gathered: dict[str, Any] = {}

    class Unchecked(BaseModel, defer_build=True):
        def __init__(self, /, **values: Any) -> None:
            gathered.update(values)

    class Sources(model, BaseSettings, Unchecked, defer_build=True):  # type: ignore[misc, valid-type]
        """It reads its sources, and hands their values on to `Unchecked`."""

        model_config = cast(SettingsConfigDict, model.model_config)
        __init__ = BaseSettings.__init__

    Sources(**chosen)
    return gathered
