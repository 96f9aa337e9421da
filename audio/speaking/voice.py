"""Quipu's speaking voice, from Piper."""

import json
import os
import re
import threading
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from assistant.errors import BadInput, Unavailable
from assistant.providers.large import trim_heap
from audio.downloads import OnProgress, from_hub
from audio.samples import Samples, joined, silence

VOICES_REPO = "rhasspy/piper-voices"
_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>\w+)")
_PEAK = 0.8
_AUDIBLE = 0.02
_MARGIN_SECONDS = 0.01
_TAIL_SECONDS = 0.06
_PAUSE_SECONDS = {",": 0.08, ";": 0.15, ":": 0.15, ".": 0.25, "?": 0.25, "!": 0.25}
_CLAUSES_KEPT = 32
_SHORT_CLAUSE_CHARS = 24  # Its working memory fits in what the recogniser has freed.


def voice_in_repo(name: str) -> str | None:
    """Where the hub keeps this voice, or None if `name` is the path of one."""
    if name.endswith(".onnx"):
        return None
    if not (found := _NAME.fullmatch(name)):
        raise BadInput(f"{name!r} is not a Piper voice. Give a name such as en_US-john-medium, or an .onnx file.")
    return "{language}/{locale}/{speaker}/{quality}/".format(**found.groupdict()) + f"{name}.onnx"


def fetch_voice(name: str, on_progress: OnProgress | None = None) -> tuple[Path, Path]:
    """The model and its description."""
    if (filename := voice_in_repo(name)) is None:
        return Path(name).expanduser(), Path(f"{name}.json").expanduser()
    description = from_hub(VOICES_REPO, f"{filename}.json", "Piper voice", on_progress)
    return from_hub(VOICES_REPO, filename, "Piper voice", on_progress), description


class _Shrinking:
    """A session that frees its arena after each run. With no arena, a clause scatters over half as much again."""

    def __init__(self, session: Any) -> None:
        import onnxruntime

        options = onnxruntime.RunOptions()
        options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        self.run = partial(session.run, run_options=options)


class Voice:
    def __init__(self, name: str, on_progress: OnProgress | None = None) -> None:
        model, description = fetch_voice(name, on_progress)
        import onnxruntime
        from piper import PiperConfig, PiperVoice

        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = min(4, os.cpu_count() or 1)
        # Both let the arena empty between clauses.
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
        # Spinning threads starve the microphone.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            config = PiperConfig.from_dict(json.loads(description.read_bytes()))
            session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower class.
            reason = getattr(error, "strerror", None) or "it is damaged"
            raise Unavailable(f"The voice {model} or its .json file cannot be loaded: {reason}.") from error
        self.piper = PiperVoice(session=_Shrinking(session), config=config)
        self.rate: int = config.sample_rate
        # Replies repeat themselves ("split three ways"), and a likely opening can be made before it is needed.
        self._made = lru_cache(_CLAUSES_KEPT)(self._make)
        self._lock = threading.Lock()

    def say(self, clause: str) -> Samples:
        """One of `aloud.clauses`, starting at once and followed by the pause that its punctuation asks for."""
        with self._lock:
            return self._made(clause)

    def get_ready_to_say(self, clause: str) -> None:
        def make() -> None:
            with suppress(Exception):  # It is reported if the clause comes to be said.
                self.say(clause)

        threading.Thread(target=make, name="speech ahead").start()

    def _make(self, clause: str) -> Samples:
        if len(clause) > _SHORT_CLAUSE_CHARS:
            trim_heap()
        sound = joined([chunk.audio_float_array for chunk in self.piper.synthesize(clause)])
        audible = np.flatnonzero(np.abs(sound) > _AUDIBLE)
        if not len(audible):
            return silence(0)
        start = max(0, audible[0] - round(_MARGIN_SECONDS * self.rate))
        end = audible[-1] + round(_TAIL_SECONDS * self.rate)
        return joined([sound[start:end] * np.float32(_PEAK), silence(_PAUSE_SECONDS.get(clause[-1], 0), self.rate)])
