"""The on-device embedder: all-MiniLM-L6-v2, quantized, through ONNX Runtime."""

import threading
from collections.abc import Sequence
from typing import Any

from assistant import downloads
from assistant.errors import Unavailable
from assistant.store.vectors import DIMENSIONS, Vector

REPO = "Xenova/all-MiniLM-L6-v2"
_TOKENIZER, _WEIGHTS = "tokenizer.json", "onnx/model_quantized.onnx"
_MAX_TOKENS = 256


class MiniLM:
    """Loads on first use. Safe to share between threads."""

    name = "all-MiniLM-L6-v2"

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._tokenizer: Any = None
        self._session: Any = None

    @staticmethod
    def downloaded() -> bool:
        return all(downloads.cached(REPO, name) for name in (_TOKENIZER, _WEIGHTS))

    def load(self, progress: downloads.Progress | None = None) -> None:
        with self._lock:
            if self._session:
                return
            import onnxruntime
            from tokenizers import Tokenizer

            vocabulary, weights = downloads.fetch(REPO, _TOKENIZER), downloads.fetch(REPO, _WEIGHTS, progress)
            options = onnxruntime.SessionOptions()
            # One sentence is too small a job to share out, and idle threads spin while speech needs the cores.
            options.intra_op_num_threads = 1
            options.log_severity_level = 4
            options.enable_cpu_mem_arena = False  # It would keep the longest text's memory for good.
            try:
                self._tokenizer = Tokenizer.from_file(str(vocabulary))
                self._tokenizer.no_padding()
                self._tokenizer.enable_truncation(_MAX_TOKENS)
                self._session = onnxruntime.InferenceSession(str(weights), options, ["CPUExecutionProvider"])
            except Exception as error:  # Both libraries raise plain exceptions.
                folder = vocabulary.parents[2]
                raise Unavailable(f"The embedding model is damaged. Delete {folder} and try again.") from error

    def embed(self, texts: Sequence[str]) -> Vector:
        import numpy as np

        self.load()
        # The model's 384 dimensions are padded with zeros, which keeps cosines.
        vectors = np.zeros((len(texts), DIMENSIONS), dtype=np.float32)
        # One at a time: the model quantizes over a whole batch, so a text's vector would depend on its company.
        for row, text in zip(vectors, texts, strict=True):
            ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
            feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            mean = self._session.run(None, feed)[0][0].mean(axis=0)
            row[: len(mean)] = mean / np.linalg.norm(mean)
        return vectors
