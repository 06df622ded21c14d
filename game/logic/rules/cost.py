"""Limits the work that rules can ask of each tick, before any tick is run.

The measure is operations a second: one for each effect on each unit that a step may reach, and one
for each tick of each missile, zone or placed unit. It assumes that every ability is cast as soon as
it is ready, into a crowd. Anything rarer than once a second counts as once a second, which bounds a
single tick.
"""

from itertools import pairwise
from typing import Final

from game.logic.model.geometry import distance
from game.logic.rules.abilities import (
    Ability,
    Area,
    Dash,
    Homing,
    Placement,
    Skillshot,
    Step,
    Summon,
    Trap,
    Trigger,
    Wall,
)
from game.logic.rules.checks import at_most
from game.logic.rules.limits import (
    MAX_CORNER_PAIRS,
    MAX_HERO_OPERATIONS,
    MAX_PLACED_PER_HERO,
    MAX_SHOTS_IN_FLIGHT,
    MAX_SUMMON_SHOTS_IN_FLIGHT,
    MAX_WALLS,
)
from game.logic.rules.ruleset import Rules, map_file
from game.logic.rules.schema import COMMON_SPELLS, INVENTORY_SLOTS, HeroSpec
from game.logic.rules.values import ticks
from game.version import CLASSIC, TICK_RATE

_MM2_FOR_EACH_UNIT: Final = 8_000_000  # of a crowd
_CROWD: Final = 50
_CHASE_MM: Final = 30_000  # that a homing missile may fly
_WALL_OPERATIONS: Final = 10  # on each tick, for each straight part: every walker is tested
_STRUCK_PER_S: Final = 10


def check_cost(rules: Rules) -> None:
    for key, weapon in rules.weapons.items():
        if weapon.missile_mm_s:
            shots = _flight_ticks(_CHASE_MM, weapon.missile_mm_s) // ticks(weapon.period_ms)
            limit = MAX_SUMMON_SHOTS_IN_FLIGHT if key in rules.files.placed else MAX_SHOTS_IN_FLIGHT
            at_most(f"{key}: weapon", shots, limit, "missiles in flight at once")
    for key, operations in hero_operations(rules).items():
        what = "operations a second for its abilities, its passive and the costliest items"
        at_most(f"heroes/{key}.toml", operations, MAX_HERO_OPERATIONS, what)


def check_route_cost(rules: Rules, map_key: str) -> None:
    pairs = rules.for_mode(CLASSIC, map_key).terrain.visibility_graph.neighbour_pairs()
    at_most(map_file(map_key), pairs, MAX_CORNER_PAIRS, "pairs of walls' corners near each other")


def hero_operations(rules: Rules) -> dict[str, int]:
    """By hero, with every blessing, and the costliest spell, trinket and six items."""
    reduction = rules.combat.max_cooldown_percent
    ranks = max(len(rules.levels.basic_ranks), len(rules.levels.ultimate_ranks))
    item_triggers = [item.trigger for item in rules.items.values() if item.trigger]
    blessed = [blessing.trigger for blessing in rules.blessings.values() if blessing.trigger]
    others = [_ability_cost(rules.abilities[key], 1, 0) for key in COMMON_SPELLS]
    actives = [key for key, item in rules.items.items() if item.active and not item.trinket]
    for keys, count in ((rules.spells, 1), (rules.trinkets, 1), (actives, INVENTORY_SLOTS)):
        choices = [_ability_cost(rules.abilities[key], 1, 0) for key in keys]
        others += sorted(choices, key=sum)[-count:]
    found = {}
    for key, hero in rules.heroes.items():
        costs = _own_costs(hero, ranks, reduction) + others
        hits = sum(cost[0] for cost in costs)
        own: list[Trigger] = [hero.passive, *blessed]
        items = sorted(_trigger_cost(trigger, hits) for trigger in item_triggers)
        triggers = sum(_trigger_cost(trigger, hits) for trigger in own)
        found[key] = hits + sum(cost[1] for cost in costs) + triggers
        found[key] += sum(items[-INVENTORY_SLOTS:])
    return found


def _own_costs(hero: HeroSpec, ranks: int, reduction_percent: int) -> list[tuple[int, int]]:
    """Of both forms at once. All charges, and every recast, count as cast within one cooldown."""
    costs = []
    for _, first in hero.first_casts():
        gap_ticks = _gap_ticks(first, ranks, reduction_percent)
        if hero.r.transform and hero.r.transform.resets_cooldowns:
            reset_ticks = _gap_ticks(hero.r, ranks, reduction_percent)
            gap_ticks = min(gap_ticks, max(reset_ticks // max(first.charges, 1), 1))
        costs += [_steps_cost(it.steps, it.range_mm, gap_ticks) for it in first.with_recasts]
        if first.toggle_ms:
            costs.append(_steps_cost(first.steps, first.range_mm, max(ticks(first.toggle_ms), 1)))
    return costs


def _ability_cost(ability: Ability, ranks: int, reduction_percent: int) -> tuple[int, int]:
    gap_ticks = _gap_ticks(ability, ranks, reduction_percent)
    return _steps_cost(ability.steps, ability.range_mm, gap_ticks)


def _gap_ticks(ability: Ability, ranks: int, reduction_percent: int) -> int:
    cooldown = min(ability.cooldown_ticks(rank, reduction_percent) for rank in (1, ranks))
    return max(cooldown // max(ability.charges, 1), ability.windup_ticks, 1)


def _trigger_cost(trigger: Trigger, spell_hits_per_s: int) -> int:
    causes = {"hit": TICK_RATE, "spell": spell_hits_per_s, "struck": _STRUCK_PER_S, "second": 1}
    per_s = max(causes[trigger.when] // trigger.every, 1)
    gap_ticks = max(TICK_RATE // per_s, ticks(trigger.cooldown_ms), 1)
    at_once = 1 if ticks(trigger.cooldown_ms) else -(-per_s // TICK_RATE)
    return at_once * sum(_steps_cost(trigger.steps, 0, gap_ticks))


def _steps_cost(steps: tuple[Step, ...], range_mm: int, gap_ticks: int) -> tuple[int, int]:
    """For steps that run that often: the effects a second, and the missiles' and zones' ticks."""
    hits = upkeep = 0
    for step in steps:
        life_ticks = _life_ticks(step, range_mm)
        at_once, hit_gap_ticks = -(-life_ticks // gap_ticks), gap_ticks
        effects = _units_reached(step, range_mm) * max(len(step.effects), 1)
        if isinstance(step, Area) and step.pulses > 1:
            effects, hit_gap_ticks = effects * at_once, ticks(step.period_ms)
        elif isinstance(step, Placement):  # each may attack or spring on every tick
            at_once, effects = step.at_most, effects * step.at_most
            hit_gap_ticks = 1 if isinstance(step, Summon) else gap_ticks
        elif isinstance(step, Wall):
            at_once = min(at_once, MAX_WALLS) * (len(step.points_mm) - 1) * _WALL_OPERATIONS
        if isinstance(step, Area) and step.at == "summons":
            at_once, effects = at_once * MAX_PLACED_PER_HERO, effects * MAX_PLACED_PER_HERO
        hits += effects * TICK_RATE // min(hit_gap_ticks, TICK_RATE)
        upkeep += at_once * TICK_RATE
    return hits, upkeep


def _life_ticks(step: Step, range_mm: int) -> int:
    if isinstance(step, Area):
        return ticks(step.delay_ms) + (step.pulses - 1) * ticks(step.period_ms) + 1
    if isinstance(step, Wall):
        return ticks(step.delay_ms + step.duration_ms) + 1
    if isinstance(step, Skillshot):
        return _flight_ticks(range_mm, step.speed_mm_s)
    if isinstance(step, Homing):
        return _flight_ticks(max(range_mm, _CHASE_MM), step.speed_mm_s)
    return 0


def _flight_ticks(distance_mm: int, speed_mm_s: int) -> int:
    return distance_mm * TICK_RATE // speed_mm_s + 1


def _units_reached(step: Step, range_mm: int) -> int:
    area_mm2 = 0
    if isinstance(step, Area):
        area_mm2 = step.radius_mm * (3 * step.radius_mm if step.shape == "circle" else 2 * range_mm)
    elif isinstance(step, Dash) or (isinstance(step, Skillshot) and step.pierce):
        area_mm2 = 2 * step.radius_mm * range_mm
    elif isinstance(step, Wall):
        area_mm2 = 2 * step.radius_mm * sum(distance(a, b) for a, b in pairwise(step.points_mm))
    reached = min(1 + area_mm2 // _MM2_FOR_EACH_UNIT, _CROWD)
    if isinstance(step, Skillshot | Homing | Trap):
        reached *= min(1 + 3 * step.blast_mm * step.blast_mm // _MM2_FOR_EACH_UNIT, _CROWD)
    return reached
