"""Outside programs that some tests need."""

import os
import shutil
import socket
from pathlib import Path

import pytest

# Where .ci/run puts conda-forge's programs. It is outside the home folder because PostgreSQL will not run as root.
TOOLS = Path(os.environ.get("QUIPU_TEST_TOOLS", "/var/tmp/quipu-tools")) / "bin"


def missing(reason):
    """A user's run goes on without it. CI must have everything."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def need(name):
    """The program's path."""
    found = shutil.which(name, path=f"{TOOLS}{os.pathsep}{os.environ.get('PATH', '')}")
    return found or missing(f"{name} is not installed; .ci/run shows how to get it")


def smart_turn():
    """The file that Quipu downloads, as its makers ship it in their package."""
    found = next(TOOLS.with_name("pipecat").rglob("smart-turn-v3.2-cpu.onnx"), None)
    return found or missing("Smart Turn is not installed; .ci/run shows how to get it")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
