"""The lab's duel: where it is fought, by whom, and under which rules."""

from functools import cache

from msgspec.structs import replace

from game.logic.model.scene import Point, UnitScene
from game.logic.rules import Rules, load_rules
from game.logic.rules.abilities import Ability
from game.logic.rules.schema import HeroSpec
from game.presentation.view import View
from game.version import TEAM_SIZE, TICK_RATE
from tools.scenarios.aim import hero_in

A, B = 0, 1  # each player's index, which is also its team
NAMES = "A", "B"
HEROES = "wren", "ignis"
SEAT_OF = 0, TEAM_SIZE

CENTRE: Point = 65_600, 67_000  # where the river crosses the middle lane
SIZE_MM = 16_000, 12_400  # of what the pictures show
STARTS: tuple[Point, Point] = (61_200, 68_600), (68_400, 68_400)
BUSH: Point = 71_300, 71_700

_COOLDOWNS_MS = {"q": 1_500, "w": 5_000, "e": 2_000, "r": 8_000}
_HEALTH, _HEALTH_PER_5S = 1_500, 300
_HOUR_MS = 3_600_000


@cache
def lab_rules() -> Rules:
    """The game's rules, changed as a mod could change them, so that two heroes duel undisturbed.

    There are no minions or monsters, and the other eight heroes are too slow to leave home. The two
    have four abilities after a second, and a blink that reaches the arena from the fountain. No bot
    stands in for one who is left standing.
    """
    files = load_rules().files
    match, units, spells = files.match, files.units, files.spells
    match = replace(
        match,
        idle_ms=0,
        waves=replace(match.waves, first_ms=0, melee=0, ranged=0, siege_every=1_000_000),
        economy=replace(match.economy, starting_gold=0, gold_per_second=0, kill_gold=0),
        levels=replace(
            match.levels,
            last=4,
            experience=1,
            experience_per_level=0,
            respawn_ms=2_000,
            respawn_per_level_ms=0,
        ),
    )
    monsters = {key: replace(it, first_ms=_HOUR_MS) for key, it in units.monsters.items()}
    heroes = {key: (_duellist if key in HEROES else _idle)(it) for key, it in files.heroes.items()}
    bots = replace(files.bots, easy=replace(files.bots.easy, think_ms=3_000))
    blink = replace(spells["blink"], range_mm=100_000, cooldown_ms=1_000)
    return Rules(
        replace(
            files,
            match=match,
            units=replace(units, monsters=monsters),
            spells=spells | {"blink": blink},
            heroes=heroes,
            bots=bots,
        )
    )


def hero_of(view: View, player: int) -> UnitScene | None:
    """None if the view does not show it."""
    return hero_in(view, SEAT_OF[player])


def in_arena(unit: UnitScene, margin_mm: int = 4_000) -> bool:
    return all(
        abs(at - middle) <= size // 2 + margin_mm
        for at, middle, size in zip((unit.x, unit.y), CENTRE, SIZE_MM, strict=True)
    )


def nearest_in_arena(point: Point) -> Point:
    x, y = (
        min(max(at, middle - size // 2), middle + size // 2)
        for at, middle, size in zip(point, CENTRE, SIZE_MM, strict=True)
    )
    return x, y


def _duellist(hero: HeroSpec) -> HeroSpec:
    def quick(ability: Ability) -> Ability:
        cooldown_ms = _COOLDOWNS_MS[ability.key[-1]]
        return replace(ability, cooldown_ms=cooldown_ms, mana=0, mana_per_rank=0)

    stats = replace(hero.stats, health=_HEALTH, health_per_5s=_HEALTH_PER_5S)
    q, w, e, r = map(quick, (hero.q, hero.w, hero.e, hero.r))
    return replace(hero, stats=stats, q=q, w=w, e=e, r=r)


def _idle(hero: HeroSpec) -> HeroSpec:
    """A millimetre a tick, and no dash."""

    def grounded(ability: Ability) -> Ability:
        return replace(ability, mana=1_000_000)

    q, w, e, r = map(grounded, (hero.q, hero.w, hero.e, hero.r))
    return replace(hero, stats=replace(hero.stats, speed_mm_s=TICK_RATE), q=q, w=w, e=e, r=r)
