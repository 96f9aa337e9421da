"""Who is speaking, where they are, and where their books are kept."""

import os
import re
import sys
from datetime import UTC, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field, field_validator

from assistant.errors import BadInput
from assistant.money import currency_code
from assistant.paths import CONFIG_FILE, LOG_FILE, default_home


def _system_locale() -> str:
    told = (os.environ.get(name, "") for name in ("LC_ALL", "LC_TIME", "LANG"))
    name = next(filter(None, told), "") or _windows_locale()
    found = re.match(r"([a-z]{2,3})(?:-[A-Z][a-z]{3})?[_-]([A-Z]{2})", name)
    return f"{found[1]}_{found[2]}" if found else "en_US"


def _windows_locale() -> str:
    """The user's regional format, such as en-GB or sr-Latn-RS. Windows sets no variable for it."""
    if sys.platform == "win32":
        import ctypes

        name = ctypes.create_unicode_buffer(85)
        ctypes.windll.kernel32.GetUserDefaultLocaleName(name, len(name))
        return name.value
    return ""


class GeneralSettings(BaseModel, defer_build=True):
    home: Path = Field(default_factory=default_home, description="The folder for data, settings and logs.")
    user: str = Field("default", description="Whose ledger and memory to open. Created on first use.")
    currency: str = Field("USD", description="The home currency, for amounts that name none.")
    time_zone: str | None = Field(None, description="An IANA zone such as Europe/Lisbon. Unset, the system's.")
    locale: str = Field(default_factory=_system_locale, description="Decides whether 3/4 is in March or April.")
    database_url: str | None = Field(None, repr=False, description="A PostgreSQL or CockroachDB URL. Unset, one file.")

    @field_validator("currency")
    @classmethod
    def _known_currency(cls, code: str) -> str:
        try:
            return currency_code(code)
        except BadInput as error:
            raise ValueError(str(error).rstrip(".")) from None

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (KeyError, OSError, ValueError):
            raise ValueError(f"{name!r} is not a time zone such as Europe/Lisbon") from None

    @field_validator("locale")
    @classmethod
    def _known_locale(cls, name: str) -> str:
        found = re.fullmatch(r"([a-z]{2,3})[_-]([A-Za-z]{2})(\..*)?", name)
        if not found:
            raise ValueError(f"{name!r} is not a locale such as en_GB")
        return f"{found[1]}_{found[2].upper()}"

    @property
    def zone(self) -> tzinfo:
        if self.time_zone:
            return ZoneInfo(self.time_zone)
        import tzlocal

        try:
            return tzlocal.get_localzone()
        except (KeyError, ValueError):
            from dateutil import tz  # It also reads a TZ such as EST5EDT,M3.2.0, which names no zone.

            return tz.gettz() or UTC

    @property
    def database_file(self) -> Path:
        return self.home / "quipu.db"

    @property
    def config_file(self) -> Path:
        return self.home / CONFIG_FILE

    @property
    def log_file(self) -> Path:
        return self.home / LOG_FILE
