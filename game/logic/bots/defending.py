"""Who defends which structure. An attack on the base brings everyone, unless it is a race."""

from typing import Final

from game.logic.bots.bot import health_percent
from game.logic.bots.lanes import lane_map_of
from game.logic.bots.odds import seconds_to_destroy
from game.logic.bots.roles import is_grouping
from game.logic.bots.squad import ANYWHERE_MM, Member, Squad
from game.logic.combat.targeting import in_circle, nearest
from game.logic.model.callouts import Phrase
from game.logic.model.geometry import approach, within
from game.logic.model.scene import UnitKind
from game.logic.state.bot_memory import JUNGLE, Task
from game.logic.state.units import Hero, Minion, Structure
from game.version import TICK_RATE

_CORE: Final = UnitKind.CORE  # looking a member up on its enum is slow
_SIEGE_MM: Final = 14_000  # enemies this near to a structure threaten it
_RAID_MM: Final = 11_000
_THERE_MM: Final = 18_000
_ALARM_TICKS: Final = 4 * TICK_RATE  # the alarm outlasts the last sight of the attackers
_BREACH_TICKS: Final = 10 * TICK_RATE  # for the core, after an inner tower: a recall and more
_RACE_S: Final = 20  # a race that would take longer is too uncertain
_WAVE: Final = 7  # minions; a base gets one more defender for each such number
_HEALED_PERCENT: Final = 60
_GATHERED_BOLDNESS: Final = 30
_LAST_STAND_BOLDNESS: Final = 300
_LAST_STAND_PERCENT: Final = 75  # of the core's health


def exposed_by_priority(squad: Squad) -> list[Structure]:
    """Our structures that can be attacked, the most important first."""
    return sorted(squad.perception.exposed_structures(), key=_priority, reverse=True)


def defend_base(squad: Squad, exposed: list[Structure]) -> None:
    plan, perception = squad.plan, squad.perception
    for structure in exposed:
        if _is_base(structure) and _is_raided(squad, structure):
            plan.besieged, plan.breach = structure.id, None
            plan.besieged_until = max(plan.besieged_until, squad.tick + _ALARM_TICKS)
            break
    if squad.tick >= plan.besieged_until:
        return
    core, besieged = perception.core(squad.team), perception.unit(plan.besieged)
    if not isinstance(besieged, Structure):  # the tower has fallen, and its sight with it
        plan.breach = perception.place_of(plan.besieged)
        besieged, plan.besieged, plan.besieged_until = core, core.id, squad.tick + _BREACH_TICKS
    if racers := _race_winners(squad, besieged):
        theirs = perception.core(1 - squad.team)
        squad.call(racers[0], Phrase.RACE, 0, (theirs.x, theirs.y))
        for member in racers:
            squad.assign(member, Task.PUSH)
    place = besieged.x, besieged.y
    defenders = [it for it in squad.nearest_free(place) if _is_fit(squad, it)]
    if defenders and not racers:
        squad.call(defenders[0], Phrase.DEFEND_BASE, 0, place)
    overrun = core.vulnerable and perception.minions_near(core.x, core.y, _RAID_MM)[1]
    if overrun and core is not besieged and len(defenders) > 2:
        _send(squad, defenders.pop(), core, 0)
    boldness = _boldness(squad, besieged)
    for member in defenders:
        _send(squad, member, besieged, boldness)
        member.memory.urgent = True
        if plan.breach is not None:  # they wait in front of the core, not behind it
            member.memory.place = approach(place, plan.breach, _RAID_MM)


def defend_towers(squad: Squad, exposed: list[Structure], base: bool) -> None:
    """Those of the base, or the others. The nearest bots answer, as many as it takes."""
    threatened = [it for it in exposed if _is_base(it) == base] if squad.free else []
    minions = squad.perception.enemy_minions() if threatened else []
    for structure in threatened:
        wave = in_circle(minions, (structure.x, structure.y), _SIEGE_MM)
        raiders = len(_raiders(squad, structure, _SIEGE_MM)) if wave else 0
        if raiders or len(wave) >= 4 - _priority(structure):
            _answer(squad, structure, raiders, wave)


def is_finishing(squad: Squad, member: Member) -> bool:
    core = squad.perception.core(1 - squad.team)
    return core.vulnerable and within(member.here, (core.x, core.y), _THERE_MM)


def _is_base(structure: Structure) -> bool:
    return structure.innermost or structure.kind is _CORE


def _priority(structure: Structure) -> int:
    if _is_base(structure):
        return 2 if structure.innermost else 3
    return min(structure.tier, 1)


def _raiders(squad: Squad, structure: Structure, reach_mm: int) -> list[Hero]:
    return in_circle(squad.perception.enemies, (structure.x, structure.y), reach_mm)


def _is_raided(squad: Squad, structure: Structure) -> bool:
    """One enemy who only walks past must not be able to call a whole team home."""
    raiders = _raiders(squad, structure, _RAID_MM)
    if len(raiders) != 1:
        return bool(raiders)
    _, wave = squad.perception.minions_near(structure.x, structure.y, _RAID_MM)
    return bool(wave) or raiders[0].target == structure.id


def _is_fit(squad: Squad, member: Member) -> bool:
    """One who is not is sent home, which is the same way."""
    needed = _HEALED_PERCENT if squad.is_healing(member) or member.memory.task is Task.HOME else 0
    return member.health_percent >= max(needed, member.level.retreat_percent)


def _race_winners(squad: Squad, besieged: Structure) -> list[Member]:
    """The bots at the enemy's core, if it will fall well before ours."""
    racers = [member for member in squad.free if is_finishing(squad, member)]
    if not racers:
        return []
    perception = squad.perception
    theirs, ours = perception.core(1 - squad.team), perception.core(squad.team)
    place = theirs.x, theirs.y
    attackers = in_circle(squad.living, place, _THERE_MM)
    guards, raiders = _raiders(squad, theirs, _THERE_MM), _raiders(squad, besieged, _THERE_MM)
    escorted = bool(perception.minions_near(theirs.x, theirs.y, _RAID_MM)[0])
    if not escorted or 2 * len(guards) > len(attackers):
        return []
    our_s, their_s = seconds_to_destroy(attackers, theirs), seconds_to_destroy(raiders, ours)
    if besieged is not ours:
        their_s += seconds_to_destroy(raiders, besieged)
    return racers if our_s < min(their_s, _RACE_S) else []


def _boldness(squad: Squad, besieged: Structure) -> int:
    """Nobody goes in alone. They go in together, and at any odds for a core that is falling."""
    there = len(in_circle(squad.living, (besieged.x, besieged.y), _THERE_MM))
    gathered = 3 * there >= 2 * len(squad.living)
    if besieged.kind is UnitKind.CORE and (
        gathered or health_percent(besieged) < _LAST_STAND_PERCENT
    ):
        return _LAST_STAND_BOLDNESS if health_percent(besieged) < 100 else _GATHERED_BOLDNESS
    return _GATHERED_BOLDNESS if gathered else 0


def _answer(squad: Squad, structure: Structure, raiders: int, wave: list[Minion]) -> None:
    place, base = (structure.x, structure.y), _is_base(structure)
    wanted = raiders + 1 if raiders > 1 else 1 + base * len(wave) // _WAVE
    if not base:
        wanted -= len([it for it in in_circle(squad.people, place, _THERE_MM) if it.alive])
    reach_mm = ANYWHERE_MM if base else 35_000 + 20_000 * min(raiders, 2)
    sent = []
    for member in squad.nearest_free(place, reach_mm):
        if wanted <= 0:
            break
        if is_finishing(squad, member):
            continue
        if base or is_grouping(squad, member) or _leaves_its_lane(member, structure, raiders):
            sent.append(member)
            wanted -= 1
        elif member.memory.lane_role == structure.lane:
            wanted -= 1
    if raiders > 2 and len(sent) > 1:
        squad.call(sent[0], Phrase.DEFEND_TOWER, structure.id, place)
    for member in sent:
        _send(squad, member, structure, 0)
        if not raiders and (first := nearest(wave, *place)):
            member.memory.place = first.x, first.y


def _leaves_its_lane(member: Member, structure: Structure, raiders: int) -> bool:
    """Before the team groups, the jungler covers a tower, and the others come against a crowd."""
    if member.memory.lane_role == JUNGLE:
        return within(member.here, (structure.x, structure.y), 36_000)
    return raiders > 2 and member.level.roams


def _send(squad: Squad, member: Member, structure: Structure, boldness: int) -> None:
    memory, lane = squad.assign(member, Task.DEFEND, structure.id, boldness), structure.lane
    if lane < 0:  # the core: the lane from which it is attacked
        _, wave = squad.perception.minions_near(structure.x, structure.y, _SIEGE_MM)
        nearest_lane = lane_map_of(squad.rules.terrain).locate(squad.team, *member.here).lane
        lane = wave[0].lane if wave else nearest_lane
    memory.lane, memory.place = lane, (structure.x, structure.y)
