"""Where exports go."""

from pydantic import BaseModel, Field


class ExchangeSettings(BaseModel):
    s3_bucket: str | None = Field(None, description="Where a spoken export goes: a bucket, or bucket/folder.")
    s3_endpoint: str | None = Field(None, description="The URL of an S3-compatible store. Unset, AWS's own settings.")
