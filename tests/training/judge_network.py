"""The judge as it is trained: a T5 encoder, a low-rank adapter on its top layers, and heads that point."""

import math

import torch
from torch import nn
from torch.nn import functional

WIDTH, HEADS, LAYERS, FROZEN_LAYERS, RANK = 768, 12, 12, 7, 16
_LINK_WIDTH = 48
_ATTENTION, _FEED = "layer.0.SelfAttention", "layer.1.DenseReluDense"
_ADAPTED = [*(f"{_ATTENTION}.{name}" for name in "qkvo"), *(f"{_FEED}.{name}" for name in ("wi_0", "wi_1", "wo"))]
_NEVER = -1e4


class Network(nn.Module):
    """The base's weights keep their names, by which the product finds them in the publisher's file."""

    def __init__(self, base):
        super().__init__()
        for name, weight in base.items():
            if name == "shared.weight" or name.startswith(("encoder.block", "encoder.final")):
                self._holder(name.removesuffix(".weight")).register_buffer("weight", weight)
        for layer in range(FROZEN_LAYERS, LAYERS):
            for name in _ADAPTED:
                linear = self._holder(f"encoder.block.{layer}.{name}")
                outputs, inputs = linear.weight.shape
                linear.down = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5)
                linear.up = nn.Parameter(torch.zeros(outputs, RANK))
                linear.scale = 8 * float(linear.weight.std())  # T5's matrices differ in size a hundredfold.
        self.point, self.own = nn.Linear(WIDTH, 4), nn.Linear(WIDTH, 6)
        self.pair = nn.Linear(WIDTH, 2 * 3 * _LINK_WIDTH)
        nn.init.zeros_(self.point.weight)
        nn.init.zeros_(self.own.weight)

    def forward(self, pieces, members):
        """`members` says which pieces make up each part: the question, then the statements."""
        states = self._layers(functional.embedding(pieces, self.shared.weight), pieces)
        return self.heads(_normed(states, self.encoder.final_layer_norm), members)

    def heads(self, states, members):
        """Logits: for each part as the answer, and for each part, kind of link (replaces, repeats, refers) and part."""
        states = functional.dropout(5 * states, 0.1, self.training)
        means = members @ states / members.sum(-1, keepdim=True).clamp(min=1)
        # The base model marks the words that answer, so a part scores by its best pieces as well as by its mean.
        peaks = (self.point(states)[:, None] + (1 - members[..., None]) * _NEVER).logsumexp(2)
        overall = self.point(means)
        answers = torch.cat([(peaks[..., 2] + overall[..., 3])[:, :1], (peaks[..., 0] + overall[..., 1])[:, 1:]], 1)
        sides, own = self.pair(means).reshape(means.shape[0], -1, 2, 3, _LINK_WIDTH), self.own(means)
        links = torch.einsum("bjkd,bikd->bjki", sides[:, :, 0], sides[:, :, 1]) / 7
        links = links + own[:, :, :3, None] + own[:, :, 3:].transpose(1, 2)[:, None]
        places = torch.arange(members.shape[1])
        earlier = (places[None] < places[:, None]) & (places[None] > 0)
        return answers, links.masked_fill(~earlier[None, :, None], _NEVER)

    def _layers(self, states, pieces):
        count, length = pieces.shape
        table = self.get_submodule(f"encoder.block.0.{_ATTENTION}.relative_attention_bias").weight
        bias = functional.embedding(_buckets(length), table).permute(2, 0, 1) + (pieces == 0)[:, None, None] * -1e9
        states = states.reshape(-1, WIDTH)
        for layer in range(LAYERS):
            part = self.get_submodule(f"encoder.block.{layer}").get_submodule
            attention, normed = part(_ATTENTION), _normed(states, part("layer.0.layer_norm"))
            query, key, value = (
                _linear(normed, each).reshape(count, length, HEADS, WIDTH // HEADS).transpose(1, 2)
                for each in (attention.q, attention.k, attention.v)
            )
            attended = (query @ key.transpose(2, 3) + bias).softmax(-1) @ value
            states = states + _linear(attended.transpose(1, 2).reshape(-1, WIDTH), attention.o)
            feed, normed = part(_FEED), _normed(states, part("layer.1.layer_norm"))
            gate = functional.gelu(_linear(normed, feed.wi_0), approximate="tanh")
            states = states + _linear(gate * _linear(normed, feed.wi_1), feed.wo)
        return states.reshape(count, length, WIDTH)

    def _holder(self, path):
        module = self
        for name in path.split("."):
            if not hasattr(module, name):
                module.add_module(name, nn.Module())
            module = getattr(module, name)
        return module


def _linear(states, linear):
    # With something to add, it is exported as one Gemm, which reads the weight where it lies, untransposed.
    added = states @ linear.down.T @ linear.up.T * linear.scale if hasattr(linear, "up") else torch.zeros(1)
    return functional.linear(states, linear.weight, added)


def _normed(states, norm):
    return states * torch.rsqrt(states.pow(2).mean(-1, keepdim=True) + 1e-6) * norm.weight


def _buckets(length):
    """T5's 32 buckets of relative position: exact up to 8 places, then growing as far as 128."""
    near = [n if n < 8 else min(15, 8 + int(math.log(n / 8) / math.log(16) * 8 + 1e-6)) for n in range(129)]
    apart = torch.arange(length)[None] - torch.arange(length)[:, None]
    return torch.tensor(near)[apart.abs().clamp(max=128)] + 16 * (apart > 0)
