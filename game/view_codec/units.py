"""The units of an update. Each is expected to keep its velocity and to change in no other way."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from game.logic.model.scene import Action, Point, UnitScene
from game.view_codec.bits import BitReader, BitWriter, MalformedUpdate
from game.view_codec.fields import FieldCoders
from game.view_codec.huffman import HuffmanCode

MAX_UNITS = 4096  # a late match has about a hundred
_X = UnitScene._fields.index("x")  # then y
_BEFORE_X, _AFTER_Y = slice(_X), slice(_X + 2, None)
_STILL = 0, 0

# A change is its field mask and then one of these, which says what became of the velocity.
_MOTION_BITS = 4
_NUDGES = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]  # steps are rounded to a millimetre
_NUDGE_OF = {nudge: motion for motion, nudge in enumerate(_NUDGES)}
_STEADY, _STOPS, _ACCELERATES = _NUDGE_OF[0, 0], len(_NUDGES), len(_NUDGES) + 1


class MovingUnits(NamedTuple):
    """A view's units, with how far each moved since the view before."""

    ids: list[int]
    units: Sequence[UnitScene]
    velocities: list[Point]


NO_UNITS = MovingUnits([], (), [])


class UnitsCoder:
    """Which units left, which came, and then the changes, with runs of unchanged units skipped."""

    def __init__(self, coders: FieldCoders) -> None:
        codes = coders.codes
        self._left, self._new_ids = codes("unit.left"), codes("unit.new_id")
        self._templates, self._gaps = codes("unit.template"), codes("unit.gap")
        self._arrival = coders.record("new_unit", UnitScene, without=["id"])
        self._record = coders.record("unit", UnitScene, without=["id", "x", "y"])
        # By whether it is a hero, and then by what it was doing or whether it was moving
        kinds = "other", "hero"
        self._changes = [[codes(f"{kind}.{it.name.lower()}") for it in Action] for kind in kinds]
        self._accelerations = [[codes(f"{kind}.start"), codes(f"{kind}.turn")] for kind in kinds]

    def write(
        self, out: BitWriter, before: MovingUnits, ids: list[int], units: Sequence[UnitScene]
    ) -> list[Point]:
        """Returns their velocities."""
        if ids == before.ids:
            out.put("0")
            out.unit_ids = ids
        else:
            out.put("1")
            before = self._write_membership(out, before, ids, units)
        put, gaps, velocities, last = out.put, self._gaps, before.velocities[:], -1
        for index, unit, old, velocity in zip(count(), units, before.units, before.velocities):
            if velocity is _STILL and (unit is old or unit == old):
                continue
            x, y = moved = unit.x - old.x, unit.y - old.y
            same = unit[_AFTER_Y] == old[_AFTER_Y] and unit[_BEFORE_X] == old[_BEFORE_X]
            if moved == velocity:
                if same:
                    continue
                motion = _STEADY
            elif x or y:
                x, y = change = x - velocity[0], y - velocity[1]
                motion, velocities[index] = _NUDGE_OF.get(change, _ACCELERATES), moved
            else:
                motion, velocities[index] = _STOPS, _STILL
            mask, is_hero = 0 if same else self._record.mask(old, unit), old.seat >= 0
            put(gaps[index - last])
            put(self._changes[is_hero][old.action][mask << _MOTION_BITS | motion])
            if motion == _ACCELERATES:
                code = self._accelerations[is_hero][velocity != _STILL]
                put(code[x] + code[y])
            if mask:
                self._record.write_fields(out, mask, old, unit)
            last = index
        put(gaps[0])
        return velocities

    def read(self, bits: BitReader, before: MovingUnits) -> MovingUnits:
        if bits.take(1):
            before = self._read_membership(bits, before)
        bits.unit_ids = before.ids
        units, velocities, index = list(before.units), before.velocities[:], -1
        while gap := self._gaps.read_below(bits, len(units) - index):
            index += gap
            old, (x, y) = units[index], velocities[index]
            change = self._changes[old.seat >= 0][old.action].read(bits)
            mask, motion = divmod(change, 1 << _MOTION_BITS)
            if motion == _ACCELERATES:
                code = self._acceleration_code(old, (x, y))
                velocities[index] = x + code.read(bits), y + code.read(bits)
            elif motion == _STOPS:
                velocities[index] = _STILL
            elif motion < len(_NUDGES):
                velocities[index] = x + _NUDGES[motion][0], y + _NUDGES[motion][1]
            else:
                raise MalformedUpdate("an unknown motion")
            if mask:
                units[index] = self._record.read_fields(bits, mask, old)
        for index, (x, y) in enumerate(velocities):
            if x or y:
                unit = units[index]
                moved = (*unit[:_X], unit.x + x, unit.y + y, *unit[_X + 2 :])
                units[index] = tuple.__new__(UnitScene, moved)
        return MovingUnits(before.ids, units, velocities)

    def write_velocities(self, out: BitWriter, moving: MovingUnits) -> None:
        """A full view carries them, so that the next delta can follow it."""
        indices = [index for index, velocity in enumerate(moving.velocities) if velocity != _STILL]
        self._gaps.write_indices(out, indices)
        for index in indices:
            code = self._acceleration_code(moving.units[index], _STILL)
            out.put("".join([code[mm] for mm in moving.velocities[index]]))

    def read_velocities(self, bits: BitReader, units: Sequence[UnitScene]) -> list[Point]:
        velocities = [_STILL] * len(units)
        for index in self._gaps.read_indices(bits, len(units)):
            code = self._acceleration_code(units[index], _STILL)
            velocities[index] = code.read(bits), code.read(bits)
        return velocities

    def _acceleration_code(self, unit: UnitScene, velocity: Point) -> HuffmanCode:
        return self._accelerations[unit.seat >= 0][velocity != _STILL]

    def _write_membership(
        self, out: BitWriter, before: MovingUnits, ids: list[int], units: Sequence[UnitScene]
    ) -> MovingUnits:
        """A new unit is sent as its differences from the latest known one that looks like it."""
        old_ids, new_ids = set(before.ids), set(ids)
        left = [index for index, it in enumerate(before.ids) if it not in new_ids]
        arrivals = [unit for unit in units if unit[0] not in old_ids]
        self._left.write_indices(out, left)
        last_id = before.ids[-1] if before.ids else 0
        out.put(self._new_ids[len(arrivals)])
        for unit in arrivals:
            out.put(self._new_ids[unit.id - last_id])
            last_id = unit.id
        out.unit_ids, known = ids, [self._arrival.blank, *before.units]
        for unit in arrivals:
            back = next((n for n, it in enumerate(reversed(known), 1) if it.art == unit.art), 0)
            out.put(self._templates[back])
            self._arrival.write(out, known[-back], unit)
            known.append(unit)
        return _regrouped(before, left, arrivals)

    def _read_membership(self, bits: BitReader, before: MovingUnits) -> MovingUnits:
        left = self._left.read_indices(bits, len(before.ids))
        room = MAX_UNITS - len(before.ids) + len(left)
        new_ids, last_id = [], before.ids[-1] if before.ids else 0
        for _ in range(self._new_ids.read_below(bits, room + 1)):
            last_id += self._new_ids.read(bits)
            new_ids.append(last_id)
        if len({*before.ids, *new_ids}) < len(before.ids) + len(new_ids):
            raise MalformedUpdate("a unit twice")
        bits.unit_ids = sorted({*before.ids, *new_ids} - {before.ids[index] for index in left})
        known = [self._arrival.blank, *before.units]
        for unit_id in new_ids:
            template = known[-self._templates.read_below(bits, len(known) + 1)]
            known.append(self._arrival.read(bits, template)._replace(id=unit_id))
        return _regrouped(before, left, known[len(known) - len(new_ids) :])


def _regrouped(before: MovingUnits, left: list[int], arrivals: list[UnitScene]) -> MovingUnits:
    """The units of before, without those who left, and with the new ones standing still."""
    ids, units, velocities = before.ids[:], list(before.units), before.velocities[:]
    for index in reversed(left):
        del ids[index], units[index], velocities[index]
    for unit in arrivals:
        index = bisect_left(ids, unit.id)
        ids.insert(index, unit.id)
        units.insert(index, unit)
        velocities.insert(index, _STILL)
    return MovingUnits(ids, units, velocities)
