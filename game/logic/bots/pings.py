"""How bots answer a person's ping. Each one who could obey either does, or says why not."""

from itertools import pairwise
from typing import Final

from game.logic.bots.defending import is_finishing
from game.logic.bots.objectives import PAUSE_TICKS
from game.logic.bots.squad import Member, Squad
from game.logic.bots.travel import passes_tower, shortest_way
from game.logic.combat.targeting import in_circle, nearest
from game.logic.model.callouts import Phrase, PingKind
from game.logic.model.geometry import Point, distance, within
from game.logic.model.scene import Event, UnitKind
from game.logic.rules.values import ticks
from game.logic.state.bot_memory import Task
from game.logic.state.units import Hero, Structure
from game.version import TICK_RATE

ARRIVED_MM: Final = 11_000
_NEAR_TICKS: Final = 16 * TICK_RATE  # every bot who is this short a walk away answers
_FAR_TICKS: Final = 25 * TICK_RATE  # if there is none, the nearest comes from this far
_STAY_TICKS: Final = 8 * TICK_RATE
_SIEGE_TICKS: Final = 35 * TICK_RATE  # for a structure or a boss
_RETREAT_TICKS: Final = 5 * TICK_RATE
_CAREFUL_TICKS: Final = 12 * TICK_RATE
_WAIT_TICKS: Final = 25 * TICK_RATE
_FIGHT_TICKS: Final = 20
_AIM_MM: Final = 5000  # a ping on the minimap is about this exact
_CONCERNED_MM: Final = 22_000
_THREAT_MM: Final = 12_000
_BOLDNESS: Final = 30


def answer_ping(squad: Squad, ping: Event) -> None:
    sender, place = squad.perception.ally(ping.source), (ping.x, ping.y)
    if sender is None or not squad.members:
        return
    # Whoever is held up says so within a second.
    squad.plan.due_tick = min(squad.plan.due_tick, squad.tick + TICK_RATE - 1)
    match PingKind(ping.amount):
        case PingKind.ATTACK:
            _attack(squad, place)
        case PingKind.HELP:
            beside = sender.alive and within(place, (sender.x, sender.y), ARRIVED_MM)
            _rally(squad, place, sender.id if beside else 0, Phrase.COMING, everyone=False)
        case PingKind.RETREAT:
            _retreat(squad, sender, place)
        case PingKind.MISSING:
            _take_care(squad, squad.free, place)
        case PingKind.ON_MY_WAY:
            for member in squad.nearest_free(place, _CONCERNED_MM):
                member.memory.awaited = sender.id
                member.memory.awaited_until = squad.tick + _WAIT_TICKS
                squad.answer(member, Phrase.WAITING)
            heed_warnings(squad)


def keep_obeying(squad: Squad) -> None:
    """Leaves a task that came from a ping in place, and moves it on when the bot arrives."""
    for member in squad.free.copy():
        memory = member.memory
        if memory.obey_until > squad.tick and (memory.task is not Task.RALLY or _go(squad, member)):
            squad.free.remove(member)


def heed_warnings(squad: Squad) -> None:
    """After "missing" a bot is less bold, and after "on my way" it is until the person has come."""
    for member in squad.members:
        memory = member.memory
        if memory.obey_until > squad.tick or memory.urgent:
            continue
        if memory.awaited_until > squad.tick and (person := squad.perception.ally(memory.awaited)):
            come = person.alive and within(member.here, (person.x, person.y), ARRIVED_MM)
            memory.boldness_percent = _BOLDNESS if come else -_BOLDNESS
        elif memory.careful_until > squad.tick:
            memory.boldness_percent = -_BOLDNESS // 2


def _attack(squad: Squad, place: Point) -> None:
    """At the hero, structure or boss that was pinged, or else at whatever is found there."""
    perception = squad.perception
    foes = in_circle(perception.enemies, place, _AIM_MM)
    structures = in_circle(perception.structures(1 - squad.team), place, _AIM_MM)
    towers = [it for it in structures if it.kind is not UnitKind.FOUNTAIN]
    target = nearest([*foes, *towers], *place)
    if isinstance(target, Structure) and not target.vulnerable:
        squad.answer((squad.nearest_free(place) or squad.members)[0], Phrase.PROTECTED)
    elif target is not None:
        _rally(squad, place, target.id, Phrase.ATTACKING, everyone=isinstance(target, Structure))
    else:
        bosses = [it.id for it in perception.bosses(_FAR_TICKS) if within(place, it.home, 8000)]
        _rally(squad, place, bosses[0] if bosses else 0, Phrase.ATTACKING, everyone=bool(bosses))


def _rally(squad: Squad, place: Point, subject: int, agreement: Phrase, everyone: bool) -> None:
    going = told = False
    stay_ticks = _SIEGE_TICKS if everyone else _STAY_TICKS
    by_distance = squad.nearest_free(place)
    for member in by_distance:
        way = shortest_way(squad.perception, member.hero, place)
        walk_ticks = sum(distance(a, b) for a, b in pairwise(way)) // max(member.hero.step_mm, 1)
        near = everyone or walk_ticks <= _NEAR_TICKS
        if not near and (going or walk_ticks > _FAR_TICKS):
            continue
        reason = _reason_not_to(squad, member, place)
        if reason is None:
            going, memory = True, squad.assign(member, Task.RALLY, subject, _BOLDNESS)
            memory.place, memory.urgent, memory.careful_until = place, True, 0
            memory.obey_until = squad.tick + walk_ticks + stay_ticks
            memory.flee_until = memory.steady_until = 0
            memory.think_tick = squad.tick + ticks(member.level.reaction_ms)
        if reason is None or near:
            told = True
            if reason is None and walk_ticks <= _NEAR_TICKS and passes_tower(squad.perception, way):
                reason = Phrase.DETOUR
            squad.answer(member, agreement if reason is None else reason)
    if not told:
        speaker = (by_distance or squad.members)[0]
        squad.answer(speaker, Phrase.TOO_FAR if speaker.hero.alive else Phrase.DEAD)


def _reason_not_to(squad: Squad, member: Member, place: Point) -> Phrase | None:
    hero, memory = member.hero, member.memory
    if memory.task is Task.DEFEND and memory.urgent:
        return Phrase.DEFENDING
    if member.health_percent < member.level.retreat_percent + 10 * (memory.task is Task.HOME):
        return Phrase.HURT
    if within(member.here, place, ARRIVED_MM):
        return None
    if is_finishing(squad, member) and not within(member.here, place, _CONCERNED_MM):
        return Phrase.FINISHING
    # Enemies at the ping are what it is called to. Any others hold it up.
    foes = in_circle(squad.perception.enemies, member.here, _THREAT_MM)
    attacked = any(foe.target == hero.id for foe in foes) or hero.rooted_until > squad.tick
    fighting = squad.tick - hero.offence_tick < _FIGHT_TICKS and memory.fight_until > squad.tick
    others = [foe for foe in foes if not within(place, (foe.x, foe.y), _AIM_MM)]
    held_up = len(others) > 1 or (bool(others) and (attacked or fighting))
    return Phrase.FIGHTING if held_up or (foes and memory.flee_until > squad.tick) else None


def _go(squad: Squad, member: Member) -> bool:
    """False once the bot has to give up, or the pinged enemy is gone."""
    memory, perception = member.memory, squad.perception
    subject = perception.unit(memory.subject)
    reason = _reason_not_to(squad, member, memory.place)
    if reason is not None:
        squad.answer(member, reason)
        memory.obey_until = 0
        return False
    if not within(member.here, memory.place, ARRIVED_MM):
        return True
    if isinstance(subject, Structure):
        memory.task, memory.urgent = Task.PUSH, False
        memory.lane = squad.plan.lane = subject.lane if subject.lane >= 0 else _open_lane(squad)
    elif isinstance(subject, Hero) and subject.team != squad.team:
        memory.task, memory.urgent = Task.HUNT, False
    elif isinstance(subject, Hero):
        memory.place = subject.x, subject.y
    elif subject is not None:
        memory.task, memory.urgent = Task.BOSS, False
    return True


def _open_lane(squad: Squad) -> int:
    """One in which the enemy has no tower left, if there is one."""
    for lane in range(len(squad.rules.terrain.lanes[0])):
        if squad.perception.front_structure(1 - squad.team, lane).kind is UnitKind.CORE:
            return lane
    return squad.rules.terrain.middle_lane


def _retreat(squad: Squad, sender: Hero, place: Point) -> None:
    """Those near the ping or the sender fall back, and the team drops what it planned there."""
    plan, concerned = squad.plan, []
    objective = squad.perception.home_of(plan.objective)
    dropped = plan.objective if objective and within(objective, place, _CONCERNED_MM) else 0
    if dropped:
        plan.objective, plan.objective_tick = 0, squad.tick + PAUSE_TICKS
    for member in squad.free:
        near = within(member.here, place, _CONCERNED_MM)
        beside = sender.alive and within(member.here, (sender.x, sender.y), _THREAT_MM)
        if near or beside or (dropped and member.memory.subject == dropped):
            concerned.append(member)
    for member in concerned:
        if member.memory.task is Task.DEFEND and member.memory.urgent:
            squad.answer(member, Phrase.DEFENDING)
            continue
        memory = squad.assign(member, Task.RETREAT)
        memory.obey_until = squad.tick + _RETREAT_TICKS
        memory.careful_until, memory.fight_until = squad.tick + _CAREFUL_TICKS, 0
        memory.think_tick = squad.tick + ticks(member.level.reaction_ms)
        squad.answer(member, Phrase.RETREATING)
    if not concerned:
        _take_care(squad, squad.nearest_free(place)[:1], place)


def _take_care(squad: Squad, members: list[Member], place: Point) -> None:
    """The one who is nearest answers for all."""
    for member in members:
        member.memory.careful_until = squad.tick + _CAREFUL_TICKS
    if members:
        squad.answer(squad.nearest_free(place)[0], Phrase.CAREFUL)
