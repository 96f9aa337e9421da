"""The on-device engine: it turns sound, keys and time into the transitions that `floor.py` draws.

One thread owns the devices and every decision. Other threads only queue orders for it, so nothing here is locked.
"""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial

from assistant.conversation.assistant import Assistant
from assistant.conversation.results import TurnResult
from assistant.downloads import DownloadStopped
from assistant.settings import Settings
from audio.devices.rig import Rig
from audio.devices.streams import BLOCK_SECONDS
from audio.engine import Caption, Downloading, Level, MicState, Notice, OnEvent, Problem, StateChanged, TurnFinished
from audio.hearing.activity import SpeechDetector
from audio.hearing.interpreting import MAX_SPEECH_SECONDS
from audio.local.devices import Devices
from audio.local.ending import EARLY_SECONDS, JUDGED_SECONDS, Ending, seconds_to_end
from audio.local.floor import Conversation, Floor, Hearing
from audio.local.models import Models, problem
from audio.local.spoken_turn import EndedTurn, PartialTurn, SpokenTurn
from audio.local.worker import Worker
from audio.samples import Samples, joined, level
from audio.speaking.aloud import clauses
from audio.speaking.playback import Speech

_LEAD_IN_SECONDS = 0.4  # Speech is noticed a little after it begins.
_WAKE_PHRASE_WITHIN_SECONDS = 3.0
_DOZE_SECONDS = 0.12  # While waiting for the wake phrase. Sound costs less to handle in batches.
_LEVEL_SECONDS = 0.1
_REST_AFTER_FAILURE_SECONDS = 0.2


class DeviceEngine:
    def __init__(self, assistant: Assistant, settings: Settings, on_event: OnEvent) -> None:
        self._assistant = assistant
        self._settings = settings
        self._emit = on_event
        self._orders: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="listening", daemon=True)
        self._closed = False

        self._rig = Rig(settings, on_event)
        self._detector = SpeechDetector()
        self._worker = Worker("hearing", on_done=lambda: self._orders.put(lambda: None))
        self._models = Models(settings, self._worker, on_event, self._report_progress)
        self._devices = Devices(settings, self._rig, self._models)

        self._floor = Floor()
        self._conversation = Conversation()
        self._commits: deque[Future[TurnResult]] = deque()
        self._last_turn: EndedTurn | None = None
        self._hands_free = settings.hands_free
        self._shown: MicState | None = None

        self._lead_in: deque[Samples] = deque(maxlen=round(_LEAD_IN_SECONDS / BLOCK_SECONDS))
        self._listen_from = 0.0
        self._next_level_at = 0.0

    def start(self) -> None:
        if self._thread.ident is None and not self._closed:
            self._thread.start()

    def toggle_listening(self) -> None:
        self._orders.put(self._on_talk_key)

    def set_hands_free(self, on: bool) -> None:
        self._orders.put(partial(self._on_hands_free, on))

    def set_muted(self, muted: bool) -> None:
        self._orders.put(partial(self._on_mute, muted))

    def interrupt(self) -> None:
        self._orders.put(self._on_interrupt)

    def say(self, reply: str) -> None:
        self._orders.put(lambda: self._speak(clauses(reply)))

    def close(self) -> None:
        self._closed = True
        self._orders.put(lambda: None)
        if self._thread.ident is None:
            self._worker.close(timeout=1)
            self._models.close()
        elif self._thread is not threading.current_thread():
            self._thread.join()

    # The loop

    def _run(self) -> None:
        self._show(MicState.LOADING)
        self._attempt(self._devices.set_up)
        while not self._closed:
            self._attempt(self._step)
        self._drop_turn()
        self._floor.stop_speaking()
        self._devices.close()
        self._worker.close(timeout=60 if self._commits else 5)
        self._models.close()
        self._attempt(self._collect_commits)

    def _attempt(self, action: Callable[[], None]) -> None:
        try:
            action()
        except Exception as error:
            self._emit(problem(error))
            self._drop_turn()
            if self._floor.speech and self._floor.speech.held:
                self._floor.stop_speaking()
            self._conversation.close()
            time.sleep(_REST_AFTER_FAILURE_SECONDS)

    def _step(self) -> None:
        self._obey()
        # A reply is waiting on this thread at those times, so it does not sit out a whole block.
        hurried = bool(self._commits) or self._shown is MicState.THINKING
        if not self._awaiting_verdict() and (block := self._rig.read(0.002 if hurried else 0.03)) is not None:
            self._hear(block)
        if hearing := self._floor.hearing:
            self._follow(hearing)
        self._collect_commits()
        self._keep_time()
        self._arrange_devices()
        self._show(self._current_state())

    def _obey(self) -> None:
        reading = self._rig.listening and not self._awaiting_verdict()
        wait = 0 if reading else BLOCK_SECONDS if self._floor.speech else 0.25
        if not wait and self._shown is MicState.WAITING and not self._floor.turn and self._rig.drained:
            wait = _DOZE_SECONDS
        try:
            order = self._orders.get(timeout=wait)
        except queue.Empty:
            return
        order()

    def _awaiting_verdict(self) -> bool:
        """Whether what follows is for Quipu depends on this turn, so the microphone's sound waits in its queue."""
        hearing = self._floor.hearing
        if hearing is None or hearing.turn.addressed or hearing.turn.ignored:
            return False
        verdict = hearing.wake_check or (hearing.turn.draft if self._has_ended(hearing.turn) else None)
        return verdict is not None and not verdict.done()

    def _keep_time(self) -> None:
        if (speech := self._floor.speech) and speech.over:
            if not speech.deaf:
                self._devices.heard_no_echo()
            self._floor.stop_speaking()
        if not self._conversation.is_open or self._floor.hearing:
            return
        if self._floor.speech or self._commits:
            self._conversation.prolong(self._settings.conversation_seconds)
        else:
            self._conversation.fall_silent(self._rig.heard_at)

    def _arrange_devices(self) -> None:
        if self._rig.fault:
            self._drop_turn()
            self._conversation.close()
        talking = self._conversation.is_open
        to_listen, to_reply = talking or bool(self._wake_phrase), talking or bool(self._commits)
        if self._devices.arrange(to_listen=to_listen, to_reply=to_reply, speaking=self._floor.speech is not None):
            self._lead_in.clear()
            self._detector.reset()

    @property
    def _wake_phrase(self) -> str:
        return self._settings.wake_phrase.strip() if self._hands_free else ""

    def _current_state(self) -> MicState:
        turn = self._floor.turn
        turn = turn if turn and turn.addressed and not turn.ignored else None
        ranked = {
            MicState.LOADING: self._models.loading,
            MicState.MUTED: self._devices.muted,
            MicState.UNAVAILABLE: not self._devices.can_listen,
            MicState.THINKING: self._has_ended(turn) if turn else bool(self._commits),
            MicState.SPEAKING: self._floor.speech is not None,
            MicState.LISTENING: self._conversation.is_open,
            MicState.WAITING: bool(self._wake_phrase),
        }
        return next((state for state, holds in ranked.items() if holds), MicState.OFF)

    def _show(self, state: MicState) -> None:
        if state is not self._shown:
            self._shown = state
            self._emit(StateChanged(state))

    def _report_progress(self, name: str, done_bytes: int, total_bytes: int) -> None:
        if self._closed:
            raise DownloadStopped
        self._emit(Downloading(name, done_bytes, total_bytes))

    # Keys

    def _on_talk_key(self) -> None:
        self._devices.try_again(speaking=self._floor.speech is not None)
        was_listening = self._shown is MicState.LISTENING
        self._floor.stop_speaking()
        if self._devices.muted:
            self._emit(Notice("The microphone is muted."))
        elif self._models.recogniser.loading:
            self._emit(Notice("The speech model is still loading. Typing works meanwhile."))
        elif was_listening:
            self._conversation.press_key()
        elif self._devices.can_listen and self._shown is not MicState.THINKING:
            self._drop_turn()
            self._open_conversation()
            self._listen_from = time.monotonic() - _LEAD_IN_SECONDS

    def _on_hands_free(self, on: bool) -> None:
        self._hands_free = on
        if not on and not (self._floor.turn and self._floor.turn.addressed):
            self._drop_turn()
            self._conversation.after_reply(stay_open=False)

    def _on_mute(self, muted: bool) -> None:
        self._devices.muted = muted
        if muted:
            self._drop_turn()
            self._conversation.close()

    def _on_interrupt(self) -> None:
        if not self._floor.speech and not self._commits:
            self._conversation.close()
        self._drop_turn()
        self._floor.stop_speaking()

    def _open_conversation(self) -> None:
        self._conversation.open(self._settings.conversation_seconds)

    # Listening

    def _hear(self, block: Samples) -> None:
        now = self._rig.heard_at
        if self._conversation.reached_key(now):
            self._end_by_key()
        if now >= self._next_level_at and self._shown in (MicState.LISTENING, MicState.WAITING):
            self._next_level_at = now + _LEVEL_SECONDS
            self._emit(Level(level(block)))
        reply = self._floor.sounding_at(now)
        if now < self._listen_from or (reply and reply.deaf):
            return
        self._detector.feed(block)
        self._lead_in.append(block)
        sounding = self._floor.hearing.early_reply if self._floor.hearing else self._floor.speech
        if sounding and self._detector.stirring:
            sounding.hesitate()
        if self._floor.turn:
            self._floor.turn.add(block, now if self._detector.speaking else None)
        elif self._detector.speaking and (recogniser := self._models.recogniser.ready):
            turn = SpokenTurn(
                self._assistant,
                recogniser,
                self._models.voice.ready,
                self._worker,
                wake_phrase=self._wake_phrase,
                addressed=self._conversation.is_open,
                on_caption=lambda words: self._emit(Caption(words)),
                follows=self._last_turn if self._last_turn and self._last_turn.may_go_on_at(now) else None,
            )
            turn.muffled = reply is not None and self._rig.may_muffle
            turn.add(joined(list(self._lead_in)))
            self._floor.start_hearing(turn, talked_over=reply)

    def _end_by_key(self) -> None:
        if (turn := self._floor.turn) and not turn.ignored:
            turn.ended = True
        else:
            self._drop_turn()
            self._conversation.close()

    def _follow(self, hearing: Hearing) -> None:
        turn = hearing.turn
        if turn.draft is None:  # The speech has gone on.
            hearing.stop_early_reply()
        if turn.ignored:
            if self._detector.quiet_seconds > _LEAD_IN_SECONDS:
                self._drop_turn()
            return
        if turn.seconds - self._detector.quiet_seconds > MAX_SPEECH_SECONDS:
            turn.ignore()
            self._emit(Problem(f"That ran past {MAX_SPEECH_SECONDS} seconds, so nothing was recorded.", "Say less."))
            return
        if not turn.addressed and turn.seconds > _WAKE_PHRASE_WITHIN_SECONDS:
            hearing.wake_check = hearing.wake_check or turn.look_for_wake_phrase()
            if hearing.wake_check.done() and not hearing.wake_check.result().addressed:
                turn.ignore()
            return
        if turn.addressed:
            if not self._conversation.is_open:
                self._open_conversation()
            self._devices.ready_to_reply()
        if turn.ended or self._detector.paused:  # Any pause may be the last.
            draft = turn.read()
            quiet = self._detector.quiet_seconds
            if turn.addressed and quiet >= self._settings.silence_ms / 1000 - JUDGED_SECONDS:
                turn.listen_to_its_end(self._models.sounds_unfinished, quiet)
            if draft.done() and self._has_ended(turn):
                self._finish(hearing, draft.result())
            elif draft.done() and turn.ending is Ending.CLEAR:
                self._reply_early(hearing, draft.result())

    def _reply_early(self, hearing: Hearing, draft: PartialTurn) -> None:
        """Only if Quipu can listen through its own voice, so that nothing is lost should the speech go on."""
        rig, voice = self._rig, self._models.voice.ready
        if not (hearing.may_reply_early and voice and rig.loudspeaker and self._settings.speak_replies):
            return
        due = self._detector.quiet_seconds >= self._settings.silence_ms / 1000 - EARLY_SECONDS
        if due and not (self._detector.stirring or rig.half_duplex or rig.may_muffle or hearing.talked_over):
            hearing.may_reply_early = False
            hearing.early_reply = Speech(draft.reply, voice, rig.loudspeaker, deaf=False, held=True)

    def _has_ended(self, turn: SpokenTurn) -> bool:
        needed = seconds_to_end(turn.ending, self._settings.silence_ms)
        return turn.ended or (self._detector.quiet_seconds >= needed and not self._detector.stirring)

    def _finish(self, hearing: Hearing, draft: PartialTurn) -> None:
        turn, talked_over, unsaid = hearing.turn, hearing.talked_over, hearing.unsaid
        early_reply, hearing.early_reply = hearing.early_reply, None
        self._drop_turn()
        if talked_over and not turn.ended and turn.could_be_echo(draft, talked_over, unsaid):
            self._devices.heard_an_echo()
            self._speak(unsaid, deaf=True)
        elif draft.addressed and draft.words:
            self._commits.append(turn.commit(draft))
            self._last_turn = EndedTurn(draft.prepared, self._commits[-1], turn.last_spoken_at)
            if early_reply:
                self._floor.start_speaking(early_reply)
        elif draft.unfinished:  # The wake phrase alone.
            self._open_conversation()
        elif turn.ended:
            self._conversation.close()
        else:
            self._speak(unsaid)

    def _drop_turn(self) -> None:
        if (turn := self._floor.stop_hearing()) and turn.addressed:
            self._emit(Caption(""))
        self._lead_in.clear()

    # Replying

    def _collect_commits(self) -> None:
        while self._commits and self._commits[0].done():
            result = self._commits.popleft().result()
            self._conversation.after_reply(stay_open=self._hands_free or result.expects_answer)
            self._conversation.prolong(self._settings.conversation_seconds)
            reply, begun = clauses(result.reply), self._floor.speech
            try:
                if begun and begun.held and begun.clauses == reply:
                    begun.held = False
                else:
                    self._speak(reply)
            finally:  # Or the user would say it again.
                self._emit(TurnFinished(result))

    def _speak(self, reply: Sequence[str], *, deaf: bool = False) -> None:
        if not reply or self._closed or not self._settings.speak_replies:
            return
        if (hearing := self._floor.hearing) and hearing.turn.addressed:
            hearing.unsaid = reply
            return
        self._drop_turn()
        self._floor.stop_speaking()
        if loudspeaker := self._rig.open_loudspeaker():
            self._models.voice.want()
            if voice := self._models.voice.ready:
                self._floor.start_speaking(Speech(reply, voice, loudspeaker, deaf=deaf or self._rig.half_duplex))
