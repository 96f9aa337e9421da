import gc
import json

import pytest
from typer.testing import CliRunner

from assistant.errors import BadInput
from tests.assistant.exchange.books import HEADER, record
from ui.cli import cli


def quipu_says(*words):
    return CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False)


def test_a_history_comes_in_goes_out_and_is_restored_elsewhere(saved, tmp_path, monkeypatch):
    file = saved(HEADER + "2026-01-05,Dinner,Dining out,90.00,USD,60.00,-30.00,-30.00\n")
    imported = quipu_says("import", file, "--me", "Ada")
    assert imported.stdout.startswith("Imported 1 entry from Splitwise.") and "+$60.00" in imported.stdout
    assert "no total row" in imported.stderr
    quipu_says("export", tmp_path / "out.csv", "--from", "2026-01-01")
    assert (tmp_path / "out.csv").read_bytes() == quipu_says("export", "-").stdout_bytes
    assert json.loads(quipu_says("import", tmp_path / "out.csv", "--json").stdout)["already_here"] == 1
    quipu_says("backup", tmp_path / "all")
    with pytest.raises(BadInput, match="already exists"):
        quipu_says("backup", tmp_path / "all")
    monkeypatch.setenv("QUIPU_HOME", str(tmp_path / "new"))
    assert quipu_says("restore", tmp_path / "all").stdout == "Restored 1 entry and 1 memory.\n"
    assert json.loads(quipu_says("balances", "--json").stdout)["USD"]["me"] == "60.00"


def test_a_missing_file_or_folder_is_named(tmp_path):
    for command in ("export", "import", "backup", "restore"):
        with pytest.raises(BadInput, match="No such file"):
            quipu_says(command, tmp_path / "nowhere" / "file")


def test_a_backup_takes_other_users_rows_only_when_told(quipu, tmp_path):
    record(quipu, "tea", {"me": 300}, {"me": 300}, user="other")
    with pytest.raises(BadInput, match="1 other user"):
        quipu_says("backup", tmp_path / "all")
    assert not (tmp_path / "all").exists()
    assert "1 entry" in quipu_says("backup", tmp_path / "all", "--all-users").stdout


def test_a_refused_import_leaves_garbage_collection_on(saved):
    with pytest.raises(BadInput, match="empty"):
        quipu_says("import", saved(" "))
    assert gc.isenabled()


@pytest.mark.parametrize("command", ["import", "backup", "restore"])
def test_only_an_export_reaches_s3(command):
    with pytest.raises(BadInput, match="reaches S3"):
        quipu_says(command, "s3://flat/books")


def test_undoing_a_statement_says_what_went_and_what_stays(saved):
    file = saved("Date,Description,Amount\n2026-03-01,Alpha,-4.00\n2026-03-02,Beta,-9.00\n")
    assert "--group did nothing" in quipu_says("import", file, "--group", "Flat").stderr
    quipu_says("inbox", "mine", json.loads(quipu_says("inbox", "--json").stdout)[0]["id"])
    assert "give them again" in quipu_says("import", file, "--undo", "--currency", "EUR").stdout
    undone = quipu_says("import", file, "--undo").stdout
    assert undone.startswith("Took 1 waiting row out of the inbox. 1 decided row stays")


def test_advice_to_read_a_file_again_starts_with_undoing_it(tmp_path):
    rows = "".join(f"0{day}/02/2026,Café {name},-4.00\n" for day, name in enumerate(["Zoé", "René", "Léa"], 1))
    (file := tmp_path / "card.csv").write_bytes(f"Date,Description,Amount\n{rows}".encode("cp1252"))
    notes = quipu_says("import", file).stderr
    assert "--undo, then --dates" in notes and "--undo, then --encoding" in notes


def test_a_file_named_for_another_format_is_noted(quipu, tmp_path):
    record(quipu, "tea", {"me": 300}, {"Sam": 300})
    assert "It is a .csv file" in quipu_says("export", tmp_path / "out.xlsx").stderr
    assert "It is a .html file" in quipu_says("share", "Sam", "--to", tmp_path / "sam.pdf").stderr
    assert not quipu_says("export", tmp_path / "out.CSV").stderr


def test_a_backup_to_standard_output_is_refused_and_not_saved_under_a_dash(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BadInput, match="standard output"):
        quipu_says("backup", "-")
