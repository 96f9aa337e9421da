"""Language models, embedders and Realtime."""

from typing import Literal

from pydantic import BaseModel, Field


class CloudSettings(BaseModel, defer_build=True):
    provider: Literal["local", "openai", "bedrock"] = Field(
        "local", description="The language model for what Quipu does not follow itself: local (none), openai, bedrock."
    )
    openai_model: str = Field("gpt-6-luna", description="The chat model, at OpenAI or wherever OPENAI_BASE_URL points.")
    openai_embedding_model: str = Field("text-embedding-3-small", description="The model for embedder = openai.")
    bedrock_model: str = Field(
        "us.amazon.nova-2-lite-v1:0",
        description="The Bedrock model or inference profile. The default's profile follows the region.",
    )
    bedrock_embedding_model: str = Field(
        "amazon.titan-embed-text-v2:0", description="The model for embedder = bedrock."
    )
    bedrock_region: str | None = Field(None, description="Bedrock's region. Unset, your AWS region, or else us-east-1.")
    cloud_timeout_seconds: float = Field(
        20, gt=0, le=600, description="How long to wait for a cloud service to answer."
    )
    realtime_model: str = Field("gpt-realtime-2.1", description="The model that holds a Realtime call.")
    realtime_transcriber: str = Field("gpt-transcribe", description="The model that writes down your side of a call.")
    realtime_voice: str = Field("marin", description="The voice of a Realtime call.")
    realtime_idle_seconds: float = Field(120, gt=0, le=3600, description="A call hangs up after this long a silence.")
    realtime_daily_minutes: float | None = Field(None, ge=0, description="A cap on a day's Realtime minutes.")
    cloud_daily_tokens: int | None = Field(
        None, ge=0, description="A cap on a day's tokens, over chat and Realtime together."
    )
