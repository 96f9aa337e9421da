import pytest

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
