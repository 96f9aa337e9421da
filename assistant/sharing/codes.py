"""Secrets that are shown once, and kept only as digests."""

import hashlib


def digest(secret: str) -> str:
    """They are random and long, so a plain hash is as hard to reverse as a slow one."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
