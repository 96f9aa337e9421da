"""Train, calibrate and export the reader: `python -m tests.training.reader`. It needs torch and onnx."""

import argparse
import random
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer

from assistant import downloads
from assistant.language.reader.model import BASE
from assistant.paths import bundled
from assistant.providers import tuned
from tests.training import fitting
from tests.training.notation import CORPUS, parse
from tests.training.reader_examples import Names, epoch, example, hints, split
from tests.training.reader_network import Network, head_loss, loss

SHIPPED = bundled("assets", "models", "reader")
FROZEN_LAYERS = 3
_BATCH_PIECES = 560
_EASY = 0.25


def batches(folder, tokenizer, difficulty, rng):
    """The corpus is read anew for each epoch, so it can grow meanwhile. Lines that were easy are mostly skipped."""
    while True:
        corpus, _ = split(folder)
        chosen = [line for line in corpus if rng.random() < max(0.25, difficulty.get(line, 1) / _EASY)]
        examples = list(epoch(chosen, Names(corpus), tokenizer, rng))
        print(f"an epoch of {len(examples):,} turns", flush=True)
        yield from fitting.by_length(examples, lambda each: len(each.encoded.pieces), _BATCH_PIECES, rng)


def calibrate(network, folder, tokenizer, rng):
    """Divide each head by the temperature that best fits the turns kept out of training."""
    corpus, aside = split(folder)
    names = Names(corpus)
    examples = [example(each, tokenizer, *hints(each, names, rng)) for each in map(parse, aside)]
    with torch.no_grad():
        judged = [network.judged(batch) for batch in fitting.by_length(examples, lambda e: len(e.roles), 600, rng)]
        for name in ("roles", "acts", "flags", "links"):
            logits, targets = (torch.cat(column) for column in zip(*(each[name] for each in judged), strict=True))
            best, temperature = min((head_loss(logits / t, targets), t) for t in torch.arange(0.7, 3, 0.05))
            print(f"{name}: temperature {temperature:.2f}, loss {best / len(examples):.3f} a turn")
            for parameter in network.heads[name].parameters():
                parameter /= temperature.sqrt() if name == "links" else temperature


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=90, help="0 only calibrates and exports the checkpoint")
    parser.add_argument("--rate", type=float, default=1.8e-4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    parser.add_argument("--checkpoint", type=Path, default=Path("reader.checkpoint"))
    parser.add_argument("--to", type=Path, default=SHIPPED)
    parser.add_argument("--afresh", action="store_true", help="start from the base model, not the shipped weights")
    parser.add_argument("--keep", type=float, default=0, help="the share of the shipped weights to average in")
    parser.add_argument("--bfloat16", action="store_true", help="far quicker on a processor that has it built in")
    options = parser.parse_args()

    torch.manual_seed(options.seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    rng = random.Random(options.seed)
    base = load_file(base_file := downloads.fetch(BASE, "model.safetensors"))
    tokenizer = Tokenizer.from_file(str(downloads.fetch(BASE, "tokenizer.json")))
    tokenizer.no_padding()
    network = Network(base, FROZEN_LAYERS)
    shipped = {} if options.afresh else {name: torch.tensor(each) for name, each in tuned.weights(SHIPPED, base_file)}
    if shipped:
        network.load_state_dict(shipped)
    groups = [
        {"params": [p for p in network.encoder.parameters() if p.requires_grad], "lr": options.rate},
        {"params": list(network.heads.parameters()), "lr": 10 * options.rate},
    ]
    difficulty = {}
    examples, judge = batches(options.corpus, tokenizer, difficulty, rng), partial(loss, difficulty=difficulty)
    fitting.fit(
        network,
        groups,
        examples,
        judge,
        minutes=options.minutes,
        checkpoint=options.checkpoint,
        bfloat16=options.bfloat16,
    )
    if shipped and options.keep:  # Two rounds make different slips, and their average fewer than either.
        network.load_state_dict({name: w.lerp(shipped[name], options.keep) for name, w in network.state_dict().items()})
    calibrate(network, options.corpus, tokenizer, rng)
    sample = (torch.tensor([101, 2000, 2001, 102]), torch.tensor([8, 0, 1, 7]), torch.tensor([1, 2]))
    inputs = {"pieces": [0], "cues": [0], "heads": [0]}
    fitting.export(
        network, base, options.to, sample, inputs, {"roles": [0], "acts": [0], "flags": [0], "links": [0, 1]}
    )


if __name__ == "__main__":
    main()
