import os
from contextlib import closing
from decimal import Decimal

import pytest
from psycopg.errors import SerializationFailure

from assistant.commands.money import ME, Expense, Share
from assistant.conversation.assistant import Assistant
from assistant.errors import Unavailable
from assistant.exchange.backup import write_backup
from assistant.settings import load_settings
from assistant.store.engines.cockroach import open_server
from assistant.store.opening import open_database
from assistant.store.status import read_status
from tests.support.failover import fail_over
from tests.support.ledger import bill
from tests.support.wire import Wire

DINNER = Expense("dinner", Decimal(60), shares=(Share(ME), Share("Sam")))


@pytest.fixture
def wire(postgres_url):
    if os.environ.get("QUIPU_TEST_DATABASE_URL"):
        pytest.skip("the relay reads what it carries, so it needs the tests' own server, without TLS")
    with closing(Wire(postgres_url)) as wire:
        yield wire


@pytest.fixture
def patience():
    """Seconds for reconnecting. Only a test whose server stays down wants them to run out."""
    return 60


@pytest.fixture
def quipu(wire, embedder, patience):
    with Assistant(load_settings(database_url=wire.url, reconnect_seconds=patience), embedder=embedder) as opened:
        opened.speaker()
        yield opened


def entry_ids(quipu):
    with quipu.view() as view:
        return view.tx.column("SELECT id FROM entries")


@pytest.mark.parametrize("faults", [["lost"], ["unanswered"], ["40003"], ["lost", "unanswered", "unanswered"]])
def test_a_turn_whose_commit_is_cut_is_posted_exactly_once(quipu, wire, faults):
    wire.at_commit = list(faults)
    result = quipu.run(DINNER)
    assert wire.at_commit == []
    assert result.status == "done"
    assert entry_ids(quipu) == [result.entries[0].id]


@pytest.mark.parametrize("patience", [1])
def test_a_commit_left_in_doubt_says_so_and_its_key_settles_it(quipu, wire):
    wire.at_commit, wire.stays_down = ["unanswered"], True
    with pytest.raises(Unavailable, match="may have been saved"):
        quipu.run(DINNER, key="dinner-1")
    wire.down = False
    result = quipu.run(DINNER, key="dinner-1")
    assert entry_ids(quipu) == [result.entries[0].id]


def test_a_turn_whose_reading_is_cut_carries_on(quipu, wire):
    wire.at_words = b"FROM debts"
    assert quipu.turn("I paid 60 for dinner with Sam").status == "done"
    assert wire.at_words is None


@pytest.mark.parametrize("patience", [1])
def test_an_unreachable_server_gives_no_stale_answer(quipu, wire):
    quipu.run(DINNER)
    wire.down = True
    with pytest.raises(Unavailable, match="Memory is unavailable"):
        quipu.turn("what does Sam owe me?")


def test_retries_are_counted_in_the_database(quipu, wire, embedder):
    wire.at_commit = ["lost", "lost"]
    quipu.run(DINNER)
    with Assistant(quipu.settings, embedder=embedder) as later, later.view() as view:
        assert read_status(view, later.database).retries == 2


def test_cockroach_is_known_by_what_it_announces(wire):
    wire.announce = {"crdb_version": "CockroachDB CCL v25.2.3 (x86_64-pc-linux-gnu)"}
    with closing(open_server(wire.url, 0)) as database, database.read() as tx:
        assert (database.engine, tx.engine, tx.expires_turns) == ("cockroach", "cockroach", True)


def test_a_server_that_cannot_be_written_to_is_never_read_from(wire):
    with pytest.raises(Unavailable, match="read-only"):
        open_database(load_settings(database_url=f"{wire.url}&options=-c%20default_transaction_read_only%3Don"))


def test_nothing_acknowledged_is_lost_or_doubled_when_the_primary_is_killed(embedder):
    outcome = fail_over(embedder, clients=4, turns_each_side=4)
    assert outcome.acknowledged >= 32
    assert (outcome.lost, outcome.doubled, outcome.balanced) == (0, 0, True)


def test_a_backup_and_a_read_outlast_a_lost_snapshot(quipu, wire, tmp_path):
    quipu.run(bill("tea", "6", "me", "Sam"))
    wire.at_words = b'FROM "postings"'
    assert write_backup(quipu.database, tmp_path / "backup", quipu.settings).entries == 1
    assert wire.at_words is None
    failures = [SerializationFailure()]

    def look(tx):
        if failures:
            raise failures.pop()
        return tx.value("SELECT count(*) FROM entries")

    assert quipu.database.look(look) == 1
