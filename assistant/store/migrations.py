"""Brings a database up to date from the numbered files in `sql/`.

Step N is `N_name.sql`, which every engine runs, then `N_name.<engine>.sql`. Either may be absent.
"""

from pathlib import Path

from assistant.errors import Unavailable
from assistant.paths import bundled
from assistant.store.database import Connection, Database, Engine


def steps(engine: Engine) -> dict[int, list[Path]]:
    found: dict[int, list[Path]] = {}
    for path in sorted(bundled("sql").glob("*.sql"), key=lambda path: (path.name[:4], len(path.suffixes))):
        files = found.setdefault(int(path.name[:4]), [])
        if path.suffixes in ([".sql"], [f".{engine}", ".sql"]):
            files.append(path)
    return found


def migrate(database: Database) -> None:
    known = steps(database.engine)

    def missing(tx: Connection) -> list[int]:
        done = tx.column("SELECT number FROM migrations") if database.has_table(tx, "migrations") else []
        if done and max(done) > max(known):
            raise Unavailable(
                f"This database is from a newer Quipu (format {max(done)}; this one reads up to {max(known)}). "
                "Upgrade Quipu to open it. Nothing was changed."
            )
        return [number for number in known if number not in done]

    def apply(tx: Connection) -> None:
        for number in missing(tx):
            tx.script("CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY)")
            for path in known[number]:
                tx.script(path.read_text(encoding="utf-8"))
            tx.run("INSERT INTO migrations (number) VALUES (?)", number)

    with database.read() as tx:
        behind = missing(tx)
    if behind:
        with database.migrating():
            database.write(apply)
