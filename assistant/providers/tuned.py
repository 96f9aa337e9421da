"""A model that this project trained: its publisher's base model, plus the difference in `assets/models/`."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assistant import downloads
from assistant.paths import model_cache

GRAPH, DIFFERENCE, JOINED = "graph.onnx", "difference.safetensors", "weights"
_ALIGNMENT = 65536  # So that every system can map each weight from the file.


def padded(size: int) -> int:
    return -(-size // _ALIGNMENT) * _ALIGNMENT


def joined(trained: Path) -> Path:
    """Where the whole model is kept. The name changes with what was trained."""
    digest = hashlib.sha256((trained / DIFFERENCE).read_bytes()).hexdigest()
    return model_cache() / f"{trained.name}-{digest[:16]}"


def join(trained: Path, base: Path, folder: Path) -> None:
    """Write the whole model, a weight at a time, so that it is never all in memory."""
    with downloads.building(folder) as draft:
        draft.mkdir()
        (draft / GRAPH).write_bytes((trained / GRAPH).read_bytes())
        with (draft / JOINED).open("wb") as file:
            for _, weight in weights(trained, base):
                file.write(weight.astype("<f4", copy=False).data)
                file.write(bytes(padded(weight.nbytes) - weight.nbytes))
            file.flush()
            os.fsync(file.fileno())


def open_session(folder: Path, threads: int = 1, *, mapped: bool = False) -> Any:
    try:
        return session_of(folder / GRAPH, threads, mapped=mapped)
    except Exception as error:  # It raises plain exceptions.
        raise downloads.discard(folder, type(error).__name__) from error


def session_of(graph: Path, threads: int = 1, *, mapped: bool = False) -> Any:
    """`mapped` leaves the weights in their file: it runs a fifth slower, but opens at once and holds no memory."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    options.enable_cpu_mem_arena = False  # It would keep the longest text's memory for good.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.disable_prepacking", str(int(mapped)))
    return onnxruntime.InferenceSession(str(graph), options, ["CPUExecutionProvider"])


def weights(trained: Path, base: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Each is the base's, or one stored whole, or the base's plus a change of four bits a value."""
    from safetensors import safe_open

    with safe_open(trained / DIFFERENCE, "numpy") as ours, safe_open(base, "numpy") as theirs:
        stored = set(ours.keys())
        for name in ours.metadata()["weights"].split():
            weight = (ours if name in stored else theirs).get_tensor(name)
            if f"{name}:levels" in stored:
                packed = ours.get_tensor(f"{name}:levels")
                levels = np.stack([packed >> 4, packed & 15], axis=-1).reshape(weight.shape)
                weight = weight + (levels.astype(np.float32) - 7.5) * ours.get_tensor(f"{name}:step")
            yield name, weight
