"""Runs `quipu` as a user does: a new process each time."""

import json
import subprocess
import sys
from pathlib import Path

QUIPU = str(Path(sys.executable).with_name("quipu"))


def quipu_process(*arguments, program=QUIPU, **options):
    return subprocess.run([program, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)


def quipu_json(*arguments, **options):
    done = quipu_process(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def only_error(done):
    """The one line that a failed command leaves."""
    assert done.returncode != 0
    assert done.stdout == ""
    [line] = done.stderr.splitlines()
    return line
