"""Recall@10 and search time on a folder of `*.memories.jsonl` and `*.questions.jsonl` files.

    python -m tests.bench.recall FOLDER

With QUIPU_DATABASE_URL set, it runs on that server.
"""

import json
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median

from assistant.conversation.assistant import Assistant
from assistant.memory.importing import import_file
from assistant.memory.recall import search_memories
from assistant.settings import load_settings

TOP = 10


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def conversations(folder):
    """Each one's file of memories, and its questions."""
    paths = sorted(Path(folder).glob("*.memories.jsonl"))
    if not paths:
        sys.exit(f"no *.memories.jsonl in {folder}")
    return [(path, lines(path.with_name(path.name.replace(".memories.", ".questions.")))) for path in paths]


@contextmanager
def remembering(path, embedder=None):
    with tempfile.TemporaryDirectory() as home:
        settings = load_settings(home=home, user=uuid.uuid4().hex, time_zone="UTC")
        with Assistant(settings, embedder=embedder) as quipu:
            import_file(quipu, path)
            yield quipu


def measured(question, search):
    """The share of the question's evidence that `search` found, and its milliseconds."""
    started = time.perf_counter()
    refs = search(question["question"])
    return len(set(refs) & set(question["refs"])) / len(question["refs"]), 1000 * (time.perf_counter() - started)


def refs_from(quipu):
    return lambda query: [hit.ref for hit in search_memories(quipu, query, limit=TOP)]


def summary(name, results):
    shares, times_ms = zip(*results, strict=True)
    return (
        f"{name}: recall@{TOP} {100 * mean(shares):.1f}% on {len(shares)} questions, median {median(times_ms):.1f} ms"
    )


def main(folder):
    results = []
    for path, questions in conversations(folder):
        with remembering(path) as quipu:
            results += [measured(question, refs_from(quipu)) for question in questions]
    print(summary("Quipu", results))


if __name__ == "__main__":
    main(*sys.argv[1:])
