"""Who is calling a tool, and whether they may."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.mcpserver import Context

from assistant.agents.tokens import Client, client_name
from assistant.conversation.assistant import Assistant
from assistant.errors import BadInput
from assistant.store.change import Change, View

T = TypeVar("T")
Call = Context[Any, Any]
Result = dict[str, Any]
WRITE_SCOPE = "write"


@dataclass(frozen=True)
class Access:
    assistant: Assistant
    by_token: bool  # Otherwise the client started this process, and acts for the user that the settings name.
    read_only: bool
    name: str | None = None

    def reader(self, call: Call) -> Client:
        if not self.by_token:
            told = call.session.client_params
            name = client_name(self.name or (told.client_info.name if told else ""))
            return Client(self.assistant.settings.user, name, not self.read_only)
        token = get_access_token()
        if not (token and token.subject):
            raise BadInput("This server needs a bearer token.")
        return Client(token.subject, token.client_id, WRITE_SCOPE in token.scopes and not self.read_only)

    def writer(self, call: Call) -> Client:
        client = self.reader(call)
        if not client.can_write:
            remedy = "start the server without --read-only" if self.read_only else "issue a token with --write"
            raise BadInput(f"This client is read-only, so nothing was changed. The user can {remedy}.")
        return client

    def read(self, call: Call, look: Callable[[View], T]) -> T:
        return self.assistant.read(look, user=self.reader(call).user)

    def change(self, call: Call, work: Callable[[Change], T]) -> T:
        client = self.writer(call)
        return self.assistant.change(work, user=client.user, source=client.source)
