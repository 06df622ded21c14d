"""How bots answer a person's ping. Each one who could obey either does, or says why not."""

from itertools import pairwise
from typing import Final

from game.logic.bots.defending import is_finishing
from game.logic.bots.objectives import PAUSE_TICKS
from game.logic.bots.perception import Perception
from game.logic.bots.squad import Member, Squad
from game.logic.bots.travel import CALLED_TICKS, blocks_way, passes_tower, shortest_way
from game.logic.combat.targeting import in_circle, nearest
from game.logic.model.callouts import Phrase, PingKind
from game.logic.model.geometry import Point, distance, within
from game.logic.model.scene import Event, UnitKind
from game.logic.rules.values import ticks
from game.logic.state.bot_memory import Request, Task
from game.logic.state.units import Hero, Structure
from game.version import TICK_RATE

ARRIVED_MM: Final = 11_000
_FAR_TICKS: Final = 25 * TICK_RATE  # if no bot is near, the nearest comes from this far
_SET_OFF_TICKS: Final = 2 * TICK_RATE
_HEADWAY_MM: Final = 2500  # a bot that has gained less in that time is held up
_TOWER_MM: Final = 10_000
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


def follow_up(squad: Squad, request: Request) -> None:
    """Asks those who have just come near, as by a recall. After 2 s, those held up say why."""
    plan, end_tick = squad.plan, request.tick + _SET_OFF_TICKS
    if squad.tick == request.tick + 1:
        for member in squad.free.copy():
            if member.hero.id not in request.walks_mm:
                _ask(squad, member, request, CALLED_TICKS)
    for member in squad.free:
        if squad.perception.is_wall_near(member.hero):
            member.memory.detour_tick = squad.tick
    if squad.tick < end_tick:
        plan.due_tick = min(plan.due_tick, end_tick)
        return
    plan.request = None
    for member in squad.members:
        agreed = member.hero.id in request.walks_mm and member.memory.answer[0] == request.agreement
        if agreed and not within(member.here, request.place, ARRIVED_MM):
            _explain_delay(squad, member, request)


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
    squad.plan.request = request = Request(squad.tick, place, subject, agreement, everyone)
    squad.plan.due_tick = squad.tick + 1
    by_distance, going = squad.nearest_free(place), False
    for member in by_distance:
        going |= _ask(squad, member, request, CALLED_TICKS if going else _FAR_TICKS)
    if not request.walks_mm:
        speaker = (by_distance or squad.members)[0]
        squad.answer(speaker, Phrase.TOO_FAR if speaker.hero.alive else Phrase.DEAD)


def _ask(squad: Squad, member: Member, request: Request, limit_ticks: int) -> bool:
    """True if the bot goes. One that has far to walk gives no reason for staying."""
    way = shortest_way(squad.perception, member.hero, request.place)
    walk_mm = _length_mm(way)
    walk_ticks = walk_mm // max(member.hero.step_mm, 1)
    if walk_ticks > limit_ticks and not request.everyone:
        return False
    near = walk_ticks <= CALLED_TICKS
    reason = _reason_not_to(squad, member, request.place)
    if reason is None or near or request.everyone:
        request.walks_mm[member.hero.id] = walk_mm
        detour = reason is None and near and passes_tower(squad.perception, way)
        agreement = Phrase.DETOUR if detour else request.agreement
        squad.answer(member, agreement if reason is None else reason)
    if reason is None:
        memory = squad.assign(member, Task.RALLY, request.subject, _BOLDNESS)
        memory.place, memory.urgent, memory.careful_until = request.place, True, 0
        stay_ticks = _SIEGE_TICKS if request.everyone else _STAY_TICKS
        memory.obey_until = squad.tick + walk_ticks + stay_ticks
        memory.set_off_until = request.tick + _SET_OFF_TICKS
        memory.flee_until = memory.steady_until = 0
        memory.anchor_tick = squad.tick  # turning round for a ping is not dithering
        memory.think_tick = squad.tick  # or it would walk on the wrong way, or finish a recall
    return reason is None


def _length_mm(way: list[Point]) -> int:
    return sum(distance(a, b) for a, b in pairwise(way))


def _explain_delay(squad: Squad, member: Member, request: Request) -> None:
    """Of a bot that has agreed and is hardly any nearer."""
    hero, place, perception = member.hero, request.place, squad.perception
    if not hero.alive:
        squad.excuse(member, Phrase.DEAD)
        return
    way = shortest_way(perception, hero, place)
    if request.walks_mm[hero.id] - _length_mm(way) >= _HEADWAY_MM:
        return
    towers = perception.structures_near(hero.x, hero.y, _TOWER_MM)[1]
    if max(member.memory.met_tick, hero.offence_tick, hero.rooted_until) > request.tick:
        squad.excuse(member, Phrase.FIGHTING)
    elif towers or member.memory.detour_tick >= request.tick:
        squad.excuse(member, Phrase.DETOUR)
    elif hero.combat_tick > request.tick:  # slowed by someone out of sight
        squad.excuse(member, Phrase.FIGHTING)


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
    held_up = blocks_way(others, member.here, place) or (bool(others) and (attacked or fighting))
    return Phrase.FIGHTING if held_up or (foes and memory.flee_until > squad.tick) else None


def _go(squad: Squad, member: Member) -> bool:
    """False once the bot has to give up, or the pinged structure or boss has fallen."""
    memory, perception = member.memory, squad.perception
    subject = perception.unit(memory.subject)
    if subject is None and _has_fallen(perception, memory.subject):
        memory.obey_until = 0
        return False
    reason = _reason_not_to(squad, member, memory.place)
    if reason is not None:
        squad.excuse(member, reason)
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


def _has_fallen(perception: Perception, unseen_id: int) -> bool:
    """Fog hides neither a structure nor the death of a boss."""
    if perception.home_of(unseen_id) is not None:
        return unseen_id not in [boss.id for boss in perception.bosses(_FAR_TICKS)]
    return perception.place_of(unseen_id) is not None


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
