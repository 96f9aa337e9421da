"""The server engine: PostgreSQL with pgvector, through psycopg, at SERIALIZABLE."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import lru_cache
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.types.string import TextLoader

from assistant.errors import BadInput
from assistant.store.database import Connection, Database, Engine, Row, stamp

_RETRY_CODES = {"40001", "40P01", "40003"}
_MIGRATION_LOCK = 0x71756970  # "quip"
_RECONNECT_S = 10


class _MomentLoader(Loader):
    def load(self, data: Buffer) -> str:
        return stamp(datetime.fromisoformat(bytes(data).decode()))


class _NumberLoader(Loader):
    """SUM of integers is NUMERIC here, and an integer in SQLite."""

    def load(self, data: Buffer) -> int | float:
        text = bytes(data)
        return int(text) if text.lstrip(b"-").isdigit() else float(text)


@lru_cache(maxsize=1024)
def _translated(sql: str) -> bytes:
    return sql.replace("%", "%%").replace("?", "%s").encode()


class PostgresConnection(Connection):
    engine: Engine = "postgres"

    def __init__(self, options: dict[str, Any]) -> None:
        self._raw = psycopg.connect(autocommit=True, client_encoding="utf8", **options)
        for name in ("uuid", "date"):
            self._raw.adapters.register_loader(name, TextLoader)
        self._raw.adapters.register_loader("timestamptz", _MomentLoader)
        self._raw.adapters.register_loader("numeric", _NumberLoader)
        self.script("SET TIME ZONE 'UTC'; SET DateStyle = 'ISO'")

    def rows(self, sql: str, *values: object) -> list[Row]:
        return self._raw.execute(_translated(sql), values).fetchall()

    def run(self, sql: str, *values: object) -> int:
        return self._raw.execute(_translated(sql), values).rowcount

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._raw.cursor().executemany(_translated(sql), rows)

    def script(self, sql: str) -> None:
        self._raw.execute(sql.encode(), prepare=False)

    def begin(self, *, writing: bool) -> None:
        self.script(f"BEGIN ISOLATION LEVEL {'SERIALIZABLE' if writing else 'REPEATABLE READ READ ONLY'}")

    def abandon(self) -> None:
        with suppress(psycopg.Error):
            if self._raw.info.transaction_status != TransactionStatus.IDLE:
                self.script("ROLLBACK")

    def close(self) -> None:
        self._raw.close()

    @property
    def broken(self) -> bool:
        return self._raw.info.transaction_status != TransactionStatus.IDLE

    def is_own(self, error: Exception) -> bool:
        return isinstance(error, psycopg.Error)


class PostgresDatabase(Database):
    engine: Engine = "postgres"

    def __init__(self, url: str) -> None:
        super().__init__()
        try:
            self._options: dict[str, Any] = {"connect_timeout": 5, **conninfo_to_dict(url)}
        except psycopg.Error:
            # The driver's message quotes the URL, password and all.
            raise BadInput("The database URL should look like postgresql://user@host/database.") from None
        self._reached = False

    def has_table(self, tx: Connection, name: str) -> bool:
        found = "SELECT 1 FROM information_schema.tables WHERE table_schema = current_schema() AND table_name = ?"
        return bool(tx.row(found, name))

    @contextmanager
    def migrating(self) -> Iterator[None]:
        with self.connection() as holder:
            holder.rows("SELECT pg_advisory_lock(?)", _MIGRATION_LOCK)
            try:
                yield
            finally:
                holder.close()

    def _connect(self) -> Connection:
        connection = PostgresConnection(self._options)
        self._reached = True
        return connection

    def _worth_retrying(self, error: Exception, waited_s: float) -> bool:
        if not isinstance(error, psycopg.Error):
            return False
        if error.sqlstate in _RETRY_CODES:
            return True
        return isinstance(error, psycopg.OperationalError) and self._reached and waited_s < _RECONNECT_S

    def _explain(self, error: Exception) -> str | None:
        if isinstance(
            error, psycopg.OperationalError | psycopg.NotSupportedError | psycopg.errors.InsufficientPrivilege
        ):
            return f"Memory is unavailable: {' '.join(str(error).partition(chr(10))[0].split())}"
        return None
