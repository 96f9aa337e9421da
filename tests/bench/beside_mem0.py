"""Search time and recall beside mem0, with the same embedder, in one run.

    uv run --group compare python -m tests.bench.beside_mem0 FOLDER

mem0 runs on its default local store, with `infer=False` and its telemetry off. It calls no language model.
"""

import logging
import os
import sys
import tempfile
from statistics import median
from unittest.mock import patch

from assistant.providers.minilm import MiniLM
from tests.bench.recall import TOP, conversations, lines, measured, refs_from, remembering, summary

DIMENSIONS = 384


class SameEmbedder:
    def __init__(self, embedder):
        self._embedder = embedder

    def embed(self, text, memory_action=None):
        return self._embedder.embed([text])[0][:DIMENSIONS].tolist()

    def embed_batch(self, texts, memory_action=None):
        return [self.embed(text) for text in texts]


def mem0_with(path, folder, embedder):
    from mem0 import Memory

    store = {"provider": "qdrant", "config": {"path": f"{folder}/{path.stem}", "embedding_model_dims": DIMENSIONS}}
    # Left alone, it would build clients for OpenAI.
    with patch("mem0.memory.main.LlmFactory"), patch("mem0.memory.main.EmbedderFactory") as embedders:
        embedders.create.return_value = SameEmbedder(embedder)
        memory = Memory.from_config({"vector_store": store, "history_db_path": ":memory:"})
    for line in lines(path):
        memory.add(line["text"], user_id="user", metadata={"ref": line["ref"]}, infer=False)

    def search(query):
        found = memory.search(query, filters={"user_id": "user"}, top_k=TOP, threshold=0)
        return [hit["metadata"]["ref"] for hit in found["results"]]

    return search


def main(folder):
    embedder, results = MiniLM(), {"Quipu": [], "mem0": []}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=scratch)
        logging.disable(logging.WARNING)
        for path, questions in conversations(folder):
            with remembering(path, embedder) as quipu:
                searches = {"Quipu": refs_from(quipu), "mem0": mem0_with(path, scratch, embedder)}
                # In runs of ten: often enough to share out noise, and neither warms the model for the other.
                for start in range(0, len(questions), 10):
                    for name, search in searches.items():
                        results[name] += [measured(question, search) for question in questions[start : start + 10]]
    for name, measurements in results.items():
        print(summary(name, measurements))
    ours, theirs = (median(ms for _, ms in measurements) for measurements in results.values())
    print(f"Quipu searches {theirs / ours:.2f} times as fast.")


if __name__ == "__main__":
    main(*sys.argv[1:])
