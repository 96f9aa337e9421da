import json
import os
import re
import subprocess
import sys

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from assistant.errors import QuipuError
from tests.support.command_line import QUIPU, only_error, quipu_json, quipu_process
from ui.cli import cli


@pytest.fixture
def run(embedder, monkeypatch):
    """In this process, with the model already loaded."""
    monkeypatch.setattr("assistant.conversation.assistant.choose_embedder", lambda _: embedder)

    def command(line, *more):
        return CliRunner().invoke(cli, [*line.split(), *more], catch_exceptions=False).stdout

    return command


def test_chat_serves_every_line_whatever_came_before():
    lines = [
        b'\xef\xbb\xbf{"text": "I paid 60 for dinner with Sam and Priya", "at": "2026-03-18T12:00:00Z", "key": "a"}',
        b"",
        b"x" * 1_000_000,
        b"[" * 60_000,
        b'{"text": 5}',
        b'{"text": "hi", "at": "teatime"}',
        b'{"text": "hi", "at": "0001-01-01T00:00:00Z"}',
        b'{"text": "hi", "user": ""}',
        b'{"audio": "no such file.wav"}',
        b'{"text": "I paid 999999999999999 for a boat"}',
        b"I paid for parking with Sam \xff",
        b"18",
        b'{"text": "I lent Sam 5", "user": "lena"}',
    ]
    done = subprocess.run([QUIPU, "chat", "--json"], input=b"\n".join(lines), capture_output=True)
    turns = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr) == (0, b"")
    assert [turn["status"] for turn in turns] == ["done", *["declined"] * 9, "asked", "done", "done"]
    assert turns[0]["entries"][0]["shares"] == {"me": "20.00", "Sam": "20.00", "Priya": "20.00"}
    assert all(turn.keys() >= {"heard", "reply", "entries", "recalled", "balances", "timings_ms"} for turn in turns)
    assert turns[2]["balances"] == turns[0]["balances"]
    assert turns[-2]["balances"] == {"USD": {"me": "49.00", "Sam": "-29.00", "Priya": "-20.00"}}
    assert turns[-1]["balances"] == {"USD": {"me": "5.00", "Sam": "-5.00"}}


def test_ten_processes_settle_up_and_one_payment_is_posted(quipu, engine):
    quipu.turn("I paid 60 for dinner with Sam")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    racers = [subprocess.Popen([QUIPU, "chat", "--json"], **pipes) for _ in range(10)]
    # They all warm up first, so that the settlements really do meet.
    for words in ("hello", "settle up with Sam"):
        for racer in racers:
            racer.stdin.write(f"{words}\n")
        turns = [json.loads(racer.stdout.readline()) for racer in racers]
    for racer in racers:
        racer.communicate()
    assert [(entry["kind"], entry["amount"]) for turn in turns for entry in turn["entries"]] == [("payment", "30.00")]
    assert {turn["status"] for turn in turns} == {"done"}
    assert quipu_json("balances") == {}


def test_a_question_carries_over_to_the_next_call(run):
    assert json.loads(run("say --json", "Sam paid 40 for groceries"))["status"] == "asked"
    assert "$20.00" in run("say", "Sam and me")
    assert "sound" in run("check")


@pytest.mark.parametrize(
    ("arguments", "environment", "says"),
    [
        (["say", " "], {}, "no words"),
        (["say"], {}, "--audio"),
        (["sing"], {}, "--help"),
        (["balances"], {"QUIPU_HOME": f"{os.devnull}/quipu"}, "QUIPU_HOME"),
        (["balances"], {"QUIPU_CURRENCY": "doubloons"}, "currency"),
    ],
)
def test_bad_input_gets_one_line(arguments, environment, says):
    assert says in only_error(quipu_process(*arguments, env=os.environ | environment))


def test_the_ledger_can_be_kept_without_a_sentence(run):
    run("groups start Lisbon Sam Priya")
    dinner = json.loads(run("add dinner 100 --share me=60% --share Sam=40% --tip 10% --group Lisbon --json"))[
        "entries"
    ][0]
    assert dinner["shares"] == {"me": "66.00", "Sam": "44.00"}
    edited = json.loads(run(f"edit {dinner['id'][:8]} --amount 220 --json"))["entries"][1]
    run(f"refund {edited['id'][:8]} 20")
    run("add taxi 30 --paid-by Priya --with Priya --date 2026-01-05")
    run("pay Sam me 30")
    assert json.loads(run("balances --json")) == {"USD": {"me": "35.00", "Priya": "15.00", "Sam": "-50.00"}}
    assert run("plan").startswith("Sam pays you $35.00. Sam pays Priya $15.00. This differs from the debts")
    *lines, total = run("statement Sam").splitlines()
    assert total.split() == ["Sam", "owes", "you", "$50.00"] and all(line[:4].isdigit() for line in lines)
    assert json.loads(run("spending --by group --json"))[0] == {
        "group": "Lisbon",
        "currency": "USD",
        "share": "120.00",
        "paid": "200.00",
    }
    assert [entry["description"] for entry in json.loads(run("entries --to 2026-01-31 --json"))] == ["taxi"]
    run("people rename Sam Samuel")
    assert "Samuel paid you $50.00" in run("settle Sam")
    assert "Removed" in run("undo")


def test_a_repeat_needs_yes(run):
    run("add tea 4 --with Sam")
    assert run("add tea 4 --with Sam").rstrip().endswith("?")
    assert json.loads(run("add tea 4 --with Sam --yes --json"))["balances"]["USD"]["Sam"] == "-4.00"


def test_moves_and_changes_to_bills_by_command(run):
    run("people move-in Ida Kit --date 2020-01-01")
    run("bills add rent 900 --share me=300 --share Ida=400 --share Kit=200 --first 2999-01-01 --payments 3")
    assert "Final statement for Kit" in run("people move-in Lu --replacing Kit --date 2020-02-11")
    assert "10 for Kit" in run("add gas 87 --by-days 2020-02-01..2020-02-29")
    assert "$200.00 for Lu" in run("bills")
    assert "next due February 1" in run("bills skip rent")
    assert "From March 1, 2999: paid by Ida" in run("bills change rent --paid-by Ida --from 2999-02-15")
    assert "Lu paid you $19.00" in run("bills paid gas Lu")
    assert "Lu has paid" in run("bills unpaid gas")


def test_recurring_bills_by_command(run):
    assert "posted 3 times" in run("bills add rent 900 --with Sam --first 2020-01-31 --until 2020-04-01")
    run("bills add internet 60 --first 2999-01-01")
    assert "Internet, $60.00 every month" in run("bills")
    run("bills stop internet")
    assert run("bills") == "There are no recurring bills.\n"


@pytest.mark.parametrize(
    "line",
    [
        "add tea 1,5",
        "add tea 4 --currency tea",
        "undo zz",
        "groups join Nowhere Sam",
        "add x 4 --group Nowhere",
        "add x 4 --date 9999-12-31",
    ],
)
def test_bad_options_are_named(run, line):
    with pytest.raises(QuipuError, match=r"1,5|tea|zz|Nowhere|2999"):
        run(line)


def test_a_typed_turn_loads_no_screen_speech_or_cloud_library():
    script = "import sys, ui.cli; ui.cli.cli(['say', 'I paid 6 for tea'], standalone_mode=False); print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )
    assert "apsw" in loaded
    assert not loaded & {
        "textual",
        "sounddevice",
        "ctranslate2",
        "piper",
        "vosk",
        "av",
        "boto3",
        "openai",
        "psycopg",
        "mcp",
    }


def test_help_lists_every_command_with_a_whole_sentence(run):
    def commands(group, line):
        for name, command in getattr(group, "commands", {}).items():
            yield line, name
            yield from commands(command, f"{line} {name}")

    found = list(commands(get_command(cli), ""))
    helps = {line: run(line, "--help") for line in dict(found)}
    assert [(line, name) for line, name in found if not re.search(rf"(?m)^  {name} +\S.*\w\.$", helps[line])] == []


def test_tab_completes_people_and_groups_and_never_prints_an_error(run, monkeypatch):
    def offered(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" ")), "_QUIPU_COMPLETE": "complete_bash"}
        return CliRunner().invoke(cli, prog_name="quipu", env=words, catch_exceptions=False).output.split()

    run("groups start Lisbon Sam Priya")
    assert offered("quipu settle S") == ["Sam"]
    assert offered("quipu add tea 4 --with P") == ["Priya"]
    assert offered("quipu balances --group L") == offered("quipu groups close L") == ["Lisbon"]
    monkeypatch.setenv("QUIPU_CURRENCY", "doubloons")
    assert offered("quipu settle S") == []


def test_an_empty_listing_says_so(run):
    assert (run("entries"), run("spending")) == ("No entry matches.\n", "No spending matches.\n")
