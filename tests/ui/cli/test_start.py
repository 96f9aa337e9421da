"""What keeps a read-only command quick. tests/bench/start.py times it."""

import json
import subprocess
import sys
from importlib import import_module
from pkgutil import iter_modules

from typer.main import get_group

import ui.cli
from tests.support.read_only import OF_MEMORY_TOO, OF_THE_LEDGER, furnish

RUN_EACH = """
import json, sys
from ui.cli import cli
loaded = {}
for line in sys.argv[1:]:
    before = set(sys.modules)
    cli(line.split(), standalone_mode=False)
    loaded[line] = [*sys.modules.keys() - before]
print("", json.dumps(loaded), sep="\\n")
"""
NEVER = {"numpy", "onnxruntime", "tokenizers", "psycopg", "textual", "jinja2", "boto3", "rapidfuzz", "babel"}
NEVER |= {"asyncio", "pydantic_settings", "assistant.conversation.commit", "assistant.memory.recall"}
NEVER |= {"assistant.language.understanding"}
NOT_FOR_THE_LEDGER = NEVER | {"assistant.language.resolve", "assistant.memory.semantic", "assistant.inbox"}


def loaded_by(lines):
    """What each command adds to the modules of one process."""
    ran = subprocess.run([sys.executable, "-c", RUN_EACH, *lines], capture_output=True, text=True, check=True)
    return {line: set(modules) for line, modules in json.loads(ran.stdout.splitlines()[-1]).items()}


def test_no_read_only_command_loads_a_turn_a_model_or_a_heavy_library(settings):
    entry = furnish(settings.home)
    loaded = loaded_by(OF_THE_LEDGER + [line.replace("ID", entry) for line in OF_MEMORY_TOO])
    heavy = {line: loaded[line] & (NOT_FOR_THE_LEDGER if line in OF_THE_LEDGER else NEVER) for line in loaded}
    assert {line: modules for line, modules in heavy.items() if modules} == {}
    assert {"apsw", "ui.cli.reports"} <= loaded["balances"]
    assert "assistant.memory.semantic" not in loaded["people"] | loaded["bills"] | loaded["inbox --json"]
    assert "ui.cli.memory" not in loaded["balances"]


def test_every_command_of_every_module_is_offered():
    modules = [import_module(f"ui.cli.{each.name}") for each in iter_modules(ui.cli.__path__)]
    defined = [name for module in modules if hasattr(module, "app") for name in get_group(module.app).commands]
    assert sorted(defined) == sorted(get_group(ui.cli.cli).commands)


def test_importing_the_resolver_does_not_read_the_dictionary():
    program = """
import assistant.language.understanding
from assistant.english.lexicon import _dictionary
print(_dictionary.cache_info().misses)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "0"
