"""Marks: a count that each hero keeps on a unit, until it runs out or the hero detonates it."""

from game.logic.state.structs import Buff, BuffKind
from game.logic.state.units import Hero, Unit


def marks_on(unit: Unit, hero: Hero) -> int:
    return sum([buff.amount for buff in unit.buffs if _is_mark_of(buff, hero)])


def remove_marks(unit: Unit, hero: Hero) -> None:
    unit.buffs = [buff for buff in unit.buffs if not _is_mark_of(buff, hero)]


def _is_mark_of(buff: Buff, hero: Hero) -> bool:
    return buff.kind is BuffKind.MARK and buff.source == hero.id
