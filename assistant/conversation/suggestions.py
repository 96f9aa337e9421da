"""What waits in the inbox, and what is suggested for it. `reviewing` decides it."""

from assistant.conversation.household import household_context
from assistant.inbox.rows import select_rows
from assistant.inbox.suggesting import Suggestion, suggest
from assistant.store.change import View


def review(view: View, limit: int | None = None) -> list[Suggestion]:
    """The waiting rows, oldest first."""
    rows = select_rows(view, limit=limit)
    return suggest(view, rows, household_context(view)) if rows else []
