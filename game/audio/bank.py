"""Synthesises the sounds that assets/art/sounds.toml scores, and the ambience."""

import threading
import tomllib
import zlib
from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from assets import ASSETS
from game.audio.instruments import INSTRUMENTS, RATE_HZ, NoteSynth, Samples, band_noise, normalised
from game.errors import LanestepError

AMBIENCE_PEAK = 0.08
BLOCK_SAMPLES = 441  # the grain of a clip's envelope, 10 ms
_AMBIENCE_SAMPLES = 1 << 20  # 24 s
_ECHO_S = 0.5

Share = Annotated[float, msgspec.Meta(gt=0, le=1)]


class Note(NamedTuple):
    instrument: str
    hz: Annotated[float, msgspec.Meta(ge=20, le=12_000)]
    seconds: Annotated[float, msgspec.Meta(ge=0.01, le=10)]
    at_s: Annotated[float, msgspec.Meta(ge=0, le=10)] = 0.0
    level: Share = 1.0


class Score(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    peak: Share
    notes: Annotated[tuple[Note, ...], msgspec.Meta(min_length=1)]
    echo: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0


class Clip(NamedTuple):
    samples: NDArray[np.int16]
    ceiling: list[float]  # by block: no sample from there to the end is louder


@cache
def read_scores(path: Path = ASSETS / "art" / "sounds.toml") -> dict[str, Score]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise LanestepError(f"{path}: {error}") from error
    scores = {}
    for name, table in tables.items():
        try:
            scores[name] = msgspec.convert(table, Score)
        except msgspec.ValidationError as error:
            raise LanestepError(f"{path}: {name}: {error}") from error
        if any(note.instrument not in INSTRUMENTS for note in scores[name].notes):
            raise LanestepError(f"{path}: {name}: expected instruments of {', '.join(INSTRUMENTS)}")
    return scores


def synthesise(name: str, score: Score, pitch: float = 1.0) -> Clip:
    random = np.random.default_rng(zlib.crc32(f"{name}{pitch}".encode()))
    dry = np.zeros(int(max(note.at_s + note.seconds for note in score.notes) * RATE_HZ) + 1)
    for note in score.notes:
        played = INSTRUMENTS[note.instrument](NoteSynth(note.hz * pitch, note.seconds, random))
        _add(dry, normalised(played) * note.level, note.at_s)
    wave = _echoed(dry, score.echo, random) if score.echo else dry
    wave = np.pad(normalised(wave) * score.peak, (0, -len(wave) % BLOCK_SAMPLES))
    peaks = np.abs(wave).reshape(-1, BLOCK_SAMPLES).max(axis=1)
    return Clip((wave * 32767).astype(np.int16), np.maximum.accumulate(peaks[::-1])[::-1].tolist())


def synthesise_ambience() -> NDArray[np.int16]:
    """A stereo loop of wind in leaves, with a few birds."""
    random = np.random.default_rng(0)
    turn = np.linspace(0, 2 * np.pi, _AMBIENCE_SAMPLES, endpoint=False)
    wind = band_noise(random, len(turn), 320, 1.0) * (0.7 + 0.3 * np.sin(2 * turn))
    wind += band_noise(random, len(turn), 2600, 0.8) * (0.14 + 0.1 * np.sin(3 * turn + 1))
    left, right = wind, np.roll(wind, len(wind) // 3)
    for at_s in (1.5, 6.0, 9.2, 15.0, 20.5):
        hz, side = random.uniform(2200, 3600), random.random()
        for number in range(random.integers(2, 5)):
            note = NoteSynth(hz * random.uniform(0.9, 1.1), 0.09, random)
            call = INSTRUMENTS["chirp"](note) * 0.3
            _add(left, call * (1 - side), at_s + number * 0.14)
            _add(right, call * side, at_s + number * 0.14)
    return (normalised(np.column_stack((left, right))) * AMBIENCE_PEAK * 32767).astype(np.int16)


def _echoed(dry: Samples, share: float, random: np.random.Generator) -> Samples:
    """Reverb: convolution with an impulse response of decaying noise."""
    impulse = NoteSynth(1200, _ECHO_S, random)
    response = impulse.noise(1, octaves=3) * impulse.fall(3)
    length = len(dry) + len(response)
    size = 1 << length.bit_length()
    wet = np.fft.irfft(np.fft.rfft(dry, size) * np.fft.rfft(response, size), size)[:length]
    wave = normalised(wet) * share * 0.6
    _add(wave, normalised(dry), 0)
    return wave


def _add(track: Samples, wave: Samples, at_s: float) -> None:
    start = int(at_s * RATE_HZ)
    track[start : start + len(wave)] += wave


class Bank:
    """All sounds, synthesised in a thread. One that is not ready yet does not play."""

    def __init__(self) -> None:
        self.scores = read_scores()
        self.variants: dict[str, list[Clip]] = {}
        self.ambience: NDArray[np.int16] | None = None
        self.worker = threading.Thread(target=self._fill, name="synthesis", daemon=True)
        self.worker.start()

    def _fill(self) -> None:
        self.ambience = synthesise_ambience()  # first, so that the clips reuse its scratch memory
        for name, score in self.scores.items():
            # Blows come by the dozen, and would sound mechanical if all were alike.
            pitches = (1.0, 0.93, 1.07) if name.endswith(("attack", "hit")) else (1.0,)
            self.variants[name] = [synthesise(name, score, pitch) for pitch in pitches]


@cache
def shared_bank() -> Bank:
    return Bank()
