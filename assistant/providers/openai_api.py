"""OpenAI, or any server that OPENAI_BASE_URL names and that speaks its protocol."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
import openai
from numpy.typing import NDArray

from assistant.errors import Unavailable
from assistant.providers.chat import MAX_ANSWER_TOKENS, Answer, Round, Tool, ToolCall, reported_tokens, without_thoughts
from assistant.providers.remote import TransientError, hush, refusal, too_slow, unit_vectors, with_deadline
from assistant.settings import Settings
from assistant.store.vectors import DIMENSIONS

T = TypeVar("T")

_SERVICE = "OpenAI"
# A token is at least a byte, so these stay within 8,192 tokens an input and 300,000 a request.
_INPUT_BYTES = 8_000
_BATCH = 36


class _Service:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._client: openai.OpenAI | None = None

    def _call(self, request: Callable[[openai.OpenAI], T]) -> T:
        client = self._client = self._client or self._connect()

        def explained() -> T:
            try:
                return request(client)
            except openai.APITimeoutError:
                raise too_slow(_SERVICE) from None
            except openai.APIStatusError as error:
                raise refusal(
                    _SERVICE, error.status_code, error.message, "OPENAI_API_KEY", str(error.code or "")
                ) from None
            except openai.OpenAIError:
                raise TransientError(f"{_SERVICE} cannot be reached.") from None

        return with_deadline(_SERVICE, explained, self._settings.cloud_timeout_seconds)

    def _connect(self) -> openai.OpenAI:
        hush("openai", "httpx2", "httpcore2")
        address = os.environ.get("OPENAI_BASE_URL") or None
        # Ollama and llama.cpp want no key, but the client insists on one.
        key = os.environ.get("OPENAI_API_KEY", "").strip() or (address and "none")
        if not key:
            raise Unavailable(f"{_SERVICE} needs a key. Set OPENAI_API_KEY.")
        try:
            return openai.OpenAI(api_key=key, timeout=self._settings.cloud_timeout_seconds, max_retries=0)
        except Exception:  # The HTTP library's own error, for a URL or proxy that it cannot parse.
            raise Unavailable(f"{_SERVICE} cannot be reached. Check OPENAI_BASE_URL and any proxy.") from None


class OpenAIChat(_Service):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._without_reasoning = "luna" in settings.openai_model

    def answer(self, instructions: str, words: str, tools: Sequence[Tool] = (), rounds: Sequence[Round] = ()) -> Answer:
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": words}, *_history(rounds)]
        request: dict[str, Any] = {"model": self._settings.openai_model, "messages": messages}
        if tools:
            request["tools"] = [{"type": "function", "function": vars(tool)} for tool in tools]
        return self._call(lambda client: _read(self._complete(client, request), len(rounds)))

    def _complete(self, client: openai.OpenAI, request: dict[str, Any]) -> Any:
        """Some models take tools only with reasoning off, and others refuse that. Their refusal says which."""

        def send(without_reasoning: bool) -> Any:
            effort: Any = "none" if without_reasoning else openai.omit
            return client.chat.completions.create(
                **request, max_completion_tokens=MAX_ANSWER_TOKENS, reasoning_effort=effort
            )

        tried = self._without_reasoning
        try:
            return send(tried)
        except openai.BadRequestError as error:
            if "reasoning" not in error.message:
                raise
        self._without_reasoning = not tried
        return send(not tried)


class OpenAIEmbedder(_Service):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.name = f"openai:{settings.openai_embedding_model}"

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        inputs = [text.encode(errors="replace")[:_INPUT_BYTES].decode(errors="ignore") or " " for text in texts]
        batches = [self._call(partial(self._batch, inputs[n : n + _BATCH])) for n in range(0, len(inputs), _BATCH)]
        return np.concatenate(batches) if batches else np.zeros((0, DIMENSIONS), dtype=np.float32)

    def _batch(self, texts: list[str], client: openai.OpenAI) -> NDArray[np.float32]:
        sent = client.embeddings.create(model=self._settings.openai_embedding_model, input=texts, dimensions=DIMENSIONS)
        rows = [row.embedding for row in sorted(sent.data, key=lambda row: row.index or 0)]
        return unit_vectors(_SERVICE, rows, len(texts))


class OpenAICalls(_Service):
    def place(self, offer: str, session: Any) -> str:
        """Trade a WebRTC offer for the answer to it."""
        return self._call(lambda client: client.realtime.calls.create(sdp=offer, session=session).text)


def _history(rounds: Sequence[Round]) -> Iterator[dict[str, Any]]:
    for done in rounds:
        calls = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": _as_json(call.arguments)}}
            for call in done.answer.calls
        ]
        yield {"role": "assistant", "content": done.answer.text or None, "tool_calls": calls}
        for call, result in zip(done.answer.calls, done.results, strict=True):
            yield {"role": "tool", "tool_call_id": call.id, "content": result}


def _as_json(arguments: object) -> str:
    """Ollama parses the calls that are echoed to it, and refuses the request if one is broken."""
    try:
        return json.dumps(json.loads(arguments) if isinstance(arguments, str) else arguments)
    except (ValueError, RecursionError):
        return "{}"


def _read(completion: Any, round_number: int) -> Answer:
    choice, usage = completion.choices[0], completion.usage
    if choice.finish_reason in ("length", "content_filter"):
        raise Unavailable(f"{_SERVICE} cut its answer short.")
    calls = tuple(
        ToolCall(str(call.id or f"call_{round_number}_{n}"), str(call.function.name), call.function.arguments)
        for n, call in enumerate(choice.message.tool_calls or ())
    )
    tokens = reported_tokens(getattr(usage, "prompt_tokens", 0), getattr(usage, "completion_tokens", 0))
    return Answer(without_thoughts(choice.message.content or ""), calls, tokens)
