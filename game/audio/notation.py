"""Parses the notation of assets/art/music.toml: pitches, chords, and lines of notes."""

import re
from collections.abc import Sequence
from itertools import count, islice
from typing import NamedTuple

_NAME = r"([A-G])([#b]?)"
_SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11, "": 0, "#": 1, "b": -1}
_CHORD_TONES = {
    "": (0, 4, 7),
    "m": (0, 3, 7),
    "sus2": (0, 2, 7),
    "sus4": (0, 5, 7),
    "7": (0, 4, 7, 10),
    "m7": (0, 3, 7, 10),
    "maj7": (0, 4, 7, 11),
}
_ABOVE_ROOT = {"r": 0, "f": 7, "o": 12}
_VELOCITIES = {"!": 1.0, "": 0.75, "?": 0.45}


class Chord(NamedTuple):
    root: int  # semitones above C
    tones: tuple[int, ...]  # semitones above the root


class WrittenNote(NamedTuple):
    start: float  # in bars
    length: float
    pitch: int  # a MIDI note number
    velocity: float


def parse_pitch(name: str) -> int:
    """The MIDI note number of a name such as "F#4"."""
    if not (match := re.fullmatch(_NAME + "([1-8])", name)):
        raise ValueError(f'expected a pitch such as "F#4", not "{name}"')
    return _SEMITONES[match[1]] + _SEMITONES[match[2]] + 12 * (int(match[3]) + 1)


def frequency_hz(pitch: int) -> float:
    return 440 * 2 ** ((pitch - 69) / 12)


def parse_chords(text: str) -> list[list[Chord]]:
    """By bar. A bar's chords share its length equally."""
    return [[_chord(name) for name in bar] for bar in _bars(text)]


def parse_line(text: str, chords: Sequence[Sequence[Chord]], low: int) -> list[WrittenNote]:
    """The line, repeated over all bars of `chords`. Its chord tones lie at `low` or above."""
    bars = _bars(text)
    notes: list[WrittenNote] = []
    sounding = 0  # how many of the last notes a "-" holds
    for number, harmony in enumerate(chords):
        steps = bars[number % len(bars)]
        if len(steps) == 1 and steps[0][0] in "123456789rfo":  # a held chord follows the changes
            steps = steps * len(harmony)
        length = 1 / len(steps)
        for index, step in enumerate(steps):
            if step == "-":
                for held in range(len(notes) - sounding, len(notes)):
                    notes[held] = notes[held]._replace(length=notes[held].length + length)
                continue
            names = step.rstrip("!?")
            chord = harmony[index * len(harmony) // len(steps)]
            pitches = [] if step == "." else [_pitch(name, chord, low) for name in names.split("+")]
            velocity = _VELOCITIES[step[len(names) :][:1]]
            start = number + index / len(steps)
            notes += [WrittenNote(start, length, pitch, velocity) for pitch in pitches]
            sounding = len(pitches)
    return notes


def _bars(text: str) -> list[list[str]]:
    bars = [bar.split() for bar in text.split("|")]
    if not all(bars):
        raise ValueError(f"bar {bars.index([]) + 1} is empty")
    return bars


def _chord(name: str) -> Chord:
    match = re.fullmatch(_NAME + "(.*)", name)
    if not match or match[3] not in _CHORD_TONES:
        examples = ", ".join(f"C{kind}" for kind in _CHORD_TONES)
        raise ValueError(f'expected a chord such as {examples}, not "{name}"')
    return Chord(_SEMITONES[match[1]] + _SEMITONES[match[2]], _CHORD_TONES[match[3]])


def _pitch(name: str, chord: Chord, low: int) -> int:
    if name == "x":
        return low
    if name in _ABOVE_ROOT:
        return low + (chord.root - low) % 12 + _ABOVE_ROOT[name]
    if re.fullmatch("[1-9]", name):
        # Counting from a fixed pitch picks the nearest inversion, so the voices move by step.
        tones = (pitch for pitch in count(low) if (pitch - chord.root) % 12 in chord.tones)
        return next(islice(tones, int(name) - 1, None))
    return parse_pitch(name)
