"""What Quipu asks of a language model, whoever serves it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

MAX_ANSWER_TOKENS = 2_000
_THOUGHTS = re.compile(r"<(think|thinking)>.*?(?:</\1>|\Z)|</?response>", re.DOTALL)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    """`arguments` is whatever the model sent, as JSON text or already parsed. Nothing has checked it."""

    id: str
    name: str
    arguments: object


@dataclass(frozen=True)
class Tokens:
    input: int = 0
    output: int = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(self.input + other.input, self.output + other.output)


@dataclass(frozen=True)
class Answer:
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    tokens: Tokens = Tokens()


@dataclass(frozen=True)
class Round:
    """An answer that called tools, and what each call gave, in the same order."""

    answer: Answer
    results: tuple[str, ...]


class ChatModel(Protocol):
    def answer(self, instructions: str, words: str, tools: Sequence[Tool] = (), rounds: Sequence[Round] = ()) -> Answer:
        """Raises Unavailable for any failure, an answer that was cut short included."""


def without_thoughts(text: str) -> str:
    """Nova and many local models think aloud, in tags, before they answer."""
    return _THOUGHTS.sub("", text).strip()


def reported_tokens(input_tokens: object, output_tokens: object) -> Tokens:
    """Servers may leave the counts out, or send nonsense."""
    return Tokens(*(n if isinstance(n, int) and 0 <= n < 10**9 else 0 for n in (input_tokens, output_tokens)))
