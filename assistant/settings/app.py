"""How the terminal app looks, and its keys."""

from pydantic import BaseModel


class AppSettings(BaseModel):
    pass
