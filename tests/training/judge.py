"""Train, score and export memory's judge: `python -m tests.training.judge`. It needs torch and onnx."""

import argparse
import itertools
import math
import random
import zlib
from functools import cache, partial
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence

from assistant import downloads
from assistant.paths import bundled
from assistant.providers.judge import BASE, as_verdict, encode
from assistant.providers.minilm import MiniLM
from assistant.providers.tuned import DIFFERENCE
from tests.training import fitting
from tests.training.judge_crowding import Crowd
from tests.training.judge_examples import CORPUS, REFERS, REPLACES, plain_examples, read_blocks, training_examples
from tests.training.judge_network import Network

_BATCH_PIECES = 800
_SMOOTHING = 0.03
_PARTS, _COMPOSED = 8, 500


@cache
def encoded(example):
    return tuple(map(tuple, encode(_tokenizer(), example.question, example.statements)))


def judged(network, batch):
    pieces, parts = (
        _padded(rows, filler) for rows, filler in zip(zip(*map(encoded, batch), strict=True), (0, -1), strict=True)
    )
    members = (parts[:, None] == torch.arange(parts.max() + 1)[:, None]).float()
    return network(pieces, members)


def loss(network, batch):
    answers, links = judged(network, batch)
    width, none = answers.shape[1], links.new_zeros(*links.shape[:2], 1)
    chances = answers.log_softmax(-1)
    changes = torch.cat([none, links[:, :, :REFERS].flatten(2)], -1).log_softmax(-1)
    references = torch.cat([none, links[:, :, REFERS]], -1).log_softmax(-1)
    total = 0
    for row, example in enumerate(batch):
        if right := list(example.answers):
            total -= (1 - _SMOOTHING) * chances[row, right].mean() + math.log(len(right))
            total -= _SMOOTHING * chances[row, : len(example.statements) + 1].mean()
        for place, own in enumerate(example.links, 1):
            if own is not None and place > 1:
                changed = [1 + kind * width + other for kind, other in own if kind != REFERS]
                referred = [1 + other for kind, other in own if kind == REFERS]
                total -= 0.5 * changes[row, place, changed or [0]].logsumexp(0)
                if referred or not changed:  # What a replacement's pronoun stands for is not labelled.
                    total -= 0.3 * references[row, place, referred or [0]].logsumexp(0)
    return total / len(batch)


def batches(folder, seed):
    """The corpus is read afresh every few minutes, so it may grow meanwhile."""
    rng, embedder, vectors = random.Random(seed), MiniLM(), {}
    for part in itertools.cycle(range(_PARTS)):
        blocks = [block for block in read_blocks(folder, composed=0) if not block.held_out]
        crowd = Crowd(blocks, (folder / "asides.list").read_text(encoding="utf-8").splitlines(), embedder, vectors)
        blocks = [block for block in read_blocks(folder, composed=_COMPOSED) if not block.held_out]
        blocks = [block for block in blocks if (zlib.crc32(block.statements[-1].encode()) + seed) % _PARTS == part]
        yield from _by_length(training_examples(blocks, crowd, rng), rng=rng)


def score(network, folder):
    """On the blocks kept out of training: the share answered, and the share of all answered falsely."""
    picks, links = [], []
    for batch in _by_length(plain_examples(b for b in read_blocks(folder) if b.held_out), rng=random.Random(0)):
        with torch.no_grad():
            logits = judged(network, batch)
        for example, *row in zip(batch, *logits, strict=True):
            verdict = as_verdict(*(each.numpy() for each in row))
            if example.answers:
                right = verdict.answers.argmax() + 1 in example.answers
                chance = sum(verdict.answers[n - 1] for n in example.answers) if right else verdict.answers.max()
                picks.append((example.answers != (0,), right, chance))
            else:
                for own, chances in zip(example.links, verdict.replaces, strict=False):
                    replaced = [number for kind, number in own if kind == REPLACES]
                    links.append((bool(replaced), chances.argmax() + 1 in replaced, chances.max()))
    for name, cases in (("questions", picks), ("replacements", links)):
        for least in (0, 0.5, 0.6, 0.7, 0.8, 0.9):
            sure = [right for _, right, chance in cases if chance >= least]
            wanted = sum(case[0] for case in cases)
            print(f"{name} at {least}: {sum(sure)} of {wanted} right, {sure.count(False)} of {len(cases)} false")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="0 only scores and exports the checkpoint")
    parser.add_argument("--rate", type=float, default=1.5e-3)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    parser.add_argument("--checkpoint", type=Path, default=Path("judge.checkpoint"))
    parser.add_argument("--to", type=Path, default=bundled("assets", "models", "judge"))
    parser.add_argument("--resume", action="store_true", help="start from the weights that the product has")
    options = parser.parse_args()

    torch.manual_seed(options.seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    base = load_file(downloads.fetch(BASE, "model.safetensors"))
    network = Network(base)
    if options.resume:
        network.load_state_dict(load_file(bundled("assets", "models", "judge", DIFFERENCE)), strict=False)
    groups = [
        {"params": [*network.encoder.parameters(), *network.point.parameters()], "lr": options.rate},
        {"params": [*network.pair.parameters(), *network.own.parameters()], "lr": options.rate / 2},
    ]
    examples = batches(options.corpus, options.seed)
    fitting.fit(network, groups, examples, loss, minutes=options.minutes, checkpoint=options.checkpoint)
    score(network, options.corpus)
    sample = torch.arange(1, 13)[None], torch.eye(3).repeat_interleave(4, 1)[None]
    inputs = {"pieces": {1: "pieces"}, "members": {1: "parts", 2: "pieces"}}
    outputs = {"answers": {1: "parts"}, "links": {1: "parts", 3: "parts"}}
    fitting.export(network, base, options.to, sample, inputs, outputs)


@cache
def _tokenizer():
    return Tokenizer.from_file(str(downloads.fetch(BASE, "tokenizer.json")))


def _padded(rows, filler):
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=filler)


_by_length = partial(fitting.by_length, length=lambda example: len(encoded(example)[0]), pieces=_BATCH_PIECES)

if __name__ == "__main__":
    main()
