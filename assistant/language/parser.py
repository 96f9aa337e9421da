"""The released path of the front door to understanding."""

from assistant.language.resolve.scope import Commands
from assistant.language.understanding import complete, understand, unfinished

__all__ = ["Commands", "complete", "understand", "unfinished"]
