"""Server databases, agents and logs."""

from pydantic import BaseModel


class ServerSettings(BaseModel):
    pass
