"""Reads assets/art/music.toml, and arranges each piece as notes in time."""

from functools import cache
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from assets import ASSETS
from game.audio.instruments import INSTRUMENTS
from game.audio.notation import parse_chords, parse_line, parse_pitch
from game.errors import LanestepError

BEATS_PER_BAR = 4
BLOCKS_PER_BAR = 2  # the music is rendered, and can change its mood, a block at a time

Mood = Literal["calm", "tense", "fight"]
Playlist = Literal["menu", "match"]


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    instrument: str
    line: str  # notes, or the name of a line that each section may have
    level: Annotated[float, Meta(gt=0, le=1)]
    low: str = "C4"
    transpose: Annotated[int, Meta(ge=-24, le=24)] = 0
    pan: Annotated[float, Meta(ge=-1, le=1)] = 0.0
    ring_s: Annotated[float, Meta(ge=0, le=3)] = 0.0  # how long a note sounds past its end
    moods: frozenset[Mood] = frozenset(("calm", "tense", "fight"))


class _WrittenPiece(Struct, forbid_unknown_fields=True):
    plays_in: Playlist
    beats_per_minute: Annotated[float, Meta(ge=40, le=200)]
    backing: str  # the parts that play in every section
    form: Annotated[list[str], Meta(min_length=1)]  # each a section, then further parts
    sections: dict[str, dict[str, str]]


class _MusicFile(Struct, forbid_unknown_fields=True):
    parts: dict[str, Part]
    pieces: dict[str, _WrittenPiece]


class TimedNote(NamedTuple):
    part: Part
    start_s: float  # within its block
    seconds: float
    pitch: int
    velocity: float


class Piece(NamedTuple):
    name: str
    plays_in: Playlist
    block_s: float
    blocks: list[list[TimedNote]]


@cache
def read_music(path: Path = ASSETS / "art" / "music.toml") -> list[Piece]:
    where = ""
    try:
        written = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=_MusicFile)
        pieces = []
        for name, piece in written.pieces.items():
            block_s = 60 / piece.beats_per_minute * BEATS_PER_BAR / BLOCKS_PER_BAR
            blocks = []
            for entry in piece.form:
                where = f'{name}: "{entry}": '
                section, *names = entry.split()
                parts = [written.parts[part] for part in (*piece.backing.split(), *names)]
                lines = piece.sections[section]
                arranged = [
                    _arrange(part, lines.get(part.line, part.line), lines["chords"], block_s)
                    for part in parts
                ]
                blocks += [list(chain(*notes)) for notes in zip(*arranged, strict=True)]
            pieces.append(Piece(name, piece.plays_in, block_s, blocks))
    except KeyError as error:
        raise LanestepError(f"{path}: {where}{error} is not defined") from error
    except (msgspec.DecodeError, ValueError) as error:
        raise LanestepError(f"{path}: {where}{error}") from error
    return pieces


@cache  # sections come back with the same backing
def _arrange(part: Part, line: str, chords: str, block_s: float) -> list[list[TimedNote]]:
    """One part's notes in one section, by block."""
    if part.instrument not in INSTRUMENTS:
        raise KeyError(part.instrument)
    bars = parse_chords(chords)
    blocks: list[list[TimedNote]] = [[] for _ in range(len(bars) * BLOCKS_PER_BAR)]
    for note in parse_line(line, bars, parse_pitch(part.low)):
        block, within = divmod(note.start * BLOCKS_PER_BAR, 1)
        seconds = note.length * BLOCKS_PER_BAR * block_s + part.ring_s
        pitch = note.pitch + part.transpose
        blocks[int(block)].append(TimedNote(part, within * block_s, seconds, pitch, note.velocity))
    return blocks
