"""Kills a primary under several writing clients, promotes its standby, and counts what survived."""

import itertools
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from decimal import Decimal

from assistant.commands.money import ME, Expense, Share
from assistant.conversation.assistant import Assistant
from assistant.settings import load_settings
from assistant.sharing.invitations import invite, join
from tests.support.postgres import primary_and_standby


@dataclass
class Outcome:
    acknowledged: int
    lost: int
    doubled: int
    pause_s: float  # From the kill to the first write after it.
    balanced: bool


def fail_over(embedder, *, clients, turns_each_side):
    """The clients are in households of two. None uses a key or catches an error: Quipu must carry them across."""
    with primary_and_standby() as (primary, standby, url), ThreadPoolExecutor(clients) as pool:
        settings, stop = load_settings(database_url=url, reconnect_seconds=60), threading.Event()
        users = [f"user{number}" for number in range(clients)]
        _pair_up(settings, embedder, users)
        acknowledged = {user: [] for user in users}
        running = [pool.submit(_write, settings, embedder, user, acknowledged[user], stop) for user in users]
        try:
            _wait_for_more(acknowledged, turns_each_side, running)
            primary.kill()
            killed = time.monotonic()
            standby.promote()
            promoted = time.monotonic()
            _wait_for_more(acknowledged, turns_each_side, running)
        finally:
            stop.set()
        for client in running:
            client.result()
        told = [turn for turns in acknowledged.values() for turn in turns]
        entries = Counter(text for (text,) in standby.ask("SELECT description FROM entry_words"))
        episodes = Counter(str(key) for (key,) in standby.ask("SELECT entry_id FROM memories"))
        found = [count for label, entry_id, _ in told for count in (entries[label], episodes[entry_id])]
        owed = standby.ask("SELECT SUM(amount_minor) FROM debts")[0][0]
        return Outcome(
            acknowledged=len(told),
            lost=found.count(0),
            doubled=sum(count > 1 for count in found),
            pause_s=min(at for _, _, at in told if at > promoted) - killed,
            balanced=owed == 500 * len(told),
        )


def _pair_up(settings, embedder, users):
    with Assistant(settings, embedder=embedder) as quipu:
        for host, guest in zip(users[::2], users[1::2], strict=True):
            code = quipu.change(lambda change: invite(change, "Guest"), user=host).code
            quipu.change(lambda change, code=code: join(change, code), user=guest)


def _write(settings, embedder, user, acknowledged, stop):
    with Assistant(settings, embedder=embedder) as quipu:
        for number in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
            label = f"bill {user}x{number}"
            result = quipu.run(Expense(label, Decimal(10), shares=(Share(ME), Share("Lena"))), words=label, user=user)
            acknowledged.append((label, result.entries[0].id, time.monotonic()))


def _wait_for_more(acknowledged, turns, running):
    wanted = {user: len(done) + turns for user, done in acknowledged.items()}
    while any(len(acknowledged[user]) < count for user, count in wanted.items()):
        for client in running:
            if client.done():
                client.result()
        time.sleep(0.01)
