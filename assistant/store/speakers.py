"""Users, and the ledger that each is using."""

from dataclasses import dataclass

from assistant.commands.money import ME
from assistant.errors import BadInput
from assistant.limits import MAX_KEY_CHARS
from assistant.store.database import Connection, Database, new_id
from assistant.text import printable


@dataclass(frozen=True)
class Speaker:
    """`id` owns their private rows and `ledger` the shared ones, in which they are the person `person_id`."""

    id: str
    name: str
    ledger: str
    person_id: str

    @property
    def owners(self) -> tuple[str, str]:
        return self.id, self.ledger


def find_speaker(tx: Connection, name: str) -> Speaker | None:
    row = tx.row(
        """SELECT u.id, u.name, u.ledger_id, m.person_id FROM users u
           JOIN members m ON m.owner = u.ledger_id AND m.user_id = u.id WHERE u.name = ?""",
        name,
    )
    return Speaker(*row) if row else None


def speaker_named(database: Database, name: str) -> Speaker:
    """Created on first use, with a ledger of their own."""
    if not name.strip() or len(name) > MAX_KEY_CHARS or printable(name) != name:
        raise BadInput(f"A user's name is 1 to {MAX_KEY_CHARS} printable characters.")
    with database.read() as tx:
        found = find_speaker(tx, name)
    return found or database.write(lambda tx: find_speaker(tx, name) or _create(tx, name))


def _create(tx: Connection, name: str) -> Speaker:
    speaker = Speaker(new_id(), name, new_id(), new_id())
    tx.many("INSERT INTO owners (id) VALUES (?)", [(owner,) for owner in speaker.owners])
    tx.run("INSERT INTO ledgers (id, name) VALUES (?, ?)", speaker.ledger, name)
    tx.run("INSERT INTO users (id, name, ledger_id) VALUES (?, ?, ?)", speaker.id, name, speaker.ledger)
    tx.run("INSERT INTO people (owner, id, name) VALUES (?, ?, ?)", speaker.ledger, speaker.person_id, ME)
    tx.run(
        "INSERT INTO members (owner, user_id, person_id) VALUES (?, ?, ?)",
        speaker.ledger,
        speaker.id,
        speaker.person_id,
    )
    return speaker
