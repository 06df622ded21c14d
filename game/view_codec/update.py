"""A whole update: its sections in order, each coded against what the sections before it imply.

A full view is a delta from an empty view, with its tick before and its units' velocities after.
"""

from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from game.logic.model.scene import HeroScene, Scene, TeamScene, UnitScene
from game.logic.rules import Rules
from game.view_codec.bits import BitReader, BitWriter, MalformedUpdate
from game.view_codec.effects import EffectsCoder
from game.view_codec.events import EventsCoder, add_health, health_changes
from game.view_codec.expectation import Expectation, expected_teams, missile_steps_mm
from game.view_codec.fields import ChoiceCoder, FieldCoders, RecordCoder
from game.view_codec.huffman import CodeBook
from game.view_codec.units import NO_UNITS, MovingUnits, UnitsCoder
from game.view_codec.validate import check_units, check_view

_NO_TEAM = TeamScene(0, 0, b"", (), 0)


class Baseline(NamedTuple):
    """All that an update is coded against. It follows from the last two views."""

    view: Scene
    moving: MovingUnits
    by_id: dict[int, UnitScene]


class UpdateCoder:
    """Writes and reads the updates of one team, or of a spectator who sees all. It has no state."""

    def __init__(self, rules: Rules, team: int | None, codes: CodeBook) -> None:
        coders = FieldCoders(rules, codes)
        self._rules, self._team, self._steps_mm = rules, team, missile_steps_mm(rules)
        self._ticks, self._units = codes("tick"), UnitsCoder(coders)
        self._events, self._effects = EventsCoder(coders, team), EffectsCoder(coders, team)
        rest = [
            coders.field("heroes", tuple[HeroScene, ...]),
            coders.field("teams", tuple[TeamScene, TeamScene]),
            ChoiceCoder(codes("winner"), (None, 0, 1)),
        ]
        self._rest = RecordCoder(codes("rest"), tuple, rest)

    def write_delta(self, baseline: Baseline, view: Scene) -> tuple[bytes, Baseline]:
        out = BitWriter()
        out.put("0")
        after = self._write(out, baseline, view)
        return out.to_bytes(), after

    def write_full(self, view: Scene, moving: MovingUnits | None) -> tuple[bytes, Baseline]:
        """With no `moving`, the units are taken to have stood still."""
        out = BitWriter()
        out.put("1" + self._ticks[view.tick])
        after = self._write(out, _empty_before(view.tick), view)
        self._units.write_velocities(out, moving or after.moving)
        return out.to_bytes(), after

    def read(self, baseline: Baseline | None, update: bytes) -> Baseline:
        bits = BitReader(update)
        if bits.take(1):
            after = self._read(bits, _empty_before(self._ticks.read_below(bits, 1 << 32)))
            after.moving.velocities[:] = self._units.read_velocities(bits, after.view.units)
        elif baseline is None:
            raise MalformedUpdate("no full view before it")
        else:
            after = self._read(bits, baseline)
        bits.expect_end()
        return after

    def _write(self, out: BitWriter, baseline: Baseline, view: Scene) -> Baseline:
        out.tick, before = view.tick, baseline.view
        ids = [unit[0] for unit in view.units]
        # Health is sent as it would be without this tick's events, which say the rest.
        undone = [(unit_id, -amount) for unit_id, amount in health_changes(view.events)]
        units = _with_health(ids, view.units, undone) if undone else view.units
        velocities = self._units.write(out, baseline.moving, ids, units)
        by_id = dict(zip(ids, view.units, strict=True))
        expected = Expectation(before, baseline.by_id, by_id)
        self._events.write(out, expected, view.events)
        expected.launch(view.events, self._steps_mm, self._team)
        self._effects.write(out, expected, view.effects)
        teams = expected_teams(self._rules, self._team, before, view.units)
        rest = view.heroes, view.teams, view.winner
        self._rest.write(out, (before.heroes, teams, before.winner), rest)
        return Baseline(view, MovingUnits(ids, view.units, velocities), by_id)

    def _read(self, bits: BitReader, baseline: Baseline) -> Baseline:
        before = baseline.view
        bits.tick = before.tick + 1
        ids, units, velocities = self._units.read(bits, baseline.moving)
        expected = Expectation(before, baseline.by_id, dict(zip(ids, units, strict=True)))
        events = self._events.read(bits, expected)
        units = _with_health(ids, units, health_changes(events))
        check_units(self._rules, units)
        expected.launch(events, self._steps_mm, self._team)
        effects = self._effects.read(bits, expected)
        teams = expected_teams(self._rules, self._team, before, units)
        heroes, teams, winner = self._rest.read(bits, (before.heroes, teams, before.winner))
        view = Scene(bits.tick, units, effects, heroes, (teams[0], teams[1]), events, winner)
        check_view(self._rules, view, self._team)
        by_id = dict(zip(ids, units, strict=True))
        return Baseline(view, MovingUnits(ids, units, velocities), by_id)


# A worker's matches share one: it takes milliseconds to make, and then stays in the CPU's cache.
shared_coder = lru_cache(maxsize=8)(UpdateCoder)


def _empty_before(tick: int) -> Baseline:
    return Baseline(Scene(tick - 1, (), (), (), (_NO_TEAM, _NO_TEAM), (), None), NO_UNITS, {})


def _with_health(
    ids: list[int], units: Iterable[UnitScene], changes: list[tuple[int, int]]
) -> tuple[UnitScene, ...]:
    changed = list(units)
    for unit_id, amount in changes:
        index = bisect_left(ids, unit_id)
        if index < len(ids) and ids[index] == unit_id:
            changed[index] = add_health(changed[index], amount)
    return tuple(changed)
