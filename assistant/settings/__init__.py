"""Settings, from arguments, then `QUIPU_*` variables, then `config.toml` in Quipu's folder."""

import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from pydantic import ConfigDict, ValidationError

from assistant.errors import BadInput, Unavailable
from assistant.paths import CONFIG_FILE, default_home, private_file
from assistant.settings import environment
from assistant.settings.app import AppSettings
from assistant.settings.cloud import CloudSettings
from assistant.settings.exchange import ExchangeSettings
from assistant.settings.general import GeneralSettings
from assistant.settings.memory import MemorySettings
from assistant.settings.servers import ServerSettings
from assistant.settings.voice import VoiceSettings


class Settings(
    AppSettings, ServerSettings, CloudSettings, ExchangeSettings, VoiceSettings, MemorySettings, GeneralSettings
):
    """What the arguments leave out is taken from the `QUIPU_*` variables."""

    model_config = ConfigDict(
        extra="forbid", validate_default=True, arbitrary_types_allowed=True, hide_input_in_errors=True
    ) | cast(ConfigDict, {"env_prefix": environment.PREFIX, "env_ignore_empty": True})

    def __init__(self, /, **chosen: Any) -> None:
        gather = environment.beneath if type(self) is Settings else environment.through_pydantic_settings
        super().__init__(**gather(chosen, type(self)))

    def __init_subclass__(cls, **options: Any) -> None:
        """Takes options such as `env_prefix`, which pydantic knows only once pydantic-settings is loaded."""
        super().__init_subclass__()
        cls.model_config |= cast(ConfigDict, options)


def load_settings(**chosen: Any) -> Settings:
    """Arguments that are None are left to the other sources."""
    chosen = {name: value for name, value in chosen.items() if value is not None}
    home = Path(chosen.get("home") or default_home())
    # A setting from a later version, or a slip of the pen, should not lock the user out of `quipu config`.
    saved = {name: value for name, value in read_config(home).items() if name in Settings.model_fields}
    return _validated({**saved, **environment_settings(), **chosen, "home": home})


def environment_settings() -> dict[str, Any]:
    try:
        return environment.beneath({}, Settings)
    except ValueError as error:
        raise BadInput(f"A QUIPU_ variable cannot be read: {error}.") from error


def read_config(home: Path) -> dict[str, Any]:
    path = home / CONFIG_FILE
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot read {path}: {error}.") from error


def save_setting(home: Path, name: str, value: object) -> None:
    """Write one setting to `config.toml`, or with None remove it. The file's comments are kept."""
    import tomlkit

    if name not in Settings.model_fields or name == "home":
        raise BadInput(f"There is no setting called {name!r} to save. `quipu config` lists them.")
    read_config(home)  # Refuses a damaged file, rather than writing over it.
    path = private_file(home / CONFIG_FILE)
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    if value is None:
        document.pop(name, None)
    else:
        checked = getattr(_validated({name: value}), name)
        document[name] = checked if isinstance(checked, bool | int | float | dict | list) else str(checked)
    draft = private_file(path.with_suffix(".new"))
    try:
        draft.write_text(tomlkit.dumps(document), encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise Unavailable(f"Cannot write {path}: {error.strerror}. The setting was not saved.") from error


def _validated(values: dict[str, Any]) -> Settings:
    try:
        return Settings(**values)
    except ValidationError as error:
        fault = error.errors()[0]
        reason = fault["msg"].removeprefix("Value error, ")
        raise BadInput(f"The setting {'.'.join(map(str, fault['loc']))} is not valid: {reason}.") from None
