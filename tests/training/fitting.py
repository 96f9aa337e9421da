"""The training loop, and the export of what was trained as a difference from the base model."""

import io
import time

import numpy as np
import onnx
import torch
from safetensors.numpy import save_file

from assistant.providers import tuned

_CHECKPOINT_S = 120


def fit(network, groups, batches, loss, *, minutes, checkpoint, bfloat16=False):
    """Train for so many minutes: warm up, hold the rates, then let them fall to nothing over the last 60%.

    `groups` are AdamW's. Training goes on from `checkpoint` if there is one, so a longer corpus needs no new start.
    """
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    rates = [group["lr"] for group in groups]
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
    network.train()
    started = saved_at = time.monotonic()
    losses = []
    for step, batch in enumerate(batches if minutes else (), 1):
        left = 1 - (time.monotonic() - started) / (60 * minutes)
        if left <= 0 or time.monotonic() - saved_at > _CHECKPOINT_S:
            partial = checkpoint.with_suffix(".part")
            torch.save({"network": network.state_dict(), "optimiser": optimiser.state_dict()}, partial)
            partial.replace(checkpoint)
            print(f"step {step}, {1 - left:.0%} done, loss {np.mean(losses):.3f}", flush=True)
            saved_at, losses = time.monotonic(), []
        if left <= 0:
            break
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min(step / 60, 1, left / 0.6)
        with torch.autocast("cpu", enabled=bfloat16):
            value = loss(network, batch)
        value.backward()
        torch.nn.utils.clip_grad_norm_([p for group in groups for p in group["params"]], 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(value.item())
    network.eval()


def by_length(examples, length, pieces, rng):
    """Batches of about so many pieces, each of like lengths so that little is padding, in a random order."""
    batches = [[]]
    for example in sorted(examples, key=lambda example: length(example) + rng.random()):
        if (len(batches[-1]) + 1) * length(example) > pieces:
            batches.append([])
        batches[-1].append(example)
    rng.shuffle(batches)
    return [batch for batch in batches if batch]


def export(network, base, folder, sample, inputs, outputs):
    """Write what `assistant.providers.tuned` loads: a graph with no weights, and how they differ from `base`.

    `inputs` and `outputs` give each name's axes of any length.
    """
    folder.mkdir(parents=True, exist_ok=True)
    exported = io.BytesIO()
    torch.onnx.export(
        network,
        sample,
        exported,
        input_names=list(inputs),
        output_names=list(outputs),
        dynamic_axes=inputs | outputs,
        do_constant_folding=False,
        opset_version=17,
        dynamo=False,
    )
    graph, weights = onnx.load_from_string(exported.getvalue()), network.state_dict()
    difference, offset = {}, 0
    for tensor in sorted(graph.graph.initializer, key=lambda tensor: tensor.name):
        weight = weights[tensor.name].numpy()
        difference |= _stored(tensor.name, weight, base[tensor.name].numpy() if tensor.name in base else None)
        onnx.external_data_helper.set_external_data(tensor, tuned.JOINED, offset, weight.nbytes)
        tensor.ClearField("raw_data")
        offset += tuned.padded(weight.nbytes)
    names = " ".join(sorted(tensor.name for tensor in graph.graph.initializer))
    (folder / tuned.GRAPH).write_bytes(graph.SerializeToString())
    save_file(difference, folder / tuned.DIFFERENCE, {"weights": names})


def _stored(name, weight, base):
    if base is not None and np.array_equal(weight, base):
        return {}
    if base is None or weight.ndim == 1:
        return {name: weight}
    # Tuning moves a weight so little that four bits hold the change, in steps of a third of its row's deviation.
    change = weight - base
    step = np.maximum(change.std(axis=1, keepdims=True) / 2.8, 1e-9).astype(np.float32)
    levels = np.clip(np.round(change / step + 7.5), 0, 15).astype(np.uint8)
    return {f"{name}:levels": levels[:, ::2] << 4 | levels[:, 1::2], f"{name}:step": step}
