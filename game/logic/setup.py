"""The world at tick 0."""

import hashlib
from collections.abc import Sequence
from typing import Final, NamedTuple

from game.errors import LanestepError
from game.logic.model.commands import Slot
from game.logic.model.geometry import mirror
from game.logic.model.scene import NEUTRAL, Action, UnitKind
from game.logic.rules import Rules
from game.logic.rules.schema import INVENTORY_SLOTS
from game.logic.rules.values import ticks
from game.logic.state.bot_memory import BotMemory
from game.logic.state.spatial_hash import SpatialHash
from game.logic.state.stats import refresh_and_fill
from game.logic.state.structs import SLOTS, Order, Team
from game.logic.state.units import NEVER, TOWER_KEYS, Hero, Monster, Structure
from game.logic.state.world import EVERYONE, FIRST_EFFECT_ID, World
from game.logic.systems.practice import dummy_place, tend_dummies
from game.logic.systems.progression import sample_gold
from game.logic.systems.spawn import spawn_unit
from game.logic.systems.vision import update_vision
from game.version import SEATS, TEAM_SIZE, TICK_RATE

_ROLE_GROUPS: Final = {"assassin": "mage"}  # a team wants one or the other


class SeatSetup(NamedTuple):
    """Who plays a seat when the match starts."""

    hero: str = ""  # one that the rules lack is chosen from the seed
    human: bool = False
    bot_level: str = "normal"
    handicap_percent: int = 0  # less health, attack and power
    idle: bool = False  # a bot stands in for the human until their first command
    spell: str = ""  # for one that the rules lack, a human has the first and a bot its hero's


def create_world(
    rules: Rules,
    seed: int,
    seats: Sequence[SeatSetup | None],
    lag_compensation_ms: int = 0,
    banned: Sequence[str] = (),
) -> World:
    """`rules` are the mode's. A seat that is None is closed. No `banned` hero is dealt."""
    if len(seats) != SEATS:
        raise LanestepError(f"a match has {SEATS} seats, not {len(seats)}")
    setups = {seat: setup for seat, setup in enumerate(seats) if setup is not None}
    if {seat // TEAM_SIZE for seat in setups} != {0, 1}:
        raise LanestepError("each team needs a seat that is not closed")
    first_vote_tick = ticks(rules.surrender.earliest_ms)
    world = World(
        tick=0,
        rng=_initial_rng(seed),
        next_id=SEATS + 1,
        winner=None,
        teams=(Team(next_vote_tick=first_vote_tick), Team(next_vote_tick=first_vote_tick)),
        heroes=[],
        structures=[],
        monsters=[],
        minions=[],
        placed=[],
        missiles=[],
        zones=[],
        walls=[],
        gold_history=[],
        lag_compensation_ms=lag_compensation_ms,
        past_positions=[],
        next_effect_id=FIRST_EFFECT_ID,
        cooldowns_on=True,
        waves_on=True,
        rules=rules,
        by_seat={},
        units={},
        grid=SpatialHash(()),
    )
    for seat, key in _line_up(world, setups, banned).items():
        _add_hero(world, seat, key, setups[seat])
    _add_structures(world)
    _add_monsters(world)
    tend_dummies(world)
    update_vision(world)
    sample_gold(world)
    return world


def _initial_rng(seed: int) -> int:
    """Hash the seed, so that neighbouring seeds give unrelated random sequences."""
    return int.from_bytes(hashlib.blake2b(str(seed).encode(), digest_size=8).digest(), "little")


def _line_up(world: World, setups: dict[int, SeatSetup], banned: Sequence[str]) -> dict[int, str]:
    """With no pick, a seat gets a role that its team lacks and a hero nobody has, if it can."""
    heroes = world.rules.heroes
    roles = {key: _ROLE_GROUPS.get(hero.role, hero.role) for key, hero in heroes.items()}
    keys = {seat: setup.hero if setup.hero in heroes else "" for seat, setup in setups.items()}
    for seat, setup in setups.items():
        if _is_dummy(world.rules, seat, setup):
            keys[seat] = max(heroes, key=lambda key: heroes[key].stats.health)
        elif not keys[seat]:
            team, taken = seat // TEAM_SIZE, list(keys.values())
            filled = [roles[key] for at, key in keys.items() if key and at // TEAM_SIZE == team]
            misfit = {
                key: (key in banned, filled.count(roles[key]), taken.count(key)) for key in heroes
            }
            choices = [key for key in heroes if misfit[key] == min(misfit.values())]
            keys[seat] = choices[world.roll(len(choices))]
    return keys


def _is_dummy(rules: Rules, seat: int, setup: SeatSetup) -> bool:
    return rules.mode.dummy is not None and seat >= TEAM_SIZE and not setup.human


def _spell(rules: Rules, hero_key: str, setup: SeatSetup) -> str:
    if setup.spell in rules.spells:
        return setup.spell
    usual = rules.heroes[hero_key].spell
    return usual if usual and not setup.human else rules.spells[0]


def _add_hero(world: World, seat: int, key: str, setup: SeatSetup) -> None:
    rules, team = world.rules, seat // TEAM_SIZE
    if setup.bot_level not in rules.bots.levels:
        raise LanestepError(f"no bot level {setup.bot_level!r}: use {', '.join(rules.bots.levels)}")
    dummy = _is_dummy(rules, seat, setup)
    x, y = dummy_place(rules, seat) if dummy else rules.terrain.spawn_points[seat]
    hero = Hero(
        id=seat + 1,
        owner=seat + 1,
        kind=UnitKind.HERO,
        key=key,
        team=team,
        x=x,
        y=y,
        radius=rules.heroes[key].radius_mm,
        attack_range=rules.heroes[key].weapon.range_mm,
        facing=mirror((1, -1)) if team else (1, -1),
        seat=seat,
        bot=setup.idle or not setup.human,
        idle_ticks=TICK_RATE if setup.idle else 0,
        bot_level=setup.bot_level,
        memory=_first_memory(world, seat),
        dummy=dummy,
        handicap_percent=setup.handicap_percent,
        order=Order.HOLD if dummy else Order.IDLE,
        level=min(rules.mode.level, rules.levels.last),
        spell=_spell(rules, key, setup),
        ranks=[0] * SLOTS,
        ready_ticks=[0] * SLOTS,
        cooldown_ticks=[0] * SLOTS,
        gold=rules.economy.starting_gold,
        gold_earned=rules.economy.starting_gold,
        items=[""] * INVENTORY_SLOTS,
        item_counts=[0] * INVENTORY_SLOTS,
        trinket=rules.trinkets[0] if rules.trinkets else "",
        assist_ticks=[NEVER] * SEATS,
    )
    hero.ranks[Slot.BLINK] = hero.ranks[Slot.SPELL] = 1
    hero.ranks[Slot.RECALL] = int(rules.mode.recall)
    hero.ranks[Slot.TRINKET] = int(bool(hero.trinket))
    refresh_and_fill(rules, hero)
    world.heroes.append(hero)
    world.by_seat[seat] = world.units[hero.id] = hero
    world.grid.place(hero)


def _first_memory(world: World, seat: int) -> BotMemory:
    """Mirrored seats decide on the same tick, and team-mates on different ticks."""
    lane, think_tick = world.rules.terrain.middle_lane, 2 + seat % TEAM_SIZE
    return BotMemory(lane=lane, rng=world.roll(1 << 32), think_tick=think_tick)


def _add_structures(world: World) -> None:
    terrain = world.rules.terrain
    for kind, places in ((UnitKind.CORE, terrain.cores), (UnitKind.FOUNTAIN, terrain.fountains)):
        for team, place in enumerate(places):
            key = kind.name.lower()
            world.structures.append(spawn_unit(world, Structure, kind, key, team, place))
    for team, lanes in enumerate(terrain.towers):
        for lane, places_in_lane in enumerate(lanes):
            for tier, place in enumerate(places_in_lane):
                innermost = tier == len(places_in_lane) - 1
                key = TOWER_KEYS[0 if tier == 0 else 2 if innermost else 1]
                tower = spawn_unit(world, Structure, UnitKind.TOWER, key, team, place)
                tower.lane, tower.tier, tower.innermost = lane, tier, innermost
                world.structures.append(tower)
    for structure in world.structures:
        attackers = sum(hero.team != structure.team for hero in world.heroes)
        percent = world.rules.mode.structure_health_percent[attackers - 1]
        structure.health = structure.max_health = max(structure.health * percent // 100, 1)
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
