"""One stretch of speech, recognised as it comes and understood in its pauses, so that little is left at its end."""

import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from rapidfuzz import fuzz, utils

from assistant.commands.context import Hearing
from assistant.conversation.assistant import Assistant
from assistant.conversation.results import Prepared, TurnResult
from assistant.language.reader.model import read
from assistant.language.understanding import Read, reader_for, unfinished
from audio.devices.streams import BLOCK_SECONDS
from audio.engine import CHANNEL
from audio.hearing.interpreting import after_wake_phrase, hints_for, interpret
from audio.hearing.intonation import PAUSE_HEARD_SECONDS, SECONDS_HEARD
from audio.hearing.recognisers.protocol import Hints, Recogniser, Utterance
from audio.hearing.rehearing import deserves_second_hearing, heard_again
from audio.hearing.vocabulary import bare, numbers_in, things_bought
from audio.local.continuing import continued
from audio.local.ending import Ending, ending_of
from audio.local.worker import Worker
from audio.samples import RATE, Samples, joined
from audio.speaking.aloud import clauses
from audio.speaking.playback import Speech
from audio.speaking.voice import Voice

_BLOCKS_PER_FEED = 10
# Speech stops a reply, so the reply's echo cannot last much longer than the trip through the devices and the room.
_LONGEST_ECHO_SECONDS = 0.7
_SHORTEST_WORD_SECONDS = 0.2
_SHORTEST_SOUND_SECONDS = 0.07  # Anything briefer is a knock or a click, and not worth recognising.
_ECHO_LIKENESS = 75
_CAPTION_SECONDS = 1.5
_CAPTION_SHARE = 0.2  # Of the time, at most, or the last words would wait their turn.
_GOES_ON_WITHIN_SECONDS = 2.0  # Any later, they have heard the reply and are answering it.


@dataclass(frozen=True)
class PartialTurn:
    """What the turn would be if it ended here. Nothing has been written."""

    words: str = ""  # Without the wake phrase.
    hearing: Hearing = field(default_factory=Hearing)
    addressed: bool = False  # It is meant for Quipu.
    unfinished: bool = False
    prepared: Prepared | None = None
    recognise_ms: float = 0.0
    ending: Ending = Ending.ORDINARY
    reply: Sequence[str] = ()  # The clauses that committing it would bring.


@dataclass(frozen=True)
class EndedTurn:
    prepared: Prepared | None
    result: Future[TurnResult]
    last_spoken_at: float

    def may_go_on_at(self, moment: float) -> bool:
        return moment < self.last_spoken_at + _GOES_ON_WITHIN_SECONDS


class SpokenTurn:
    """Its public methods are for the engine's thread. The slow work is done on `worker`."""

    def __init__(
        self,
        assistant: Assistant,
        recogniser: Recogniser,
        voice: Voice | None,
        worker: Worker,
        *,
        wake_phrase: str,
        addressed: bool,
        on_caption: Callable[[str], object],
        follows: EndedTurn | None = None,
    ) -> None:
        self._assistant = assistant
        self._recogniser = recogniser
        self._voice = voice
        self._worker = worker
        self._wake_phrase = wake_phrase
        self._on_caption = on_caption
        self._follows = follows  # The turn that this one may be the rest of.
        self._next_caption_at = _CAPTION_SECONDS
        self._captioning: Future[None] | None = None
        self._unfed: list[Samples] = []
        self._backlog: list[Samples] = []  # The worker's.
        self._latest: deque[Samples] = deque(maxlen=round(SECONDS_HEARD / BLOCK_SECONDS))
        self._sounds_unfinished: Future[bool] | None = None
        self._edition = 0
        self._caption = ""
        self._woken = False
        self.addressed = addressed
        self.ignored = False
        self.muffled = False  # Its opening may be missing.
        self.ended = False  # By the key.
        self.seconds = 0.0
        self._spoken_seconds = 0.0
        self.last_spoken_at = 0.0
        self.draft: Future[PartialTurn] | None = None

    def add(self, block: Samples, spoken_at: float | None = None) -> None:
        """`spoken_at` is when the block was captured, if it is speech."""
        if self.ignored or self.ended:
            return
        self._unfed.append(block)
        self._latest.append(block)
        self.seconds += len(block) / RATE
        if spoken_at is not None:
            self.last_spoken_at = spoken_at
            self._spoken_seconds += len(block) / RATE
            self._edition += 1
            self.draft = self._sounds_unfinished = None
        if len(self._unfed) >= _BLOCKS_PER_FEED:
            self._hand_over()
        idle = self._captioning is None or self._captioning.done()
        if spoken_at is not None and self.addressed and idle and self.seconds >= self._next_caption_at:
            self._hand_over()
            self._captioning = self._worker.submit(self._caption_so_far)

    def read(self) -> Future[PartialTurn]:
        """Start on what has been said so far, unless that is already under way."""
        if self.draft is None:
            self._hand_over()
            self.draft = self._worker.submit(partial(self._make_draft, self._edition))
        return self.draft

    def listen_to_its_end(self, sounds_unfinished: Callable[[Samples], Future[bool] | None], quiet: float) -> None:
        """Once in each pause, which has lasted `quiet` seconds."""
        if self._sounds_unfinished is None:
            sound, spare = joined(list(self._latest)), round(max(quiet - PAUSE_HEARD_SECONDS, 0) * RATE)
            self._sounds_unfinished = sounds_unfinished(sound[: max(len(sound) - spare, 0)])

    @property
    def ending(self) -> Ending:
        """As far as is known by now."""
        said = self.draft.result().ending if self.draft and self.draft.done() else Ending.ORDINARY
        heard = self._sounds_unfinished
        return Ending.LACKING if said is not Ending.TRAILING and heard and heard.done() and heard.result() else said

    def look_for_wake_phrase(self) -> Future[PartialTurn]:
        """Like `read`, but it is not given up when the speech goes on."""
        self._hand_over()
        return self._worker.submit(partial(self._make_draft, None))

    def ignore(self) -> None:
        """Nothing more is kept, recognised or shown."""
        self.ignored, self.draft, self._unfed = True, None, []
        self._latest.clear()
        self._edition += 1

    def commit(self, draft: PartialTurn) -> Future[TurnResult]:
        return self._worker.submit(partial(self._commit, draft))

    def could_be_echo(self, draft: PartialTurn, reply: Speech, unsaid: Sequence[str] = ()) -> bool:
        if self._spoken_seconds < _SHORTEST_WORD_SECONDS or not draft.words:
            return True
        begun = reply.clauses[: len(reply.clauses) - len(unsaid) + 1]
        alike = fuzz.partial_ratio(draft.words, " ".join(begun), processor=utils.default_process)
        return self.last_spoken_at < reply.stopped_at + _LONGEST_ECHO_SECONDS and alike >= _ECHO_LIKENESS

    def _hand_over(self) -> None:
        self._worker.submit(partial(self._feed, joined(self._unfed)))
        self._unfed = []

    @cached_property
    def _hints(self) -> Hints:
        assistant = self._assistant
        return hints_for(
            assistant.names(), assistant.question(channel=CHANNEL), self._wake_phrase, assistant.subjects()
        )

    @cached_property
    def _utterance(self) -> Utterance:
        return self._recogniser.begin(self._hints)

    def _feed(self, *sound: Samples) -> None:
        """The hints come from the database. While that fails the sound is kept, or "twenty six" might become six."""
        self._backlog += sound
        if self.ignored or not self._backlog:
            return
        so_far, self._backlog = self._utterance.feed(joined(self._backlog)), []
        if so_far:
            self._next_caption_at = math.inf  # It gives its own.
            self._show(self._without_wake_phrase(so_far))

    def _caption_so_far(self) -> None:
        """This also settles the earlier parts of a long turn."""
        if self.ignored or self.draft or self._next_caption_at == math.inf:
            return
        started = time.perf_counter()
        words = self._utterance.transcript().text.split()[:-1]  # The last is cut short.
        self._next_caption_at = self.seconds + max(_CAPTION_SECONDS, (time.perf_counter() - started) / _CAPTION_SHARE)
        if words:
            self._show(self._without_wake_phrase(" ".join(words)))

    def _without_wake_phrase(self, words: str) -> str:
        rest = after_wake_phrase(words, self._wake_phrase, expected=self._woken)
        self._woken |= rest is not None
        self.addressed |= self._woken
        return words if rest is None else rest

    def _show(self, words: str) -> None:
        if self.addressed and not self.ignored and words != self._caption:
            self._caption = words
            self._on_caption(words)
            if self._voice and (opening := likely_opening(words)):
                self._voice.get_ready_to_say(opening)

    def _make_draft(self, edition: int | None) -> PartialTurn:
        blip = self._spoken_seconds < (_SHORTEST_SOUND_SECONDS if self.addressed else _SHORTEST_WORD_SECONDS)
        if blip or self.ignored or edition not in (None, self._edition):
            return PartialTurn()
        started = time.perf_counter()
        self._feed()
        transcript = self._utterance.transcript()
        heard, hearing = interpret(transcript, self._hints)
        words = self._without_wake_phrase(heard)
        if not self.addressed:  # Overheard talk goes no further, not even to the embedder.
            return PartialTurn(words)
        recognise_ms = 1000 * (time.perf_counter() - started)
        draft = self._understood(heard, hearing, edition)
        if draft.words and not draft.unfinished and edition == self._edition:
            if deserves_second_hearing(transcript, words, hearing, _reader(draft)):
                heard, hearing = heard_again(transcript, self._hints)
                recognise_ms = 1000 * (time.perf_counter() - started)
                draft = self._understood(heard, hearing, edition)
            draft = self._rehearsed(draft)
        return replace(draft, recognise_ms=recognise_ms)

    def _understood(self, heard: str, hearing: Hearing, edition: int | None) -> PartialTurn:
        words = self._without_wake_phrase(heard)
        self._show(words)
        hearing = replace(hearing, alternatives=tuple(map(self._without_wake_phrase, hearing.alternatives)))
        if self.muffled:
            hearing = replace(hearing, unsure_words=frozenset(map(bare, words.split())))
        trails_off = unfinished(words) if words else bool(heard)  # The wake phrase alone is a beginning.
        draft = PartialTurn(words, hearing, True, trails_off, ending=Ending.TRAILING if trails_off else Ending.ORDINARY)
        if not words or trails_off or edition != self._edition or self._assistant.settings.provider != "local":
            return draft
        return replace(draft, prepared=self._prepare(words, hearing))

    def _rehearsed(self, draft: PartialTurn) -> PartialTurn:
        """With its reply, whose first clause is being made, and the silence that it calls for."""
        outcome = self._assistant.rehearse(draft.prepared) if draft.prepared and self._voice else None
        reply = clauses(outcome.reply) if outcome else []
        if self._voice and reply:
            self._voice.get_ready_to_say(reply[0])
        words = draft.prepared.words if draft.prepared else draft.words
        return replace(draft, ending=ending_of(words, draft.hearing, outcome, _reader(draft)), reply=reply)

    def _prepare(self, words: str, hearing: Hearing) -> Prepared:
        prepared = self._assistant.prepare(words, channel=CHANNEL, hearing=hearing)
        # The worker has been through that commit by now.
        if (earlier := self._follows) and earlier.prepared and not earlier.result.exception():
            return continued(self._assistant, earlier.prepared, earlier.result.result(), prepared)
        return prepared

    def _commit(self, draft: PartialTurn) -> TurnResult:
        if draft.prepared:
            result = self._assistant.commit(draft.prepared)
        else:
            result = self._assistant.turn(draft.words, channel=CHANNEL, hearing=draft.hearing)
        return replace(result, timings_ms={**result.timings_ms, "recognise": draft.recognise_ms})


def likely_opening(words: str) -> str | None:
    """An expense is read back from what it was for, so that word can be made before the turn is understood."""
    things = [word for word in map(bare, words.split()) if word in things_bought()]
    return f"{things[0].capitalize()}," if len(things) == 1 and numbers_in(words) else None


def _reader(draft: PartialTurn) -> Read:
    """The one that understood it, which still has its reading."""
    return reader_for(draft.prepared.context) if draft.prepared else read
