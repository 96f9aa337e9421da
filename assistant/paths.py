"""Where Quipu's files are."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from assistant.errors import Unavailable

CONFIG_FILE = "config.toml"
LOG_FILE = "quipu.log"

_PACKAGE = Path(__file__).parent


def bundled(*parts: str) -> Path:
    """A path under `sql/` or `assets/`, which are inside the package in a wheel and beside it in a checkout."""
    root = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent
    return root.joinpath(*parts)


def default_home() -> Path:
    chosen = os.environ.get("QUIPU_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("quipu", appauthor=False)


def model_cache() -> Path:
    """For models that Quipu converts or unpacks. Hub downloads stay in the hub client's own cache."""
    return user_cache_path("quipu", appauthor=False) / "models"


def private_file(path: Path) -> Path:
    """Create `path` and its folder if need be, readable by their owner alone."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Closing any handle on a database drops the process's locks on it, so an existing file is left unopened.
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise Unavailable(
            f"Cannot write to {path.parent}: {error.strerror}. Set QUIPU_HOME to another folder."
        ) from error
    return path
