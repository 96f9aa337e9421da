"""Where exports go."""

from pydantic import BaseModel


class ExchangeSettings(BaseModel):
    pass
