"""The world at tick 0."""

import hashlib
from collections.abc import Sequence
from typing import Final, NamedTuple

from game.errors import LanestepError
from game.logic.model.geometry import mirror
from game.logic.model.scene import NEUTRAL, Action, UnitKind
from game.logic.rules import Rules
from game.logic.rules.schema import INVENTORY_SLOTS
from game.logic.rules.values import ticks
from game.logic.state.spatial_hash import SpatialHash
from game.logic.state.stats import refresh_and_fill
from game.logic.state.units import NEVER, SLOTS, Hero, Monster, Structure
from game.logic.state.world import EVERYONE, FIRST_EFFECT_ID, Team, World
from game.logic.systems.progression import sample_gold
from game.logic.systems.spawn import spawn_unit
from game.logic.systems.vision import update_vision
from game.version import SEATS, TEAM_SIZE

_TOWER_KEYS: Final = ("tower_outer", "tower_middle", "tower_inner")
_ROLE_GROUPS: Final = {"assassin": "mage"}  # a team wants one or the other


class SeatSetup(NamedTuple):
    """Who plays a seat when the match starts."""

    hero: str = ""  # one that the rules lack is chosen from the seed
    human: bool = False
    bot_level: str = "normal"


def create_world(
    rules: Rules, seed: int, seats: Sequence[SeatSetup], lag_compensation_ms: int = 0
) -> World:
    if len(seats) != SEATS:
        raise LanestepError(f"a match has {SEATS} seats, not {len(seats)}")
    first_vote_tick = ticks(rules.surrender.earliest_ms)
    world = World(
        tick=0,
        rng=_initial_rng(seed),
        next_id=1,
        winner=None,
        teams=(Team(next_vote_tick=first_vote_tick), Team(next_vote_tick=first_vote_tick)),
        heroes=[],
        structures=[],
        monsters=[],
        minions=[],
        missiles=[],
        zones=[],
        gold_history=[],
        lag_compensation_ms=lag_compensation_ms,
        past_positions=[],
        next_effect_id=FIRST_EFFECT_ID,
        rules=rules,
        units={},
        grid=SpatialHash(()),
    )
    for seat, key in enumerate(_line_up(world, [setup.hero for setup in seats])):
        _add_hero(world, seat, key, seats[seat])
    _add_structures(world)
    _add_monsters(world)
    update_vision(world)
    sample_gold(world)
    return world


def _initial_rng(seed: int) -> int:
    """Hash the seed, so that neighbouring seeds give unrelated random sequences."""
    return int.from_bytes(hashlib.blake2b(str(seed).encode(), digest_size=8).digest(), "little")


def _line_up(world: World, picks: list[str]) -> list[str]:
    """An open seat gets a role that its team lacks, and a hero that nobody has, if it can."""
    heroes = world.rules.heroes
    roles = {key: _ROLE_GROUPS.get(hero.role, hero.role) for key, hero in heroes.items()}
    keys = [key if key in heroes else "" for key in picks]
    for seat in range(SEATS):
        if not keys[seat]:
            first = seat - seat % TEAM_SIZE
            mates = [key for key in keys[first : first + TEAM_SIZE] if key]
            filled = [roles[key] for key in mates]
            misfit = {key: (filled.count(roles[key]), keys.count(key)) for key in heroes}
            choices = [key for key in heroes if misfit[key] == min(misfit.values())]
            keys[seat] = choices[world.roll(len(choices))]
    return keys


def _add_hero(world: World, seat: int, key: str, setup: SeatSetup) -> None:
    rules, team = world.rules, seat // TEAM_SIZE
    if setup.bot_level not in rules.bots.levels:
        raise LanestepError(f"no bot level {setup.bot_level!r}: use {', '.join(rules.bots.levels)}")
    x, y = rules.terrain.spawn_points[seat]
    hero = Hero(
        id=world.new_id(),
        kind=UnitKind.HERO,
        key=key,
        team=team,
        x=x,
        y=y,
        radius=rules.heroes[key].radius_mm,
        attack_range=rules.heroes[key].weapon.range_mm,
        facing=mirror((1, -1)) if team else (1, -1),
        seat=seat,
        bot=not setup.human,
        bot_level=setup.bot_level,
        ranks=[0, 0, 0, 0, 1, 1, 1],
        ready_ticks=[0] * SLOTS,
        cooldown_ticks=[0] * SLOTS,
        gold=rules.economy.starting_gold,
        gold_earned=rules.economy.starting_gold,
        items=[""] * INVENTORY_SLOTS,
        assist_ticks=[NEVER] * SEATS,
    )
    refresh_and_fill(rules, hero)
    world.heroes.append(hero)
    world.units[hero.id] = hero
    world.grid.place(hero)


def _add_structures(world: World) -> None:
    terrain = world.rules.terrain
    for kind, places in ((UnitKind.CORE, terrain.cores), (UnitKind.FOUNTAIN, terrain.fountains)):
        for team, place in enumerate(places):
            key = kind.name.lower()
            world.structures.append(spawn_unit(world, Structure, kind, key, team, place))
    for team, lanes in enumerate(terrain.towers):
        for lane, places_in_lane in enumerate(lanes):
            for tier, place in enumerate(places_in_lane):
                tower = spawn_unit(world, Structure, UnitKind.TOWER, _TOWER_KEYS[tier], team, place)
                tower.lane, tower.tier = lane, tier
                world.structures.append(tower)
    for structure in world.structures:
        structure.seen_by = EVERYONE
        structure.vulnerable = structure.kind is UnitKind.TOWER and structure.tier == 0


def _add_monsters(world: World) -> None:
    for key, home, _ in world.rules.terrain.camps:
        due = ticks(world.rules.monsters[key].first_ms)
        monster = spawn_unit(
            world, Monster, UnitKind.MONSTER, key, NEUTRAL, home, home=home, respawn_tick=due
        )
        monster.alive, monster.health, monster.action = False, 0, Action.DEAD
        world.monsters.append(monster)
