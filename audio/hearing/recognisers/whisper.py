"""Whisper, made to write numbers as words: left alone, it hears "forty two fifty" as 4250."""

import math
import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import Any

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from assistant.downloads import discard
from assistant.providers.large import trim_heap
from audio.downloads import OnProgress
from audio.hearing.recognisers.prompts import BEFORE_A_TURN, BEFORE_AN_AMOUNT, BEFORE_FIGURES, repeats_a_prompt
from audio.hearing.recognisers.protocol import Hints, Transcript, Word
from audio.hearing.recognisers.repeats import is_a_number_twice, likeness_of_halves, without_repeats
from audio.hearing.recognisers.spectrogram import log_mel
from audio.hearing.recognisers.whisper_model import TOKENIZER, TakingTurns, fetch_whisper, load_whisper
from audio.hearing.vocabulary import NUMBERS, UNITS, bare, numbers_in
from audio.samples import RATE, Samples, joined

# Time grows with the window, but with less silence than this after the speech the decoder loops.
_SHORTEST_WINDOW_SECONDS = 6
_PADDING_SECONDS = 2
_FULL_WINDOW_SECONDS = 30
# In the shortest window, a lone word is repeated two times in five.
_A_WORD_SECONDS = 1.8
_WINDOW_FOR_A_WORD_SECONDS = 10
# Longer speech is cut at its quietest moment between these, since memory grows with the square of the window.
_PIECE_SECONDS = (8, 15)
_TOKENS_PER_SECOND = 7
_BEAM, _TOKENS_IN_BEAM = 8, 700  # Each token in each hypothesis, the prompt's too, takes memory.
_MAX_NAME_TOKENS, _MAX_SUBJECT_TOKENS = 80, 40
_COMMON_TOKENS = 12_000  # They are numbered from the commonest.
_NO_SPEECH = 0.6
_LEAST_CONFIDENCE = 0.15
# Another number is followed up when its odds against the chosen word are this good, and reported when they stay so.
_WORTH_FOLLOWING = 0.1
_TORN = 0.15
_SHAKY_NUMBER = 0.35  # Less confident than this, any rival is reported.
_SAID_TWICE = 0.45  # The likeness of a sound's halves.
_AMOUNT_HEAD_START = 20  # After "how much?", a number is this many times likelier than Whisper thinks.

# Given music or noise, Whisper repeats its prompt, a little less surely than it hears speech.
_PARROT_NO_SPEECH = 0.1
_PARROT_CONFIDENCE = 0.7
_GUESS_NO_SPEECH, _GUESS_CONFIDENCE = 0.35, 0.3  # Or it strays from the prompt, less surely still.


@dataclass(frozen=True)
class _Decoded:
    words: tuple[Word, ...]
    lengths: list[int]  # Of each word, in tokens.
    tokens: list[int]
    chances: NDArray[np.float32]  # Of each token.
    number_chances: NDArray[np.float32]  # Of every number word, in each token's place.
    no_speech: float
    lost: bool  # It rambled on until it was stopped.

    @property
    def text(self) -> str:
        return Transcript(self.words).text

    def cut(self, words: int) -> "_Decoded":
        end = sum(self.lengths[:words])
        return replace(
            self,
            words=self.words[:words],
            lengths=self.lengths[:words],
            tokens=self.tokens[:end],
            chances=self.chances[:end],
            number_chances=self.number_chances[:end],
        )

    @property
    def shaky(self) -> bool:
        return any(word.confidence < _SHAKY_NUMBER and numbers_in(word.text) for word in self.words)

    @property
    def parroted(self) -> bool:
        unsure = self.log_chance < math.log(_PARROT_CONFIDENCE) * len(self.chances)
        guessed = self.log_chance < math.log(_GUESS_CONFIDENCE) * len(self.chances)
        return (repeats_a_prompt(self.text) and unsure and self.no_speech > _PARROT_NO_SPEECH) or (
            guessed and self.no_speech > _GUESS_NO_SPEECH
        )

    @property
    def log_chance(self) -> float:
        return float(np.log(self.chances + 1e-12).sum())


class Whisper:
    def __init__(self, size: str = "base", on_progress: OnProgress | None = None) -> None:
        folder = fetch_whisper(size, on_progress)
        self.model = load_whisper(folder)
        self._multilingual = self.model.is_multilingual
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        except Exception as error:  # The tokenizer raises nothing narrower.
            raise discard(folder, error) from error
        vocabulary: dict[str, int] = self.tokenizer.get_vocab(with_added_tokens=False)
        # Tokens are stored as bytes, which is why £, € and ¥ look so odd.
        figures = re.compile(r"[0-9$]|Â£|âĤ¬|Â¥")
        self.suppressed = [-1, *(token for text, token in vocabulary.items() if figures.search(text))]
        self.numbers = [self.encode(word)[0] for word in sorted(NUMBERS)]

    def taking_turns(self) -> "Whisper":
        """For the second of two, since both and memory's judge would not fit."""
        other = copy(self)
        other.model = TakingTurns(self.model)
        return other

    def begin(self, hints: Hints) -> "_Utterance":
        return _Utterance(self, hints)

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(f" {text}", add_special_tokens=False).ids)

    def starts_word(self, token: int) -> bool:
        return str(self.tokenizer.id_to_token(token)).startswith("Ġ")

    def special(self, name: str) -> int:
        return int(self.tokenizer.encode(f"<|{name}|>", add_special_tokens=False).ids[0])

    def prompt(self, hints: Hints, example: str) -> list[int]:
        # A common word needs no help, and whatever is in the prompt is more easily imagined.
        rare = [word for word in hints.subjects if (ids := self.encode(word))[1:] or ids[0] > _COMMON_TOKENS]
        subjects = self._listed(rare, _MAX_SUBJECT_TOKENS)
        wake_phrase = [hints.wake_phrase[0].upper() + hints.wake_phrase[1:]] if hints.wake_phrase else []
        names = self._listed([*wake_phrase, *hints.names], _MAX_NAME_TOKENS)
        task = ["startoftranscript", "en", "transcribe"] if self._multilingual else ["startoftranscript"]
        return [self.special("startofprev"), *subjects, *names, *self.encode(example), *map(self.special, task)]

    def _listed(self, words: Sequence[str], most_tokens: int) -> list[int]:
        """As many of the first as fit."""
        fitting = sum(size <= most_tokens for size in accumulate(len(self.encode(f"{word},")) for word in words))
        return self.encode(f"{', '.join(words[:fitting])}.") if fitting else []


class _Utterance:
    def __init__(self, whisper: Whisper, hints: Hints) -> None:
        self._whisper = whisper
        self._hints = hints
        self._waiting: list[Samples] = []
        self._settled: list[Transcript] = []

    def feed(self, samples: Samples) -> None:
        self._waiting.append(samples)

    def transcript(self) -> Transcript:
        sound = joined(self._waiting)
        while len(sound) > _PIECE_SECONDS[1] * RATE:
            cut = _quietest_moment(sound)
            self._settled.append(self._hear(sound[:cut]))
            sound = sound[cut:]
        self._waiting = [sound]
        last = self._hear(sound)
        return _in_a_row([*self._settled, last]) if self._settled else last

    def _hear(self, sound: Samples) -> Transcript:
        shortest = _WINDOW_FOR_A_WORD_SECONDS if len(sound) < _A_WORD_SECONDS * RATE else _SHORTEST_WINDOW_SECONDS
        window = max(shortest, math.ceil(len(sound) / RATE + _PADDING_SECONDS))
        for seconds in (window, min(2 * window, _FULL_WINDOW_SECONDS)):
            if (transcript := _Window(self._whisper, self._hints, sound, seconds).transcript()) is not None:
                return transcript
        return Transcript()


class _Window:
    """One piece of sound, encoded once and then read as often as need be."""

    def __init__(self, whisper: Whisper, hints: Hints, sound: Samples, seconds: int) -> None:
        self._whisper = whisper
        self._hints = hints
        self._sound = sound
        self._prompt = whisper.prompt(hints, BEFORE_AN_AMOUNT if hints.wants_amount else BEFORE_A_TURN)
        self._head_start = _AMOUNT_HEAD_START if hints.wants_amount else 1
        self._max_tokens = 8 + round(len(sound) / RATE * _TOKENS_PER_SECOND)
        peak = max(float(np.abs(sound).max(initial=0)), 1e-4)
        self._mel = log_mel(sound * np.float32(0.5 / peak), seconds)

    @cached_property
    def _encoded(self) -> ctranslate2.StorageView:
        return self._whisper.model.encode(ctranslate2.StorageView.from_array(self._mel))

    def transcript(self) -> Transcript | None:
        """None if the decoder lost its way."""
        best = self._decode()
        unintelligible = self._merit(best) < math.log(_LEAST_CONFIDENCE) * len(best.chances)
        if best.no_speech > _NO_SPEECH or best.parroted or unintelligible:
            return Transcript()
        if best.lost:
            return None
        if not bare(best.text):
            return Transcript()
        best, rivals = self._without_stutter(best), []
        if (rival := self._rival(best)) and not rival.lost and numbers_in(rival.text) != 2 * numbers_in(best.text):
            if self._merit(rival) > self._merit(best) and (self._head_start > 1 or not rival.shaky):
                best, rival = rival, best
            if best.shaky or self._merit(rival) - self._merit(best) > math.log(_TORN):
                rivals.append(rival.text)
        words = best.words
        if bare(best.text) in NUMBERS and self._said_twice(best):  # Whisper took the repeat for a stammer.
            words, rivals = 2 * (replace(words[0], text=bare(best.text)),), [best.text, *rivals]
        return Transcript(words, tuple(rivals), cache(self._weigh), self._in_figures, n_best=self._n_best)

    def _without_stutter(self, decoded: _Decoded) -> _Decoded:
        """ "Fourteen fourteen" is an amount, but it is also how the decoder stutters. The sound tells which."""
        stutters = is_a_number_twice(decoded.text) and not self._said_twice(decoded)
        return decoded.cut(max(1, len(decoded.words) // 2)) if stutters else decoded

    def _said_twice(self, number: _Decoded) -> bool:
        """No amount is "six six"."""
        return numbers_in(number.text)[0] not in UNITS and likeness_of_halves(self._sound) > _SAID_TWICE

    def _in_figures(self) -> Transcript:
        written = self._decode(in_figures=True)
        return Transcript(() if written.lost else written.words, weigh=cache(self._weigh))

    def _merit(self, decoded: _Decoded) -> float:
        return decoded.log_chance + (math.log(self._head_start) if numbers_in(decoded.text) else 0)

    def _generate(self, start: Sequence[int] = (), in_figures: bool = False, **options: float) -> Any:
        before = self._whisper.prompt(self._hints, BEFORE_FIGURES) if in_figures else self._prompt
        prompt = [*before, self._whisper.special("notimestamps")]
        return self._whisper.model.generate(
            self._encoded,
            [[*prompt, *start]],
            # The prompt counts against the length, and the output stops at half of it.
            max_length=max(2 * self._max_tokens, self._max_tokens + len(prompt)),
            suppress_tokens=[-1] if in_figures else self._whisper.suppressed,
            **options,
        )[0]

    def _n_best(self) -> dict[str, float]:
        beam = max(2, min(_BEAM, _TOKENS_IN_BEAM // (len(self._prompt) + self._max_tokens)))
        found = self._generate(beam_size=beam, num_hypotheses=beam, return_scores=True, length_penalty=0)
        trim_heap()
        texts = (self._whisper.tokenizer.decode(tokens).strip() for tokens in found.sequences_ids)
        return dict(zip(texts, found.scores, strict=True))

    def _decode(self, start: Sequence[int] = (), *, in_figures: bool = False) -> _Decoded:
        result = self._generate(start, in_figures, beam_size=1, return_logits_vocab=True, return_no_speech_prob=True)
        tokens, steps = result.sequences_ids[0], result.logits[0]
        chances = np.zeros((len(tokens), 1 + len(NUMBERS)), np.float32)
        for step, token in enumerate(tokens):
            logits = np.asarray(steps[step]).ravel()
            weights = np.exp(logits - logits.max())
            chances[step] = weights[[token, *self._whisper.numbers]] / weights.sum()
        ends = [n for n, token in enumerate(tokens) if n and self._whisper.starts_word(token)] + [len(tokens)]
        words = [self._word(tokens[a:b], chances[a:b, 0]) for a, b in pairwise([0, *ends])]
        cut_short = len(steps) == len(tokens)
        kept = without_repeats([word.text for word in words], cut_short)
        return _Decoded(
            words=tuple(words),
            lengths=[b - a for a, b in pairwise([0, *ends])],
            tokens=tokens,
            chances=chances[:, 0],
            number_chances=chances[:, 1:],
            no_speech=result.no_speech_prob,
            lost=cut_short and kept == len(words),
        ).cut(kept)

    def _word(self, tokens: list[int], chances: NDArray[np.float32]) -> Word:
        decode = self._whisper.tokenizer.decode
        letters = [n for n, token in enumerate(tokens) if decode([token]).strip(" .,?!")]
        return Word(decode(tokens).strip(), float(chances[letters].prod()))

    def _rival(self, best: _Decoded) -> _Decoded | None:
        """The sentence as it goes on from the likeliest number word that was passed over."""
        odds = best.number_chances / best.chances[:, np.newaxis]
        for step, token in enumerate(best.tokens):
            chosen = bare(self._whisper.tokenizer.decode([token]))
            if chosen in NUMBERS:
                odds[step : step + 2, sorted(NUMBERS).index(chosen)] = 0  # Neither itself, nor its stutter.
        head_start = 1 if numbers_in(best.text) else self._head_start
        if not best.shaky and odds.max(initial=0) * head_start < _WORTH_FOLLOWING:
            return None
        step, number = divmod(int(odds.argmax()), odds.shape[1])
        return self._decode([*best.tokens[:step], self._whisper.numbers[number]])

    def _weigh(self, text: str) -> float:
        tokens = self._whisper.encode(text)
        aligned = self._whisper.model.align(self._encoded, self._prompt, [tokens], self._mel.shape[-1])[0]
        return float(np.log(np.array(aligned.text_token_probs) + 1e-12).sum())


def _quietest_moment(sound: Samples) -> int:
    tenth = RATE // 10
    first, last = (seconds * RATE for seconds in _PIECE_SECONDS)
    power = np.square(sound[first:last]).reshape(-1, tenth).sum(axis=1)
    return first + (int(np.convolve(power, np.ones(3), "valid").argmin()) + 1) * tenth + tenth // 2


def _in_a_row(pieces: list[Transcript]) -> Transcript:
    texts = [piece.text for piece in pieces]
    rivals = [" ".join([*texts[:at], rival, *texts[at + 1 :]]) for at, p in enumerate(pieces) for rival in p.rivals]
    return Transcript(tuple(word for piece in pieces for word in piece.words), tuple(rivals))
