import subprocess
import sys
from threading import Event

import pytest
from pydantic import Field
from pydantic_settings import SettingsConfigDict

from assistant import BadInput, Settings, load_settings


def test_arguments_outrank_variables_in_any_case_and_an_empty_one_is_unset(monkeypatch):
    for name, value in {"quipu_user": "ada", "QUIPU_CURRENCY": "eur", "QUIPU_THEME": ""}.items():
        monkeypatch.setenv(name, value)
    settings = Settings(currency="gbp")
    assert (settings.user, settings.currency, settings.theme) == ("ada", "GBP", "dark")


def test_a_table_in_a_variable_is_json_and_is_merged(monkeypatch):
    monkeypatch.setenv("QUIPU_KEYS", '{"speak": "f12"}')
    assert load_settings(keys={"help": "f2"}).keys == {"speak": "f12", "help": "f2"}
    monkeypatch.setenv("QUIPU_KEYS", "f12")
    with pytest.raises(BadInput, match=r"QUIPU_ variable cannot be read.*keys"):
        load_settings()


def test_the_options_of_pydantic_settings_are_taken(tmp_path):
    (tmp_path / "env").write_text("QUIPU_USER=ada\n", encoding="utf-8")
    assert Settings(_env_file=tmp_path / "env").user == "ada"
    with pytest.raises(BadInput, match="colour is not valid"):
        load_settings(colour="red")


def test_a_subclass_reads_its_own_fields(monkeypatch):
    class Mine(Settings):
        tags: tuple[str, ...] = ()
        token: str = Field("", validation_alias="MY_TOKEN")
        stop: Event | None = None

    for name, value in {"QUIPU_TAGS": '["a"]', "MY_TOKEN": "t", "QUIPU_USER": "ada"}.items():
        monkeypatch.setenv(name, value)
    mine = Mine(currency="eur")
    assert (mine.tags, mine.token, mine.user, mine.currency) == (("a",), "t", "ada", "EUR")


def test_a_subclass_chooses_its_sources(monkeypatch, tmp_path):
    class Prefixed(Settings):
        model_config = SettingsConfigDict(env_prefix="MY_", env_file=tmp_path / "env")

    class Sealed(Settings):
        @classmethod
        def settings_customise_sources(cls, settings_cls, init_settings, **others):
            return (init_settings,)

    (tmp_path / "env").write_text("MY_CURRENCY=gbp\n", encoding="utf-8")
    monkeypatch.setenv("QUIPU_USER", "ada")
    monkeypatch.setenv("MY_USER", "bo")
    assert (Prefixed().user, Prefixed().currency) == ("bo", "GBP")
    assert (Sealed().user, Settings().user) == ("default", "ada")


def test_a_subclass_takes_options_before_pydantic_settings_is_loaded(monkeypatch):
    monkeypatch.setenv("MY_USER", "bo")
    program = "from assistant import Settings\nclass Mine(Settings, env_prefix='MY_'): pass\nprint(Mine().user)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "bo"
