"""Synthesises the sounds that assets/art/sounds.toml scores, and the ambience."""

import threading
import tomllib
import zlib
from collections.abc import Iterable
from functools import cache
from itertools import product
from pathlib import Path
from queue import Queue
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from assets import ASSETS
from game.audio.instruments import INSTRUMENTS, RATE_HZ, NoteSynth, Samples, band_noise, normalised
from game.audio.notation import frequency_hz, parse_pitch
from game.audio.reverb import Reverb
from game.errors import LanestepError

AMBIENCE_PEAK = 0.12
BLOCK_SAMPLES = 441  # the grain of a clip's envelope, 10 ms
_AMBIENCE_SAMPLES = 1 << 20  # 24 s
_WIND_SAMPLES = 1 << 17  # its gusts hide that the noise repeats
_STRETCH_SAMPLES = 1 << 15
_BIRD_LEVEL = 0.3
_INAUDIBLE = 0.002  # a clip ends where it stays below this
_ECHO_S = 0.5
_DRIVE = 1.4  # rounds off the peaks, which makes a sound about 3 dB louder at the same peak

Share = Annotated[float, msgspec.Meta(gt=0, le=1)]


class Note(NamedTuple):
    instrument: str
    pitch: Annotated[float, msgspec.Meta(ge=20, le=12_000)] | str  # in Hz, or as in "F#4+A4"
    seconds: Annotated[float, msgspec.Meta(ge=0.01, le=10)]
    at_s: Annotated[float, msgspec.Meta(ge=0, le=10)] = 0.0
    level: Share = 1.0

    @property
    def frequencies_hz(self) -> list[float]:
        if isinstance(self.pitch, str):
            return [frequency_hz(parse_pitch(name)) for name in self.pitch.split("+")]
        return [self.pitch]


class Score(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    peak: Share
    notes: Annotated[tuple[Note, ...], msgspec.Meta(min_length=1)]
    echo: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0

    def __post_init__(self) -> None:
        if not all(note.instrument in INSTRUMENTS and note.frequencies_hz for note in self.notes):
            raise ValueError(f"expected instruments of {', '.join(INSTRUMENTS)}")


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
    return scores


def synthesise(name: str, score: Score, pitch: float = 1.0) -> Clip:
    random = np.random.default_rng(zlib.crc32(f"{name}{pitch}".encode()))
    dry = np.zeros(int(max(note.at_s + note.seconds for note in score.notes) * RATE_HZ) + 1)
    for note in score.notes:
        for hz in note.frequencies_hz:
            played = INSTRUMENTS[note.instrument](NoteSynth(hz * pitch, note.seconds, random))
            _add(dry, normalised(played) * note.level, note.at_s)
    wave = _echoed(dry, score.echo, random) if score.echo else dry
    wave = normalised(np.tanh(_DRIVE * normalised(wave))) * score.peak
    wave = wave[: np.flatnonzero(np.abs(wave) >= min(_INAUDIBLE, score.peak))[-1] + 1]
    wave = np.pad(wave, (0, -len(wave) % BLOCK_SAMPLES))
    peaks = np.abs(wave).reshape(-1, BLOCK_SAMPLES).max(axis=1)
    return Clip((wave * 32767).astype(np.int16), np.maximum.accumulate(peaks[::-1])[::-1].tolist())


def synthesise_ambience() -> NDArray[np.int16]:
    """A stereo loop of wind in leaves, with a few birds."""
    random = np.random.default_rng(0)
    low, high = (band_noise(random, _WIND_SAMPLES, *band) for band in ((320, 1.0), (2600, 0.8)))
    loop = np.empty((_AMBIENCE_SAMPLES, 2), np.int16)
    scale = AMBIENCE_PEAK * 32767 / (1.24 + _BIRD_LEVEL)  # as if all peaks came together
    # In short stretches, since the memory that large arrays leave behind is not given back.
    for start, side in product(range(0, _AMBIENCE_SAMPLES, _STRETCH_SAMPLES), (0, 1)):
        at = np.arange(start, start + _STRETCH_SAMPLES) + side * (_AMBIENCE_SAMPLES // 3)
        turn = at * (2 * np.pi / _AMBIENCE_SAMPLES)
        wind = low[at % _WIND_SAMPLES] * (0.7 + 0.3 * np.sin(2 * turn))
        wind += high[at % _WIND_SAMPLES] * (0.14 + 0.1 * np.sin(3 * turn + 1))
        loop[start : start + _STRETCH_SAMPLES, side] = wind * scale
    for at_s in (1.5, 6.0, 9.2, 15.0, 20.5):
        hz, right = random.uniform(2200, 3600), random.random()
        for number in range(random.integers(2, 5)):
            call = INSTRUMENTS["chirp"](NoteSynth(hz * random.uniform(0.9, 1.1), 0.09, random))
            stereo = np.outer(call * _BIRD_LEVEL * scale, (1 - right, right)).astype(np.int16)
            loop[int((at_s + number * 0.14) * RATE_HZ) :][: len(call)] += stereo
    return loop


def _echoed(dry: Samples, share: float, random: np.random.Generator) -> Samples:
    wave = normalised(Reverb(_ECHO_S, random).apply(dry)[0].astype(np.float64)) * share * 0.6
    _add(wave, normalised(dry), 0)
    return wave


def _add(track: Samples, wave: Samples, at_s: float) -> None:
    start = int(at_s * RATE_HZ)
    track[start : start + len(wave)] += wave


class Bank:
    """The sounds, synthesised in a thread. One that is not ready yet does not play.

    A hero's sounds, whose names begin with its key, are there only once they have been asked for.
    """

    def __init__(self) -> None:
        self.scores = read_scores()
        self.variants: dict[str, list[Clip]] = {}
        self.ambience: NDArray[np.int16] | None = None
        self._heroes = {_owner(name) for name in self.scores if name.endswith("_q")}
        self._wanted: set[str] = set()  # of the heroes
        # One thread does it all, since each keeps the memory that it once needed.
        self.pending: Queue[str] = Queue()
        for name in self.scores:
            if _owner(name) not in self._heroes:
                self.pending.put(name)
        threading.Thread(target=self._fill, name="synthesis", daemon=True).start()

    def add_heroes(self, keys: Iterable[str]) -> None:
        """Each key is a hero's, or that of one of its sounds. Any other is ignored."""
        if new := self._heroes.intersection(map(_owner, keys)) - self._wanted:
            self._wanted |= new
            for name in self.scores:
                if _owner(name) in new:
                    self.pending.put(name)

    def drop_heroes(self) -> None:
        self._wanted = set()
        for name in self.scores:
            if _owner(name) in self._heroes:
                self.variants.pop(name, None)

    def _fill(self) -> None:
        self.ambience = synthesise_ambience()
        while True:
            name = self.pending.get()
            if _owner(name) in self._wanted or _owner(name) not in self._heroes:
                # Blows come by the dozen, and would sound mechanical if all were alike.
                pitches = (1.0, 0.93, 1.07) if name.endswith(("attack", "hit")) else (1.0,)
                self.variants[name] = [synthesise(name, self.scores[name], it) for it in pitches]
            self.pending.task_done()


def _owner(name: str) -> str:
    return name.partition("_")[0]


@cache
def shared_bank() -> Bank:
    return Bank()
