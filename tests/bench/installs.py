"""Speaks the story to a built wheel and to a git URL's install, each outside the checkout and on both engines.

python -m tests.bench.installs [PYTHON]. It needs uv and PostgreSQL, and downloads every dependency.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.postgres import running_server, scratch_database
from tests.support.speech import speech_file
from tests.support.story import SENTENCES, live_the_story

ROOT = Path(__file__).parents[2]


def uv(*arguments):
    subprocess.run(["uv", "-q", *map(str, arguments)], check=True)


def install_and_live(source, python, turns, server):
    # Without PYTHONPATH, which could lead back to the checkout.
    outside = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "QUIPU_"))}
    with tempfile.TemporaryDirectory() as scratch, scratch_database(server) as url:
        venv = Path(scratch, "env")
        uv("venv", "--python", python, venv)
        uv("pip", "install", "--python", venv, source)
        for engine, chosen in {"SQLite": {}, "PostgreSQL": {"QUIPU_DATABASE_URL": url}}.items():
            (folder := Path(scratch, engine)).mkdir()
            env = outside | chosen | {"QUIPU_HOME": str(folder / "home")}
            live_the_story(turns, folder, program=venv / "bin/quipu", env=env)
            print(f"The spoken story passes on {engine} from {source}", flush=True)


if __name__ == "__main__":
    python = sys.argv[1] if len(sys.argv) > 1 else sys.executable
    with tempfile.TemporaryDirectory() as made, running_server() as server:
        turns = [["--audio", speech_file(Path(made, f"{n}.wav"), f"{text}.")] for n, text in enumerate(SENTENCES)]
        uv("build", "--out-dir", made, ROOT)
        for source in (next(Path(made).glob("*.whl")), f"git+{ROOT.as_uri()}"):
            install_and_live(source, python, turns, server)
