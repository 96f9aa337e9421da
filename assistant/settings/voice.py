"""Listening and speaking on the device."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field


class VoiceSettings(BaseModel, defer_build=True):
    engine: Literal["whisper", "vosk", "realtime"] = Field(
        "whisper", description="What hears you: whisper or vosk on this device, or realtime at OpenAI."
    )
    whisper_model: Literal["base", "small"] = Field(
        "base", description="The Whisper that hears first. Small hears better, and takes three times as long."
    )
    vosk_model: Path | None = Field(None, description="A folder that holds a Vosk model. Unset, one is downloaded.")
    voice: str = Field(
        "en_US-ljspeech-medium", description="The Piper voice for replies: its name, or the path of an .onnx file."
    )
    speak_replies: bool = Field(True, description="Whether the app says its replies aloud.")
    input_device: str | None = Field(
        None,
        coerce_numbers_to_str=True,
        description="The microphone: a number or part of a name from `quipu devices`. Unset, the system's.",
    )
    output_device: str | None = Field(
        None, coerce_numbers_to_str=True, description="The loudspeaker, named the same way. Unset, the system's."
    )
    hands_free: bool = Field(False, description="Start the app listening for the wake phrase.")
    wake_phrase: str = Field(
        "hey Quipu", max_length=60, description="Opens a hands-free conversation. If empty, only the key does."
    )
    conversation_seconds: float = Field(
        8, ge=1, le=600, description="How long a silence closes a conversation, or ends the wait for an answer."
    )
    silence_ms: int = Field(600, ge=200, le=5000, description="How long a pause ends a finished sentence.")
    echo: Literal["cancel", "half-duplex", "headphones"] = Field(
        "cancel",
        description="How Quipu avoids hearing itself: cancel, half-duplex (deaf while it speaks) or headphones.",
    )
