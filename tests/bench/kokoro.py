"""Kokoro, for voices more natural than Piper's. Its voice files are not on the hub, but in its makers' kokoro-js."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from piper.phonemize_espeak import EspeakPhonemizer

from audio.samples import resample
from audio.speaking.aloud import in_words

REPO, RATE = "onnx-community/Kokoro-82M-v1.0-ONNX", 24_000


@cache
def _model():
    vocabulary = json.loads(Path(hf_hub_download(REPO, "tokenizer.json")).read_bytes())["model"]["vocab"]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(hf_hub_download(REPO, "onnx/model_quantized.onnx"), options), vocabulary


def kokoro_speech(text, voice_file):
    session, vocabulary = _model()
    accent = "en-gb-x-rp" if voice_file.name.startswith("b") else "en-us"
    phonemes = " ".join(map("".join, EspeakPhonemizer().phonemize(accent, in_words(text))))
    ids = [vocabulary[each] for each in phonemes if each in vocabulary]
    style = np.fromfile(voice_file, np.float32).reshape(-1, 1, 256)[len(ids)]
    sound = session.run(None, {"input_ids": [[0, *ids, 0]], "style": style, "speed": np.ones(1, np.float32)})[0][0]
    return resample(sound * np.float32(0.5 / np.abs(sound).max()), RATE)
