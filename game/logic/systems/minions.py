"""Minion waves: spawning, marching down the lane and choosing targets."""

from typing import Final

from game.logic.combat.actions import chase, head_for
from game.logic.combat.attacks import finish_attack, start_attack
from game.logic.combat.forced_orders import follow_forced_order
from game.logic.combat.targeting import can_target, enemies_near, in_reach, nearest
from game.logic.model.geometry import distance_sq, within
from game.logic.model.scene import EventKind, UnitKind
from game.logic.rules.limits import MAX_MINIONS
from game.logic.rules.values import ticks
from game.logic.state.units import SUBTICKS, Hero, Minion, Structure, Unit
from game.logic.state.world import World
from game.logic.systems.spawn import apply_growth, spawn_unit
from game.version import TICK_RATE

_THINK_TICKS: Final = 6
_AGGRO_TICKS: Final = 30  # minions turn on a hero for this long after it hurts one of their heroes
_SLACK_MM: Final = 250  # a minion that is pushed this little out of reach does not start walking
_WAYPOINT_MM: Final = 2500  # this near is near enough, so a wave never queues at a point
_FILE_MM: Final = 600  # a wave marches in three files


def send_waves(world: World) -> None:
    waves = world.rules.waves
    since = world.tick - max(ticks(waves.first_ms), 1)
    if since < 0 or not world.waves_on:
        return
    number, into_wave = divmod(since, ticks(waves.period_ms))
    place, remainder = divmod(into_wave, ticks(waves.spacing_ms))
    if remainder or place > waves.melee + waves.ranged + 1:
        return
    if place == 0:
        world.announce(EventKind.WAVE, amount=number + 1)
    if len(world.minions) >= MAX_MINIONS:
        return
    column = ["minion_melee"] * waves.melee
    column += ["minion_siege"] * ((number + 1) % waves.siege_every == 0)
    column += ["minion_ranged"] * waves.ranged
    for team in (0, 1):
        for lane in range(len(world.rules.terrain.lanes[team])):
            # The super minion has the last place, so a tower that falls mid-wave shifts nobody.
            whole = [*column, "minion_super"] if _is_lane_open(world, 1 - team, lane) else column
            if place < len(whole):
                spawn_minion(world, whole[place], team, lane, place)


def spawn_minion(world: World, key: str, team: int, lane: int, phase: int) -> Minion:
    start = world.rules.terrain.lanes[team][lane][0]
    minion = spawn_unit(
        world, Minion, UnitKind.MINION, key, team, start, lane=lane, waypoint=1, phase=phase
    )
    side = world.teams[team]
    percent = world.rules.mode.minion_growth_percent * (world.tick // (60 * TICK_RATE))
    percent += side.minion_percent if world.tick < side.blessed_until else 0
    apply_growth(world, minion, percent)
    minion.seen_by = 1 << team
    world.minions.append(minion)
    _march(world, minion)
    return minion


def drive_minions(world: World) -> None:
    tick = world.tick
    now, phase = tick * SUBTICKS, tick % _THINK_TICKS
    offenders = [hero for hero in world.heroes if tick - hero.offence_tick < _AGGRO_TICKS]
    for minion in world.minions:
        if minion.action:
            if minion.strike_tick <= tick and minion.forced_move is None:
                finish_attack(world, minion)
        elif minion.forced_order is not None:
            follow_forced_order(world, minion, minion.forced_order)
        elif minion.phase % _THINK_TICKS == phase:
            if minion.stunned_until <= tick:
                _think(world, minion, offenders)
        elif minion.target and (minion.route or minion.attack_ready <= now):
            target = world.units.get(minion.target)
            if target is not None and minion.stunned_until <= tick:
                _engage(world, minion, target)


def _is_lane_open(world: World, team: int, lane: int) -> bool:
    fallen = [tower for tower in world.structures if tower.innermost and not tower.alive]
    return any((tower.team, tower.lane) == (team, lane) for tower in fallen)


def _think(world: World, minion: Minion, offenders: list[Hero]) -> None:
    target = _choose_target(world, minion, offenders)
    if target is None:
        if minion.target:
            minion.target, minion.route = 0, ()
        _march(world, minion)
    else:
        minion.target = target.id
        if not _engage(world, minion, target):
            chase(world, minion, target)


def _engage(world: World, minion: Minion, target: Unit) -> bool:
    slack_mm = 0 if minion.route else _SLACK_MM
    if in_reach(minion, target, slack_mm) and can_target(minion.team, target):
        start_attack(world, minion, target)
        return True
    return False


def _choose_target(world: World, minion: Minion, offenders: list[Hero]) -> Unit | None:
    """A hero who hurts one of its heroes, else a minion, a structure or a hero, in that order."""
    x, y, team, notice_mm = minion.x, minion.y, minion.team, world.rules.waves.notice_mm
    for hero in offenders:
        if hero.team == team:
            continue
        if within((x, y), (hero.x, hero.y), notice_mm) and can_target(team, hero):
            return hero
    kept = world.units.get(minion.target) if minion.target else None
    if type(kept) is Minion and in_reach(minion, kept, _SLACK_MM) and can_target(team, kept):
        return kept
    near = enemies_near(world, team, x, y, notice_mm)
    if not near:
        return None
    return (
        nearest([unit for unit in near if type(unit) is Minion], x, y)
        or nearest([unit for unit in near if type(unit) is Structure], x, y)
        or nearest(near, x, y)
    )


def _march(world: World, minion: Minion) -> None:
    here = minion.x, minion.y
    if minion.route and not within(here, minion.heading, _WAYPOINT_MM + 2 * _FILE_MM):
        return  # it is still on its way to the waypoint
    lane = world.rules.terrain.lanes[minion.team][minion.lane]
    while minion.waypoint + 1 < len(lane):
        point, following = lane[minion.waypoint], lane[minion.waypoint + 1]
        passed = distance_sq(here, following) < distance_sq(point, following)
        if not passed and not within(here, point, _WAYPOINT_MM):
            break
        minion.waypoint += 1
    x, y = lane[minion.waypoint]
    aside_mm = ((minion.phase + 1) % 3 - 1) * _FILE_MM
    head_for(world, minion, (x + aside_mm, y + aside_mm))
