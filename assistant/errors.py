"""Failures that a person can do something about. Anything else is a bug."""


class QuipuError(Exception):
    """Its message is one line, fit to show or to say: what failed, and what to try."""


class BadInput(QuipuError):
    """Words, a file or a setting that cannot be used."""


class NotFound(QuipuError):
    """No such person, entry or memory, as far as this user can see."""


class Unavailable(QuipuError):
    """The database, a model, a device or a service cannot be reached."""


class BrokenInvariant(Exception):
    """A bug was about to damage the books, so the write was stopped."""
