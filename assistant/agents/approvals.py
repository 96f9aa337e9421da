"""Requests from agents, which wait for the user to approve, edit or deny them."""

from assistant.store.change import View


def waiting_count(view: View) -> int:
    waiting = "SELECT COUNT(*) FROM approvals WHERE owner = ? AND status = 'pending' AND expires_at > ?"
    return int(view.tx.value(waiting, view.speaker.id, view.now))
