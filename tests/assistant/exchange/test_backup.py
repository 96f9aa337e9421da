import gzip
import json
import re
from contextlib import ExitStack
from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest

from assistant.commands.context import Hearing
from assistant.commands.couples import Couple
from assistant.commands.currencies import KeepRate, Quote
from assistant.commands.household import Move, NamePeople, Repeat, SetGroup
from assistant.commands.reminders import Budget, Remind
from assistant.conversation.assistant import Assistant
from assistant.errors import BadInput
from assistant.exchange import schema
from assistant.exchange.backup import copy_database, restore_backup, write_backup
from assistant.exchange.importing import import_file
from assistant.inbox.rows import remember_choices
from assistant.ledger.corrections import undo_last
from assistant.memory.check import faults
from assistant.memory.episodes import record_episode
from assistant.sharing.pay_methods import save_pay_method
from assistant.store.migrations import steps
from tests.assistant.exchange.books import fill, nets, record, told
from tests.support.ledger import bill
from tests.support.postgres import scratch_database


@pytest.fixture
def fresh(request, settings, embedder, clock, tmp_path_factory):
    """Opens another, empty, Quipu on the engine named."""
    with ExitStack() as stack:

        def open_on(engine):
            on_server = engine == "postgres"
            url = (
                stack.enter_context(scratch_database(request.getfixturevalue("postgres_server"))) if on_server else None
            )
            elsewhere = settings.model_copy(update={"home": tmp_path_factory.mktemp("home"), "database_url": url})
            return stack.enter_context(Assistant(elsewhere, embedder=embedder, clock=clock))

        yield open_on


@pytest.fixture
def backup(quipu, tmp_path, monkeypatch):
    monkeypatch.setattr(schema, "_PAGE", 3)
    fill(quipu)
    quipu.change(undo_last)
    quipu.turn("Remember that Priya is allergic to peanuts")
    quipu.turn("I paid 60 for dinner with Sam and Priya", key="once")
    quipu.change(lambda change: record_episode(change, "The boiler was serviced.", topic="note"), user="other")
    write_backup(quipu.database, tmp_path / "backup", quipu.settings)
    return tmp_path / "backup"


def contents(quipu, path):
    write_backup(quipu.database, path, quipu.settings)
    pages = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()[1:-1]]
    return sorted(json.dumps([page["table"], row]) for page in pages for row in page["rows"])


def test_every_row_survives_a_trip_through_both_engines(quipu, backup, fresh, tmp_path):
    server, embedded = fresh("postgres"), fresh("sqlite")
    server.speaker()
    assert restore_backup(server.database, backup).users == 2
    copy_database(server.database, embedded.database)
    for copy in (server, embedded):
        assert contents(copy, tmp_path / "copy") == contents(quipu, tmp_path / "original")
        assert (told(copy), nets(copy)) == (told(quipu), nets(quipu))
        with copy.view() as view:
            assert faults(view) == []
        assert "peanuts" in copy.turn("What is Priya allergic to?").reply
        assert copy.turn("anything", key="once").entries
        assert copy.turn("Sam paid me back 5").status == "done"


def test_the_newer_tables_survive_it_too(quipu, fresh, saved, tmp_path):
    quipu.run(
        SetGroup("Oslo", ("Sam", "Lena")),
        Move(("Tom",), ("Lena",), circle="Oslo", takes_over=True),
        KeepRate("Oslo", Quote("NOK", "USD", Fraction(1, 11))),
        Couple(("Sam", "Tom")),
        NamePeople("dentist", ("Zelda",)),
        Repeat(bill("gym", "40", "me", "Sam"), date(2026, 4, 1)),
        Remind("water the fern", date(2026, 4, 1)),
        Budget(Decimal(50), subject="coffee"),
    )
    quipu.turn("I lent Rosa ten dollars.", hearing=Hearing())
    import_file(quipu, saved("Date,Description,Amount\n2026-03-02,CORNER SHOP,-8.50\n"))
    quipu.change(lambda change: (save_pay_method(change, "venmo", "ada-l"), remember_choices(change, "a", {"b": "c"})))
    quipu.change(
        lambda change: change.tx.run("INSERT INTO relay_cursors VALUES (?, ?, 't', 1, 2)", *change.speaker.owners)
    )
    original, server, embedded = contents(quipu, tmp_path / "original"), fresh("postgres"), fresh("sqlite")
    newer = "".join(path.read_text() for step, files in steps("sqlite").items() for path in files if step > 5)
    assert set(re.findall(r"CREATE TABLE IF NOT EXISTS (\w+)", newer)) <= {json.loads(row)[0] for row in original}
    restore_backup(server.database, tmp_path / "original")
    copy_database(server.database, embedded.database)
    assert contents(embedded, tmp_path / "copy") == original


def test_a_table_added_later_comes_along(quipu, fresh, tmp_path):
    server = fresh("postgres")
    for each in (quipu, server):
        each.database.write(lambda tx: tx.script("CREATE TABLE extras (name TEXT, good BOOLEAN)"))
    quipu.database.write(lambda tx: tx.run("INSERT INTO extras VALUES (?, ?)", "100%?", True))
    copy_database(quipu.database, server.database)
    with server.database.read() as tx:
        assert tx.rows("SELECT * FROM extras") == [("100%?", True)]


def test_a_database_in_use_is_never_written_over(backup, fresh):
    used = fresh("sqlite")
    record(used, "tea", {"me": 300}, {"Sam": 300})
    with pytest.raises(BadInput, match="already in use"):
        restore_backup(used.database, backup)
    assert nets(used) == {"USD": {"me": 300, "Sam": -300}}


@pytest.mark.parametrize("target_engine", ["sqlite", "postgres"])
def test_a_damaged_or_newer_backup_changes_nothing(backup, fresh, saved, target_engine):
    target, whole = fresh(target_engine), backup.read_bytes()
    speaker, lines = target.speaker(), gzip.decompress(whole).splitlines(keepends=True)
    for content, message in (
        (whole[:-100], "damaged"),
        (whole[:-8] + bytes(8), "damaged"),
        (gzip.compress(b"".join(lines[:-1])), "damaged"),
        (gzip.compress(b"".join([*lines[:-1], *lines[1:]])), "damaged"),
        (b"Date,Description\n", "not a Quipu backup"),
        (b"", "not a Quipu backup"),
        (gzip.compress(b'{"quipu_backup": 1, "migration": 9999}\n'), "newer Quipu"),
    ):
        with pytest.raises(BadInput, match=message):
            restore_backup(target.database, saved(content))
        assert (target.speaker(), told(target)) == (speaker, [])


def test_quipus_own_database_is_no_place_for_a_backup(quipu):
    with pytest.raises(BadInput, match="own files"):
        write_backup(quipu.database, quipu.settings.database_file, quipu.settings)
