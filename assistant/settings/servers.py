"""Server databases, agents and logs."""

from typing import Literal

from pydantic import BaseModel, Field


class ServerSettings(BaseModel, defer_build=True):
    reconnect_seconds: float = Field(
        10, ge=0, le=60, description="How long to keep trying a database server that has stopped answering."
    )
    approval_hours: float = Field(
        24, gt=0, le=24 * 365, description="How long an agent's request waits for you before it expires."
    )
    log_level: Literal["debug", "info", "warning", "error", "off"] = Field(
        "info", description="How much goes into quipu.log."
    )
    log_words: bool = Field(False, description="Whether the log may hold what you said. For chasing a bug.")
