"""Checks that a decoded view is one that prediction, the screen and the next update can use."""

from collections.abc import Iterable

from game.logic.model.scene import NEUTRAL, NO_SEAT, HeroScene, Scene, UnitKind, UnitScene
from game.logic.rules import Rules
from game.logic.rules.limits import MAX_MARKS
from game.logic.rules.schema import INVENTORY_SLOTS
from game.logic.state.structs import SLOTS
from game.version import SEATS, TEAM_SIZE
from game.view_codec.bits import MalformedUpdate

_HERO = UnitKind.HERO
_MAX_LENGTH_MM = 1_000_000  # of any effect, and beyond the edge of the map


def check_units(rules: Rules, units: Iterable[UnitScene]) -> None:
    size_mm = rules.terrain.size_mm
    for it in units:
        if it.kind is _HERO:
            known = 0 <= it.seat == it.id - 1 < SEATS and 0 <= it.slot < SLOTS
        else:
            known = it.seat == NO_SEAT and it.id > SEATS
        if not (known and 0 <= it.x < size_mm and 0 <= it.y < size_mm and 0 <= it.team <= NEUTRAL):
            raise MalformedUpdate("an impossible unit")
        if it.max_health <= 0 or not (0 <= it.radius < size_mm and 0 <= it.marks <= MAX_MARKS):
            raise MalformedUpdate("a unit of an impossible size")


def check_view(rules: Rules, view: Scene, team: int | None) -> None:
    """Of all but its units."""
    seated = {unit.seat for unit in view.units[:SEATS]}
    seats = [hero.seat for hero in view.heroes]
    in_order = seats == sorted({*seats, *seated} - {NO_SEAT})
    if not in_order or {seat // TEAM_SIZE for seat in seats} != {0, 1}:
        raise MalformedUpdate("the wrong heroes")
    for seat, hero in zip(seats, view.heroes, strict=True):
        known = hero.unit == seat + 1 and hero.hero in rules.heroes
        known = known and hero.spell in rules.spells and hero.trinket in ("", *rules.trinkets)
        if not known or any(key and key not in rules.items for key in hero.items):
            raise MalformedUpdate("an unknown hero or item")
        if not _has_own_abilities(rules, hero):
            raise MalformedUpdate("a form or a recast of another hero")
        if team in (None, seat // TEAM_SIZE) and not (seat in seated and _is_whole(hero)):
            raise MalformedUpdate("an allied hero that is incomplete")
    vision_bytes = rules.terrain.vision_cells**2 // 8
    for side, its in enumerate(view.teams):
        if len(its.vision) != vision_bytes * (team in (None, side)):
            raise MalformedUpdate("the vision of another map")
        if any(key and key not in rules.items for items in its.enemy_items for key in items):
            raise MalformedUpdate("an unknown item")
    for it in view.effects:
        lengths_mm = it.x, it.y, it.to_x, it.to_y, it.radius, it.step_mm
        if (
            max(map(abs, lengths_mm)) > _MAX_LENGTH_MM + rules.terrain.size_mm
            or not 0 <= it.team <= NEUTRAL
        ):
            raise MalformedUpdate("an impossible effect")


def _has_own_abilities(rules: Rules, hero: HeroScene) -> bool:
    form, own_slots = rules.heroes[hero.hero].form, rules.own_slots[hero.hero]
    recasts = [(slot, it.recast) for slot, it in enumerate(hero.abilities) if it.recast]
    in_slots = all(own_slots.get(key) == slot for slot, key in recasts)
    whole = len(hero.abilities) in (0, SLOTS)
    return whole and in_slots and hero.form in ("", form.key if form else "")


def _is_whole(hero: HeroScene) -> bool:
    sizes = len(hero.abilities), len(hero.items), len(hero.item_counts)
    castable = all(0 <= cast.slot < SLOTS for cast in hero.queued)
    return (
        sizes == (SLOTS, INVENTORY_SLOTS, INVENTORY_SLOTS)
        and castable
        and hero.stats.attacks_per_100s > 0
    )
