"""Ten seconds of scenes as tables of delta-coded columns, without loss.

Each of a scene's lists becomes a table with a row for every tick and member. The rows of one unit,
its strand, are put next to each other, so that a column's differences are what changed in a tick.
Tables and columns are stored under their names: `schema_evolution` handles changes to those.
"""

import itertools
import math
import struct
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Annotated, Any, get_args

import msgspec
import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from game.errors import LanestepError
from game.logic.model.scene import EventKind, Point, Scene
from game.protocol.compression import inflate
from game.replay.columns import Column, Integers, pack_column, unpack_column
from game.replay.format import Chunk, Highlight
from game.replay.schema_evolution import default_of, fields_of, named, typed
from game.version import SEATS, TEAM_SIZE, TICK_RATE

CHUNK_TICKS = 10 * TICK_RATE
MAX_CHUNK_BYTES = 2 << 20  # once its outer compression is undone
MAX_ROWS = 2000 * CHUNK_TICKS  # in a table: over ten times a late match's units
MAX_BITMAP_BYTES = 8 << 20  # in a column


class Coding(Struct, frozen=True, array_like=True, tag=str.lower):
    """How one field of a table is stored."""


class Numbers(Coding, frozen=True):
    """A field of integers."""

    column: Column


class Points(Coding, frozen=True):
    """A field of points."""

    x: Column
    y: Column


class Choices(Coding, frozen=True):
    """Any other value: each distinct one once, by name, and a column of their indices."""

    values: list[Any]
    column: Column


class Bitmaps(Coding, frozen=True):
    """Equally long bytes, as the places where a row differs from the one before, and the XORs."""

    width: Annotated[int, Meta(ge=0)]
    changes: Annotated[int, Meta(ge=0)]
    places: Column  # counted through all rows
    flips: Column


Field = Numbers | Points | Choices | Bitmaps


class Table(Struct, frozen=True):
    """One of a scene's lists, over all the ticks of a chunk."""

    counts: Column  # of rows, for each tick
    strands: Column  # of each row; the fields' rows are sorted by it, stably
    fields: dict[str, Field]


_Cells = Callable[[Integers], Sequence[Any]]  # a field's values in some of the stored rows
_SCENE = "scene"  # the table of a scene's own plain fields, with one row a tick
_STRANDED_BY = {"units": "id", "effects": "id", "events": "what"}  # or else by place in the list
_decode_tables = msgspec.msgpack.Decoder(dict[str, Table]).decode


def _lists() -> dict[str, Any]:
    """The type of the members of each list in a scene."""
    members = {name: next(iter(get_args(hint)), None) for name, hint in fields_of(Scene).items()}
    return {name: member for name, member in members.items() if fields_of(member)}


# Packing


def readable_chunks(scenes: Sequence[Scene]) -> list[Chunk]:
    """One chunk that has been read back, or shorter ones where that is past a chunk's limits."""
    chunk = pack_chunk(scenes)
    try:
        OpenChunk(chunk)
    except LanestepError:
        if not (half := len(scenes) // 2):
            raise
        return readable_chunks(scenes[:half]) + readable_chunks(scenes[half:])
    return [chunk]


def pack_chunk(scenes: Sequence[Scene]) -> Chunk:
    lists = _lists()
    own = {name: hint for name, hint in fields_of(Scene).items() if name not in lists}
    rows = [[tuple(getattr(scene, name) for name in own)] for scene in scenes]
    tables = {_SCENE: _pack_table(rows, own, None)}
    for name, member in lists.items():
        groups = [getattr(scene, name) for scene in scenes]
        tables[name] = _pack_table(groups, fields_of(member), _STRANDED_BY.get(name))
    moments = tuple(moment for scene in scenes for moment in _moments(scene))
    packed = zlib.compress(msgspec.msgpack.encode(tables))
    return Chunk(scenes[0].tick, scenes[-1].tick, moments, packed)


def _pack_table(groups: Sequence[Sequence[Any]], hints: dict[str, Any], key: str | None) -> Table:
    rows = list(itertools.chain.from_iterable(groups))
    if key:
        strands = _integers(list(map(attrgetter(key), rows)))
    else:
        strands = _integers([place for group in groups for place in range(len(group))])
    distinct, runs = _runs(rows, np.argsort(strands, kind="stable"))
    cells = list(itertools.chain.from_iterable(distinct))
    fields = {
        name: _pack_field(cells[place :: len(hints)], runs, hint)
        for place, (name, hint) in enumerate(hints.items() if rows else ())
    }
    counts = _integers([len(group) for group in groups])
    return Table(pack_column(counts), pack_column(strands), fields)


def _runs(rows: list[Any], order: Integers) -> tuple[list[Any], Integers]:
    """The rows in that order, without repeats of one object, and how often each then stands.

    `SceneBuilder` hands out the same object for as long as a unit rests, as structures do.
    """
    objects = np.fromiter(map(id, rows), np.uint64, len(rows))[order]
    starts = np.flatnonzero(np.diff(objects, prepend=np.uint64(0)))
    return [rows[at] for at in order[starts].tolist()], np.diff(starts, append=len(rows))


def _pack_field(values: Sequence[Any], runs: Integers, hint: Any) -> Field:
    def column(numbers: Sequence[int]) -> Column:
        return pack_column(_integers(numbers).repeat(runs))

    if hint is int:
        return Numbers(column(values))
    if hint == Point:
        return Points(column([x for x, _ in values]), column([y for _, y in values]))
    if hint is bytes:
        rows = np.frombuffer(b"".join(values), np.uint8).reshape(len(values), -1).repeat(runs, 0)
        rows[1:] ^= rows[:-1]
        places = np.flatnonzero(rows != 0)
        flips = rows.ravel()[places].view(np.int8).astype(np.int64)  # signed, to fit one byte
        return Bitmaps(rows.shape[1], len(places), pack_column(places), pack_column(flips))
    index_of: dict[Any, int] = defaultdict(itertools.count().__next__)
    indices = column(list(map(index_of.__getitem__, values)))
    return Choices([named(value) for value in index_of], indices)


def _integers(values: Sequence[int]) -> Integers:
    """Three times as fast as `np.array`."""
    return np.frombuffer(struct.pack(f"{len(values)}q", *values), np.int64)


def _moments(scene: Scene) -> list[Highlight]:
    moments = []
    for event in scene.events:
        if event.what is EventKind.HERO_KILL:
            victim = next(hero for hero in scene.heroes if hero.unit == event.target)
            moments.append(Highlight(scene.tick, "kill", 1 - victim.seat // TEAM_SIZE))
        elif event.what is EventKind.STRUCTURE_FALL:
            moments.append(Highlight(scene.tick, "tower", 1 - event.amount))
        elif event.what is EventKind.BOSS_KILL:
            moments.append(Highlight(scene.tick, "boss", event.amount))
    return moments


# Unpacking


class OpenChunk:
    """Opening decodes and checks every column. A scene is put together only when asked for."""

    def __init__(self, chunk: Chunk) -> None:
        self.first_tick = chunk.first_tick
        ticks = chunk.last_tick - chunk.first_tick + 1
        try:
            if ticks > CHUNK_TICKS:
                raise LanestepError(f"a chunk has more than {CHUNK_TICKS} ticks")
            tables = _decode_tables(inflate(chunk.packed, MAX_CHUNK_BYTES, "a chunk"))
            self._own = _OpenTable(tables[_SCENE], Scene, ticks)
            self._lists = {
                name: _OpenTable(tables[name], member, ticks)
                for name, member in _lists().items()
                if name in tables
            }
            fixed = self._own, self._lists["heroes"], self._lists["teams"]
            scenes, heroes, teams = (set(table.counts) for table in fixed)
            if (scenes, len(heroes), teams) != ({1}, 1, {2}) or not 2 <= min(heroes) <= SEATS:
                raise LanestepError("a scene lacks a hero or a team")
        except LanestepError as error:
            raise LanestepError(f"its track is broken at tick {self.first_tick}: {error}") from None
        except (TypeError, ValueError, LookupError, RecursionError, msgspec.MsgspecError):
            raise LanestepError(f"its track is malformed at tick {self.first_tick}") from None

    def scene(self, tick: int) -> Scene:
        (own,) = self._own.rows(tick - self.first_tick)
        scene: Scene = own._replace(**{name: self.members(name, tick) for name in self._lists})
        return scene

    def members(self, name: str, tick: int) -> tuple[Any, ...]:
        return self._lists[name].rows(tick - self.first_tick)


class _OpenTable:
    def __init__(self, table: Table, record: Any, ticks: int) -> None:
        self.counts: list[int] = unpack_column(table.counts, ticks).tolist()
        self._starts = [0, *itertools.accumulate(self.counts)]
        total = self._starts[-1]
        if min(self.counts) < 0 or total > MAX_ROWS:
            raise LanestepError(f"a table expands past its limit of {MAX_ROWS:,} rows")
        self._stored_at = np.empty(total, np.int64)
        order = np.argsort(unpack_column(table.strands, total), kind="stable")
        self._stored_at[order] = np.arange(total)
        self._make = record._make
        self._cells = [
            _open_field(table.fields[name], hint, total)
            if name in table.fields
            else _always(default_of(record, name))
            for name, hint in fields_of(record).items()
        ]

    def rows(self, index: int) -> tuple[Any, ...]:
        at = self._stored_at[self._starts[index] : self._starts[index + 1]]
        if not len(at):
            return ()
        return tuple(map(self._make, zip(*[cells(at) for cells in self._cells], strict=True)))


def _always(value: Any) -> _Cells:
    return lambda at: [value] * len(at)


def _open_field(field: Field, hint: Any, count: int) -> _Cells:
    match field:
        case Numbers() if hint is int:
            numbers = unpack_column(field.column, count)
            return lambda at: numbers[at].tolist()
        case Points() if hint == Point:
            x, y = unpack_column(field.x, count), unpack_column(field.y, count)
            return lambda at: list(zip(x[at].tolist(), y[at].tolist(), strict=True))
        case Bitmaps() if hint is bytes:
            rows = _open_bitmaps(field, count)
            return lambda at: [row.tobytes() for row in rows[at]]
        case Choices():
            values = [typed(value, hint) for value in field.values]
            indices = unpack_column(field.column, count)
            if count and not 0 <= indices.min() <= indices.max() < len(values):
                raise IndexError
            return lambda at: [values[index] for index in indices[at].tolist()]
    raise TypeError(hint)


def _open_bitmaps(field: Bitmaps, count: int) -> NDArray[np.uint8]:
    if not field.changes <= field.width * count <= MAX_BITMAP_BYTES:
        raise LanestepError(f"a column expands past its limit of {MAX_BITMAP_BYTES:,} bytes")
    flips = np.zeros(field.width * count, np.uint8)
    flips[unpack_column(field.places, field.changes)] = unpack_column(field.flips, field.changes)
    word = np.dtype(f"u{math.gcd(field.width, 8)}")  # eight bytes at a time, if the width allows
    words = flips.view(word).reshape(count, field.width // word.itemsize)
    return np.bitwise_xor.accumulate(words).view(np.uint8)
