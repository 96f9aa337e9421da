"""The engine's care of its devices: when each is opened, closed and looked for again, and which models follow."""

from assistant.settings import Settings
from audio.devices.rig import Rig
from audio.local.models import Models

_ECHOES_BEFORE_HALF_DUPLEX = 3


class Devices:
    """For the engine's thread."""

    def __init__(self, settings: Settings, rig: Rig, models: Models) -> None:
        self._settings = settings
        self._rig = rig
        self._models = models
        self._echoes = 0  # In a row.
        self.muted = False

    @property
    def can_listen(self) -> bool:
        return not (self.muted or self._rig.fault) and self._models.recogniser.ready is not None

    def set_up(self) -> None:
        """No model is downloaded for a device that is not there."""
        self._rig.open_microphone()
        self._rig.close_microphone()
        if self._settings.speak_replies and self._rig.open_loudspeaker():
            self._rig.close_loudspeaker()
            self._models.voice.want()
            self._rig.load_echo_canceller()
        if not self._rig.fault:  # Last, since the large model's download follows it.
            self._models.want_to_hear()

    def arrange(self, *, to_listen: bool, to_reply: bool, speaking: bool) -> bool:
        """Keep open only what is wanted. True if listening starts afresh."""
        if not speaking and not self.muted:  # Looking for a microphone closes the loudspeaker.
            self._rig.recover()
        if not self._rig.fault:
            self._models.want_to_hear()
        wanted = to_listen and self.can_listen
        afresh = wanted and not self._rig.listening
        if wanted:
            self._rig.open_microphone()
        else:
            self._rig.close_microphone()
        if not (speaking or to_reply):
            self._rig.close_loudspeaker()
        return afresh

    def try_again(self, *, speaking: bool) -> None:
        self._rig.recover(at_once=not speaking)
        self._models.try_again()

    def ready_to_reply(self) -> None:
        if self._models.voice.ready and not self._rig.loudspeaker_failed:
            self._rig.open_loudspeaker()

    def heard_an_echo(self) -> None:
        self._echoes += 1
        self._rig.relearn_room()
        if self._echoes >= _ECHOES_BEFORE_HALF_DUPLEX and self._settings.echo == "cancel":
            self._rig.stop_cancelling("Quipu keeps hearing itself.")

    def heard_no_echo(self) -> None:
        self._echoes = 0

    def close(self) -> None:
        self._rig.close_microphone()
        self._rig.close_loudspeaker()
