"""Whom a team goes after: an enemy in a fight, one who is alone, and one who stands still."""

from typing import Final

from game.logic.bots.bot import health_percent
from game.logic.bots.defending import is_finishing
from game.logic.bots.lanes import depth_mm
from game.logic.bots.roles import is_grouping
from game.logic.bots.squad import Member, Squad
from game.logic.combat.targeting import in_circle
from game.logic.model.callouts import Phrase
from game.logic.model.geometry import within
from game.logic.model.scene import Action, UnitKind
from game.logic.rules.values import ticks
from game.logic.state.bot_memory import JUNGLE, Sighting, Task
from game.logic.state.units import Hero
from game.version import TICK_RATE

_FIT_PERCENT: Final = 45
_HELP_MM: Final = 24_000
_GANK_MM: Final = 36_000
_BESIDE_MM: Final = 10_000
_ALONE_MM: Final = 16_000
_SHELTER_MM: Final = 8000  # from a tower
_STILL_MM: Final = 500
_FIGHT_TICKS: Final = 2 * TICK_RATE
_BOLDNESS: Final = 15


def watch_enemies(squad: Squad) -> None:
    sightings, tick = squad.plan.sightings, squad.tick
    for member in squad.members:
        member.memory.still_foe = 0
    for foe in squad.perception.enemies:
        seen = sightings.get(foe.id)
        still = seen and within((seen.x, seen.y), (foe.x, foe.y), _STILL_MM)
        if seen is None or not still or _is_busy(squad, foe):
            sightings[foe.id] = Sighting(foe.x, foe.y, tick, tick)
            continue
        seen.tick = tick
        for member in squad.members:
            noticed = tick - seen.still_since >= ticks(member.level.notice_still_ms)
            if noticed and within(member.here, (foe.x, foe.y), _GANK_MM):
                member.memory.still_foe = foe.id


def send_hunters(squad: Squad) -> None:
    for foe in squad.perception.enemies:
        place = foe.x, foe.y
        near = squad.nearest_free(place, _GANK_MM, _FIT_PERCENT)
        near = [member for member in near if _may_go(squad, member, foe)]
        if near and (hunters := _hunters(squad, foe, near)):
            far = [member for member in hunters if not within(member.here, place, _ALONE_MM)]
            if far and any(it.alive for it in in_circle(squad.people, place, _ALONE_MM)):
                squad.call(far[0], Phrase.GANK, foe.id, place, foe.key)
            for member in hunters:
                squad.assign(member, Task.HUNT, foe.id, _BOLDNESS).place = place


def _is_busy(squad: Squad, foe: Hero) -> bool:
    """Hitting minions does not count, since a hero that is left alone does so by itself."""
    if foe.action is Action.ATTACK:
        victim = squad.perception.unit(foe.target)
        return victim is not None and victim.kind is not UnitKind.MINION
    return foe.action is Action.CAST


def _has_hit_a_hero(squad: Squad, hero: Hero) -> bool:
    return squad.tick - hero.offence_tick < _FIGHT_TICKS


def _may_go(squad: Squad, member: Member, foe: Hero) -> bool:
    """For a team-mate who is attacked nearby, it leaves even a camp that is nearly dead."""
    memory = member.memory
    if max(memory.flee_until, memory.careful_until) > squad.tick or is_finishing(squad, member):
        return False
    if _has_hit_a_hero(squad, foe) and within(member.here, (foe.x, foe.y), _HELP_MM):
        return True
    camp = squad.perception.unit(memory.subject) if memory.task is Task.CAMP else None
    return memory.hunt_tick <= squad.tick and (camp is None or health_percent(camp) >= 70)


def _hunters(squad: Squad, foe: Hero, near: list[Member]) -> list[Member]:
    place, perception = (foe.x, foe.y), squad.perception
    rivals = len(in_circle(perception.enemies, place, _ALONE_MM))
    if rivals == 1 and (punishers := [it for it in near if it.memory.still_foe == foe.id]):
        return punishers[:2]
    roamers = [member for member in near if member.level.roams]
    mates = in_circle(squad.living, place, _BESIDE_MM)
    fighting = bool(mates) and any(_has_hit_a_hero(squad, hero) for hero in [foe, *mates])
    cut_off = rivals == 1 and depth_mm(squad.team, place) < 0
    hunters: list[Member] = []
    for member in roamers:
        ganks = member.memory.lane_role == JUNGLE and member.hero.level >= 3
        grouping = is_grouping(squad, member)
        if member.hero in mates:
            wanted = member.memory.task is Task.HUNT
        elif ganks or grouping:
            wanted = fighting or (cut_off and len(hunters) < 2) or (bool(mates) and not grouping)
        else:
            wanted = (fighting or cut_off) and within(member.here, place, _HELP_MM)
        if wanted:
            hunters.append(member)
    joined = len(mates) + len([member for member in hunters if member.hero not in mates])
    if not hunters or joined < rivals + (not fighting):
        return []
    return [] if perception.structures_near(foe.x, foe.y, _SHELTER_MM)[1] else hunters
