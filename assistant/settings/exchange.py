"""Where exports go, and the automatic backups."""

from pydantic import BaseModel, Field


class ExchangeSettings(BaseModel, defer_build=True):
    backup_days: int = Field(3, ge=0, description="How many days' automatic backups to keep. 0 makes none.")
    s3_bucket: str | None = Field(None, description="Where a spoken export goes: a bucket, or bucket/folder.")
    s3_endpoint: str | None = Field(None, description="The URL of an S3-compatible store. Unset, AWS's own settings.")
