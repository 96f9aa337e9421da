"""Programs that import a name from where a release had it."""

from importlib import import_module

import pytest

from assistant.moved import MODULES, NAMES


def test_an_old_module_is_the_new_one():
    for old, new in MODULES.items():
        assert import_module(old) is import_module(new)


def test_an_old_name_is_the_new_thing():
    for module, names in NAMES.items():
        for old, new in names.items():
            new_module, _, new_name = new.rpartition(".")
            assert getattr(import_module(module), old) is getattr(import_module(new_module), new_name)


def test_every_form_of_import_works():
    import assistant.ledger.money
    from assistant.language.facts import terms
    from audio.live import DeviceEngine

    from assistant.ledger.entries import Draft, EntryDraft

    assert assistant.ledger.money.show(1250, "USD") == "$12.50"
    assert terms.__name__ == "assistant.memory.facts.terms"
    assert Draft is EntryDraft
    assert DeviceEngine.__module__ == "audio.local.engine"


def test_a_name_that_never_was_is_still_an_error():
    with pytest.raises(ImportError):
        from assistant.ledger.entries import Nothing  # noqa: F401


def test_the_parser_names_the_type_that_it_returns():
    from assistant.commands import Command
    from assistant.language.parser import Commands

    assert Commands == tuple[Command, ...]
