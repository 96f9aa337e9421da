"""Listening and speaking on the device."""

from pydantic import BaseModel


class VoiceSettings(BaseModel):
    pass
