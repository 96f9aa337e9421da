"""Lives the story from a built wheel and from a git URL, each in a new environment outside the checkout.

python -m tests.bench.installs [PYTHON]. It needs uv, and downloads every dependency.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.story import SENTENCES, live_the_story

ROOT = Path(__file__).parents[2]


def uv(*arguments):
    subprocess.run(["uv", "-q", *map(str, arguments)], check=True)


def install_and_live(source, python):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        uv("venv", "--python", python, folder / "env")
        uv("pip", "install", "--python", folder / "env", "--compile-bytecode", source)
        env = os.environ | {"QUIPU_HOME": str(folder / "home")}
        live_the_story([[sentence] for sentence in SENTENCES], folder, program=folder / "env/bin/quipu", env=env)
    print(f"The story passes from {source}")


if __name__ == "__main__":
    python = sys.argv[1] if len(sys.argv) > 1 else sys.executable
    with tempfile.TemporaryDirectory() as built:
        uv("build", "--out-dir", built, ROOT)
        install_and_live(next(Path(built).glob("*.whl")), python)
    install_and_live(f"git+{ROOT.as_uri()}", python)
