"""Removing somebody whom no entry names."""

from assistant.errors import BadInput
from assistant.ledger.people import Roster
from assistant.store.change import Change, View
from assistant.store.database import placeholders

# These go with the person, or only record that they were there.
_NO_TIES = {"people", "person_names", "heard_people", "group_members", "events"}


def remove_person(change: Change, name: str) -> None:
    roster, tx, owners = Roster(change), change.tx, change.speaker.owners
    ids = roster.all_ids(name)
    if not roster.is_private(name) and _is_tied(change, ids):
        raise BadInput(f"{roster.public_name(name)} is in an entry or in the household, so cannot be removed.")
    theirs = f"owner IN (?, ?) AND person_id IN ({placeholders(ids)})"
    tx.run(
        f"UPDATE group_members SET succeeds = NULL WHERE owner IN (?, ?) AND succeeds IN ({placeholders(ids)})",
        *owners,
        *ids,
    )
    for table in ("group_members", "person_names", "heard_people"):
        tx.run(f"DELETE FROM {table} WHERE {theirs}", *owners, *ids)
    tx.run(f"DELETE FROM people WHERE owner IN (?, ?) AND id IN ({placeholders(ids)})", *owners, *ids)
    change.log(change.speaker.id if roster.is_private(name) else change.speaker.ledger, "person.removed", ids[0])


def _is_tied(view: View, ids: list[str]) -> bool:
    """Goes by the schema, so that no table is left pointing at nobody."""
    return any(
        view.tx.row(
            f"SELECT 1 FROM {table.name} WHERE owner IN (?, ?) AND {column} IN ({placeholders(ids)}) LIMIT 1",
            *view.speaker.owners,
            *ids,
        )
        for table in list(view.tx.schema())
        if "owner" in table.types and table.name not in _NO_TIES
        for column, kind in table.types.items()
        if kind.lower() == "uuid" and column != "owner"
    )
