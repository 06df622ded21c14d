"""Checks an untrusted state against the invariants that the systems keep and rely on."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Final

import msgspec

from game.logic.model.geometry import within
from game.logic.model.scene import NEUTRAL, Action, UnitKind
from game.logic.rules import Rules, abilities
from game.logic.rules.abilities import (
    Area,
    Blink,
    Dash,
    Homing,
    Placement,
    Recast,
    Skillshot,
    Step,
    Summon,
)
from game.logic.rules.limits import MAX_MARKS, MAX_PLACED_PER_HERO, MAX_WALLS
from game.logic.rules.schema import UnitSpec
from game.logic.state.slots import ability_of
from game.logic.state.stats import attack_period, refresh
from game.logic.state.stored import STATE_FIELDS
from game.logic.state.structs import OWN_SLOTS, SLOTS, BuffKind, Cast, Missile, Wall, Zone
from game.logic.state.units import Hero, Minion, Placed, Structure, Unit
from game.logic.state.world import FIRST_PLACED_ID, PLACED_IDS_PER_SEAT, State, index_units
from game.version import SEATS, TEAM_SIZE

# Far beyond any match, yet so small that no sum or product outgrows a snapshot's 64 bits.
_MAX_NUMBER: Final = 1 << 40
_MAX_AMOUNT: Final = 1_000_000_000
_MAX_LENGTH_MM: Final = 250_000

Checks = Iterator[tuple[bool, str]]


def first_violation(rules: Rules, state: State) -> str:
    """The first broken invariant, or an empty string. Each check may rely on those before it."""
    for holds, what in _checks(rules, state):
        if not holds:
            return f"expected {what}"
    return ""


def _checks(rules: Rules, state: State) -> Checks:
    fields = [getattr(state, name) for name in STATE_FIELDS if name != "rng"]
    yield _are_small(msgspec.to_builtins(fields, builtin_types=(bytes,))), "smaller numbers"
    vision_bytes = rules.terrain.vision_cells**2 // 8
    yield all(len(team.vision) == vision_bytes for team in state.teams), "vision of this map"
    seen = [key for team in state.teams for items in team.enemy_items for key in items]
    yield all(key in rules.items for key in seen if key), "known items in sight"
    yield all(team.minion_percent >= 0 for team in state.teams), "a blessing that strengthens"
    lanes = len(rules.terrain.lanes[0])
    yield all((team.plan.lane or 0) < lanes for team in state.teams), "plans for this map"
    groups: tuple[tuple[list[Unit], tuple[UnitKind, ...]], ...] = (
        ([*state.heroes], (UnitKind.HERO,)),
        ([*state.structures], (UnitKind.CORE, UnitKind.FOUNTAIN, UnitKind.TOWER)),
        ([*state.monsters], (UnitKind.MONSTER,)),
        ([*state.minions], (UnitKind.MINION,)),
        ([*state.placed], (UnitKind.SUMMON, UnitKind.TRAP, UnitKind.WARD)),
    )
    ids = [0, *(unit.id for units, _ in groups[:-1] for unit in units), state.next_id]
    ids += [unit.id for unit in state.placed]
    yield state.next_id < FIRST_PLACED_ID // 2, "ids left for the minions to come"
    yield all(a < b for a, b in pairwise(ids)), "units in id order"
    first_two = [(structure.kind, structure.team) for structure in state.structures[:2]]
    yield first_two == [(UnitKind.CORE, 0), (UnitKind.CORE, 1)], "cores"
    yield all(unit.key in rules.monsters for unit in state.monsters), "known monsters"
    yield state.structures[0].id > SEATS, "ids that are not a seat's"
    yield {hero.team for hero in state.heroes} == {0, 1}, "a hero in each team"
    yield _named_heroes(state) <= {0, *[hero.id for hero in state.heroes]}, "heroes that exist"
    yield len(state.placed) <= SEATS * MAX_PLACED_PER_HERO, "fewer placed units"
    for hero in state.heroes:
        yield (hero.id, hero.team) == (hero.seat + 1, hero.seat // TEAM_SIZE), "seats in order"
        yield from _about(f"hero {hero.id}", _hero_checks(rules, hero))
    for units, kinds in groups:
        for unit in units:
            yield unit.kind in kinds, f"unit {unit.id} among its kind"
            yield from _about(f"unit {unit.id}", _unit_checks(rules, unit))
    for missile in state.missiles:
        yield from _about(f"missile {missile.id}", _missile_checks(rules, missile))
    for zone in state.zones:
        yield from _about(f"zone {zone.id}", _zone_checks(rules, zone))
    yield len(state.walls) <= MAX_WALLS, "fewer walls"
    for wall in state.walls:
        yield from _about(f"wall {wall.id}", _wall_checks(rules, wall))


def _named_heroes(state: State) -> set[int]:
    """The ids that systems look up among the heroes."""
    ids = {zone.cast.source for zone in state.zones} | {it.cast.source for it in state.walls}
    ids |= {missile.cast.source for missile in state.missiles if missile.cast}
    ids |= {missile.source for missile in state.missiles if missile.source <= SEATS}
    ids |= {hero.offence_victim for hero in state.heroes}
    for unit in index_units(state).values():
        ids |= {unit.owner, *[buff.source for buff in unit.buffs]}
        ids.add(unit.forced_order.source if unit.forced_order else 0)
    return ids


def _about(subject: str, checks: Checks) -> Checks:
    """No generator expression, which mypyc would run to its end, past a failed check."""
    for holds, what in checks:
        if not holds:
            yield False, f"{subject} to have {what}"


def _are_small(values: Iterable[object]) -> bool:
    for value in values:
        if isinstance(value, int):
            if not -_MAX_NUMBER < value < _MAX_NUMBER:
                return False
        elif isinstance(value, (list, tuple)):
            if value and not _are_small(value):
                return False
        elif isinstance(value, dict) and not _are_small(value.values()):
            return False
    return True


def _hero_checks(rules: Rules, hero: Hero) -> Checks:
    yield hero.key in rules.heroes and hero.bot_level in rules.bots.levels, "known keys"
    yield all(key in rules.items for key in hero.items if key), "known items"
    yield hero.spell in rules.spells and hero.trinket in {"", *rules.trinkets}, "a known spell"
    yield all(key in rules.items for key in hero.item_ready), "cooldowns of known items"
    most = [max(rules.items[key].stack, 1) if key else 0 for key in hero.items]
    counts = zip(hero.item_counts, most, strict=True)
    yield all(0 <= count <= limit for count, limit in counts), "possible stacks"
    yield hero.owner == hero.id, "itself as its owner"
    own_slots, form = rules.own_slots[hero.key], rules.heroes[hero.key].form
    yield hero.form in ("", form.key if form else ""), "a form of its own"
    for window in hero.recasts:
        recast = rules.abilities.get(window.key)
        yield isinstance(recast, Recast) and own_slots.get(window.key) == window.slot, "its recasts"
        far_mm = 2 * (_MAX_LENGTH_MM + rules.terrain.size_mm)  # a skillshot can leave the map
        yield within(window.anchor, (0, 0), far_mm), "an anchor near the map"
    yield len({window.slot for window in hero.recasts}) == len(hero.recasts), "one recast a slot"
    yield all(0 <= slot < OWN_SLOTS and hero.ranks[slot] for slot in hero.toggles), "its toggles"
    ranked = [slot for slot in range(SLOTS) if hero.ranks[slot]]
    yield all(ability_of(rules, hero, slot).key for slot in ranked), "no rank in an empty slot"
    yield 1 <= hero.level <= rules.levels.last and hero.experience >= 0, "a possible level"
    yield min(hero.ranks) >= 0 and max(hero.ranks) <= rules.levels.last, "possible ranks"
    yield 0 <= hero.mana <= hero.max_mana and hero.gold >= 0, "possible mana and gold"
    lane = max(hero.memory.lane, hero.memory.lane_role or 0)
    yield lane < len(rules.terrain.lanes[0]), "a lane of this map"
    for slot, cast in ((hero.slot, hero.cast), (hero.queued_slot, hero.queued_cast)):
        yield 0 <= slot < SLOTS, "a slot"
        if cast is not None:
            own = own_slots.get(cast.key) == slot or cast.key == ability_of(rules, hero, slot).key
            own = own and cast.source == hero.id
            yield own and _step_of(rules, cast, 0) is not None, "a cast of its own"
    casting = hero.action in (Action.CAST, Action.RECALL)
    yield casting == (hero.cast is not None), "a cast exactly while it winds one up"


def _unit_checks(rules: Rules, unit: Unit) -> Checks:
    terrain, move = rules.terrain, unit.forced_move
    yield isinstance(unit, Hero) or unit.key in rules.unit_specs, "a known key"
    yield (unit.team == NEUTRAL) == (unit.kind is UnitKind.MONSTER), "a team of its kind"
    yield 0 <= unit.x < terrain.size_mm and 0 <= unit.y < terrain.size_mm, "a place on the map"
    walker = not isinstance(unit, Structure)
    yield not walker or move is not None or terrain.is_open(unit.x, unit.y), "open ground"
    yield all(terrain.is_open(x, y) for x, y in unit.route), "a route over open ground"
    yield unit.push is None or within(unit.push, (0, 0), 1000), "a gentle push"
    yield 0 <= unit.health <= unit.max_health <= _MAX_AMOUNT and unit.max_health > 0, "health"
    yield unit.alive == (unit.health > 0) == (unit.action is not Action.DEAD), "one state of life"
    yield (move is not None) == (unit.action is Action.DASH), "a forced move exactly in a dash"
    if move is not None:
        yield walker and terrain.is_open(*move.to) and move.step_mm >= 0, "somewhere to land"
        if cast := move.cast:
            dashes = isinstance(_step_of(rules, cast, move.step), Dash | Blink)
            yield dashes and cast.source == unit.id, "a dash of its own"
    if order := unit.forced_order:
        yield walker and unit.alive and 1 <= order.source != unit.id, "an enemy's taunt or fear"
    for buff in unit.buffs:
        known = buff.key in rules.steps or buff.key in rules.blessings
        yield known and 1 <= buff.source <= SEATS, "buffs from heroes"
        percentage = buff.kind in (BuffKind.SLOW, BuffKind.WOUND)
        yield 0 <= buff.amount <= (100 if percentage else 10**6), "modest buffs"
        yield buff.kind is not BuffKind.MARK or buff.amount <= MAX_MARKS, "few marks"
    if isinstance(unit, Minion):
        yield unit.lane < len(terrain.lanes[0]), "a lane of this map"
        lane = terrain.lanes[unit.team][unit.lane]
        yield unit.alive and 0 <= unit.waypoint < len(lane), "a waypoint ahead"
    if isinstance(unit, Placed):
        yield from _placed_checks(rules, unit)
    yield unit.row() == _with_derived_stats(rules, unit).row(), "the stats that the rules give it"


def _placed_checks(rules: Rules, unit: Placed) -> Checks:
    step, seat = _step_of(rules, unit.cast, unit.step), unit.cast.source - 1
    yield isinstance(step, Placement) and (step.unit, step.kind) == (unit.key, unit.kind), "a step"
    yield (unit.owner, unit.team) == (seat + 1, seat // TEAM_SIZE), "its caster as its owner"
    yield (unit.id - FIRST_PLACED_ID) // PLACED_IDS_PER_SEAT == seat, "an id of its owner's"
    yield unit.alive and unit.action in (Action.IDLE, Action.ATTACK, Action.DASH), "a life"
    moves = unit.action or unit.route or unit.push or unit.buffs
    yield unit.kind is UnitKind.SUMMON or not moves, "no action unless it is a summon"


def _with_derived_stats(rules: Rules, unit: Unit) -> Unit:
    made = replace(unit)
    spec = rules.heroes[unit.key] if isinstance(unit, Hero) else rules.unit_specs[unit.key]
    made.radius, made.attack_range = spec.radius_mm, spec.weapon.range_mm
    if isinstance(spec, UnitSpec):
        made.armour, made.resistance = spec.armour, spec.resistance
        made.attack = min(max(unit.attack, 0), _MAX_AMOUNT)
        made.attack_period = attack_period(spec.weapon.period_ms)
    refresh(rules, made)
    return made


def _missile_checks(rules: Rules, missile: Missile) -> Checks:
    lengths = missile.step_mm - 1, missile.radius
    yield all(0 <= mm <= _MAX_LENGTH_MM for mm in lengths), "a speed and a size"
    yield missile.source >= 1 and 0 <= missile.damage <= _MAX_AMOUNT, "a source and damage"
    if missile.cast is None:
        yield missile.target != 0, "a target"
    else:
        step = _step_of(rules, missile.cast, missile.step)
        yield (
            isinstance(step, (Homing, Summon) if missile.target else Skillshot),
            "a step that flies",
        )
        yield missile.team != NEUTRAL, "a team"


def _zone_checks(rules: Rules, zone: Zone) -> Checks:
    area = _step_of(rules, zone.cast, zone.step)
    yield isinstance(area, Area) and area.radius_mm == zone.radius, "a step that is an area"
    yield within((zone.x, zone.y), zone.to, _MAX_LENGTH_MM), "a possible length"


def _wall_checks(rules: Rules, wall: Wall) -> Checks:
    step, size = _step_of(rules, wall.cast, wall.step), (len(wall.points), wall.radius)
    fits = isinstance(step, abilities.Wall) and (len(step.points_mm), step.radius_mm) == size
    yield fits, "a step that is a wall"
    yield all(within(point, (0, 0), 4 * _MAX_LENGTH_MM) for point in wall.points), "a place"


def _step_of(rules: Rules, cast: Cast, index: int) -> Step | None:
    steps = rules.steps.get(cast.key, ())
    valid = 1 <= cast.source <= SEATS and 1 <= cast.rank <= rules.levels.last
    return steps[index] if valid and 0 <= index < len(steps) else None
