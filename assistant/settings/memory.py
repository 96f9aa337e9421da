"""How long memories last, and how many a turn recalls."""

from pydantic import BaseModel


class MemorySettings(BaseModel):
    pass
