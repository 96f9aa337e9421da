"""Whether voice can work here, for `quipu doctor`. Nothing is downloaded or recorded."""

from dataclasses import dataclass
from pathlib import Path

from assistant import downloads
from assistant.errors import QuipuError
from assistant.settings import Settings
from audio.devices.finding import DeviceUnavailable, Kind
from audio.devices.streams import Loudspeaker, Microphone
from audio.downloads import OnProgress
from audio.hearing.intonation import fetch_intonation
from audio.hearing.recognisers.loading import hears_twice
from audio.hearing.recognisers.vosk_model import fetch_vosk, vosk_folder
from audio.hearing.recognisers.whisper_model import LARGE, fetch_whisper, whisper_folder
from audio.quiet import native_output_to
from audio.speaking.voice import VOICES_REPO, Voice, fetch_voice, voice_in_repo

_FETCH_AGAIN = "Run `quipu doctor --download`."
_NOT_YET = "not downloaded yet; the app fetches it when it starts"


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    remedy: str = ""


def voice_checks(settings: Settings) -> list[Check]:
    with native_output_to():
        devices = [_device("input", settings.input_device), _device("output", settings.output_device)]
    return [*devices, _recogniser(settings), _voice(settings.voice)]


def fetch_models(settings: Settings, on_progress: OnProgress | None = None) -> None:
    """Download what the settings will need, so that voice works offline."""
    if settings.engine != "vosk":
        fetch_whisper(settings.whisper_model, on_progress)
    elif not settings.vosk_model:
        fetch_vosk(on_progress=on_progress)
    fetch_voice(settings.voice, on_progress)
    fetch_intonation(on_progress)
    if hears_twice(settings):
        fetch_whisper(LARGE, on_progress)


def _device(kind: Kind, chosen: str | None) -> Check:
    name = "Microphone" if kind == "input" else "Loudspeaker"
    try:
        stream = Microphone(chosen) if kind == "input" else Loudspeaker(chosen)
    except DeviceUnavailable as error:
        return Check(name, False, error.what, error.remedy)
    stream.close()
    return Check(name, True, f"{stream.device.name}, {stream.device.rate:,} Hz")


def _recogniser(settings: Settings) -> Check:
    if settings.engine == "vosk" and settings.vosk_model:
        if not (settings.vosk_model.expanduser() / "am" / "final.mdl").is_file():
            remedy = "Set vosk_model to an unpacked model's folder, or unset it."
            return Check("Recogniser", False, f"{settings.vosk_model} is not a Vosk model.", remedy)
        return Check("Recogniser", True, f"Vosk, {settings.vosk_model}")
    name, folder = f"Whisper {settings.whisper_model}", whisper_folder(settings.whisper_model)
    if settings.engine == "vosk":
        name, folder = "Vosk", vosk_folder()
    for model in (folder, whisper_folder(LARGE)) if hears_twice(settings) else (folder,):
        if file := downloads.damaged_file(model, afresh=True):
            return Check("Recogniser", False, f"{model / file} is damaged.", _FETCH_AGAIN)
    if hears_twice(settings) and folder.is_dir() and not whisper_folder(LARGE).is_dir():
        return Check("Recogniser", True, f"{name}, {folder}; Whisper {LARGE} is {_NOT_YET}")
    return Check("Recogniser", True, f"{name}, {folder if folder.is_dir() else _NOT_YET}")


def _voice(name: str) -> Check:
    remedy = "Set voice to a Piper voice, or unset it."
    try:
        filename = voice_in_repo(name)
    except QuipuError as error:
        return Check("Voice", False, str(error), remedy)
    if filename is None and not Path(name).expanduser().is_file():
        return Check("Voice", False, f"There is no file {name}.", remedy)
    if filename and not all(downloads.cached(VOICES_REPO, each) for each in (filename, f"{filename}.json")):
        return Check("Voice", True, f"{name}, {_NOT_YET}")
    if filename and any(downloads.is_damaged(VOICES_REPO, each) for each in (filename, f"{filename}.json")):
        return Check("Voice", False, f"The download of {name} is damaged.", _FETCH_AGAIN)
    try:
        Voice(name)  # Only the usual voices have a digest.
    except QuipuError as error:
        return Check("Voice", False, str(error), remedy)
    return Check("Voice", True, name)
