"""How long memories last, and how many a turn recalls."""

from typing import Literal

from pydantic import BaseModel, Field


class MemorySettings(BaseModel, defer_build=True):
    embedder: Literal["local", "openai", "bedrock"] = Field(
        "local", description="What makes the vectors. After changing it, run `quipu memory reindex`."
    )
    large_models: bool = Field(
        True,
        description="Whether to download and use the two large models, 1 GB each: memory's judge, and Whisper small.",
    )
    working_days: int = Field(30, ge=1, le=36_500, description="Days for which the words of a turn are kept.")
    cold_days: int = Field(180, ge=1, le=36_500, description="Days after which a memory never used is archived.")
    recall_limit: int = Field(6, ge=1, le=50, description="The most memories that one turn recalls.")
    recall_chars: int = Field(1_200, ge=100, description="The most characters of memory that one turn recalls.")
    min_confidence: float = Field(0.4, ge=0, le=1, description="A less certain memory is kept, but not recalled.")
