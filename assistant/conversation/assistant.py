"""The one way in: typing, speech, Realtime and agents all take their turns here."""

from collections.abc import Callable
from datetime import datetime

from assistant.commands import Command
from assistant.commands.context import Hearing, OpenQuestion
from assistant.conversation.commit import commit, rehearse
from assistant.conversation.context import open_question
from assistant.conversation.idempotency import check_key, first_result
from assistant.conversation.lookups import anything_due
from assistant.conversation.outcome import Outcome
from assistant.conversation.prepare import prepare_commands, prepare_words
from assistant.conversation.results import Prepared, TurnResult, as_result
from assistant.conversation.subjects import subjects
from assistant.errors import BadInput, QuipuError
from assistant.ledger.debts import balances
from assistant.ledger.people import Roster
from assistant.memory.working import latest_turns
from assistant.providers.embedding import choose_embedder
from assistant.providers.judge import TrainedJudge
from assistant.settings import Settings
from assistant.store.session import Session
from assistant.store.vectors import Embedder
from assistant.text import one_line


class Assistant(Session):
    """Usable from any thread. Bad words are declined; a database or an embedder that is down raises Unavailable."""

    def __init__(
        self, settings: Settings, *, embedder: Embedder | None = None, clock: Callable[[], datetime] | None = None
    ) -> None:
        judge = TrainedJudge() if settings.large_models else None
        super().__init__(settings, embedder=embedder or choose_embedder(settings), judge=judge, clock=clock)

    def turn(
        self,
        words: str,
        *,
        user: str | None = None,
        at: datetime | None = None,
        key: str | None = None,
        channel: str = "cli",
        hearing: Hearing | None = None,
    ) -> TurnResult:
        try:
            if key is not None and (first := self.repeated(key, user)):
                return first
            prepared = self.prepare(words, user=user, at=at, channel=channel, hearing=hearing)
        except BadInput as error:
            return self.refuse(words, str(error), user)
        if self.settings.provider != "local":
            from assistant.conversation.llm.turns import turn_with_model

            return turn_with_model(self, prepared, key)
        return self.commit(prepared, key=key)

    def prepare(
        self,
        words: str,
        *,
        user: str | None = None,
        at: datetime | None = None,
        channel: str = "cli",
        hearing: Hearing | None = None,
    ) -> Prepared:
        """Embed, recall and understand. It changes nothing, and raises BadInput for words that are none or too many."""
        return prepare_words(self, words, user=user, at=at, channel=channel, hearing=hearing)

    def rehearse(self, prepared: Prepared) -> Outcome:
        """What `commit` would do, without doing it."""
        return rehearse(self, prepared)

    def commit(
        self, prepared: Prepared, *, key: str | None = None, reword: Callable[[Outcome], str] | None = None
    ) -> TurnResult:
        """Carry out the commands and record the turn, in one transaction. `reword` may choose another reply."""
        return commit(self, prepared, key=key, reword=reword)

    def run(
        self,
        *commands: Command,
        words: str = "",
        user: str | None = None,
        at: datetime | None = None,
        key: str | None = None,
        channel: str = "cli",
    ) -> TurnResult:
        """A turn whose commands are already known, as from a button."""
        return self.commit(prepare_commands(self, commands, words=words, user=user, at=at, channel=channel), key=key)

    def catch_up(self, user: str | None = None, channel: str = "cli") -> TurnResult | None:
        """Post the recurring bills that have fallen due, as any turn would. None if there are none."""
        return self.run(user=user, channel=channel) if self.read(anything_due, user=user) else None

    def repeated(self, key: str, user: str | None = None) -> TurnResult | None:
        """The result of the turn that had this key, if one did."""
        check_key(key)
        return self.read(lambda view: first_result(view, key), user=user)

    def refuse(self, words: str, reason: str, user: str | None = None) -> TurnResult:
        """The result for input that never became a turn. It is not stored, and leaves an open question open."""
        try:
            nets = self.read(balances, user=user)
        except QuipuError:
            nets = {}
        return TurnResult(None, one_line(words[:200]), reason, "declined", balances=nets)

    def history(self, limit: int, user: str | None = None, channel: str | None = None) -> list[TurnResult]:
        """The latest turns in working memory, oldest first."""
        return self.read(
            lambda view: [as_result(view, t) for t in reversed(latest_turns(view, channel, limit))], user=user
        )

    def names(self, user: str | None = None) -> list[str]:
        return self.read(lambda view: Roster(view).other_names(), user=user)

    def subjects(self, user: str | None = None) -> list[str]:
        """Their own shops, places and things, for a recogniser to expect."""
        return self.read(subjects, user=user)

    def question(
        self, user: str | None = None, channel: str = "cli", at: datetime | None = None
    ) -> OpenQuestion | None:
        return self.read(lambda view: open_question(view, latest_turns(view, channel, 1)), user=user, at=at)
