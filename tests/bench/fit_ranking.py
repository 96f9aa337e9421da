"""Fits the weights in assets/memory/ranking.toml, and scores each conversation with weights fitted on the others.

python -m tests.bench.fit_ranking FOLDER
"""

import sys

import numpy as np

from assistant.memory.ranking import cue_weights, cues_of
from assistant.memory.recall import DEPTH, Scope, pools_for
from assistant.store.search import Probe
from tests.bench.recall import TOP, conversations, lines, remembering


def examples(quipu, path, questions):
    """For each question: its candidates' cues, and the share of its evidence that each candidate is."""
    refs = [line["ref"] for line in lines(path)]
    for question in questions:
        query = question["question"]
        with quipu.view() as view:
            pools = pools_for(view, query, Probe(quipu.embedder.embed([query])[0], quipu.embedder.name), Scope(), TOP)
        cues = cues_of(pools, DEPTH)[0]
        evidence = np.array([refs[place - 1] in question["refs"] for place in pools[0].places])
        yield np.stack([cues[name] for name in cue_weights()], axis=1), evidence / len(question["refs"])


def fit(questions):
    """Softmax regression with a little weight decay, by damped Newton steps."""
    weights = np.zeros(len(cue_weights()))
    for _ in range(14):
        slope, curve = weights.copy(), np.eye(len(weights))
        for cues, evidence in questions:
            chances = np.exp(cues @ weights - (cues @ weights).max())
            chances /= chances.sum()
            centred = cues - chances @ cues
            slope -= evidence @ centred
            curve += evidence.sum() * (centred.T * chances) @ centred
        step = np.linalg.solve(curve, slope)
        weights -= step / max(1, np.linalg.norm(step))
    return weights


def main(folder):
    sets = []
    for path, questions in conversations(folder):
        with remembering(path) as quipu:
            sets.append(list(examples(quipu, path, questions)))
    shares = []
    for held_out in sets:
        weights = fit([question for other in sets if other is not held_out for question in other])
        shares += [evidence[np.argsort(-(cues @ weights))[:TOP]].sum() for cues, evidence in held_out]
    for name, weight in zip(cue_weights(), fit([question for each in sets for question in each]), strict=True):
        print(f"{name} = {weight:.1f}")
    print(f"# Held out: recall@{TOP} {100 * np.mean(shares):.1f}% on {len(shares)} questions")


if __name__ == "__main__":
    main(*sys.argv[1:])
