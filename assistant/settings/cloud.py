"""Language models, embedders and Realtime."""

from pydantic import BaseModel


class CloudSettings(BaseModel):
    pass
