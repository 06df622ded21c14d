"""When a team goes for a boss: it gathers in time, starts together, and leaves if outnumbered."""

from typing import Final

from game.logic.bots.bot import health_percent
from game.logic.bots.defending import is_finishing
from game.logic.bots.lanes import depth_mm
from game.logic.bots.odds import can_slay
from game.logic.bots.perception import Boss
from game.logic.bots.roles import is_grouping
from game.logic.bots.squad import Member, Squad
from game.logic.combat.targeting import in_circle
from game.logic.model.callouts import Phrase
from game.logic.model.geometry import toward, within
from game.logic.state.bot_memory import Task
from game.version import TICK_RATE

NOTICE_TICKS: Final = 12 * TICK_RATE  # before a boss appears, its party sets off
PAUSE_TICKS: Final = 30 * TICK_RATE  # after giving one up
_PATIENCE_TICKS: Final = 70 * TICK_RATE
_SIGHTING_TICKS: Final = 8 * TICK_RATE  # an enemy seen far away since then cannot be there yet
_PARTY_MM: Final = 58_000
_PIT_MM: Final = 13_000
_GATHER_MM: Final = 6000
_SIEGE_DEPTH_MM: Final = 30_000  # as `depth_mm`: about the enemy's outer towers
_FIT_PERCENT: Final = 50
_BOLDNESS: Final = 15


def take_objective(squad: Squad) -> None:
    plan, bosses = squad.plan, squad.perception.bosses(NOTICE_TICKS)
    if plan.objective:
        current = [boss for boss in bosses if boss.id == plan.objective]
        if not current:
            plan.objective = plan.objective_tick = 0
        elif not _pursue(squad, current[0]):
            plan.objective, plan.objective_tick = 0, squad.tick + PAUSE_TICKS
    elif squad.tick >= plan.objective_tick:
        for boss in bosses:
            if _is_worth_going(squad, boss):
                plan.objective, plan.objective_tick = boss.id, squad.tick + _PATIENCE_TICKS
                _pursue(squad, boss)
                return


def _party(squad: Squad, boss: Boss) -> list[Member]:
    """Whoever has set off stays in it until they have to heal."""
    return [
        member
        for member in squad.nearest_free(boss.home, _PARTY_MM)
        if (member.health_percent >= _FIT_PERCENT or member.memory.subject == boss.id)
        and not is_finishing(squad, member)
    ]


def _is_worth_going(squad: Squad, boss: Boss) -> bool:
    party = _party(squad, boss)
    # A bot that does not roam goes only with the group. None leaves a siege that is going well.
    if not any(member.level.roams or is_grouping(squad, member) for member in party):
        return False
    besieging = sum(depth_mm(squad.team, member.here) > _SIEGE_DEPTH_MM for member in party)
    if 2 * besieging > len(party) and is_grouping(squad, party[0]):
        return False
    if squad.perception.has_stronger_waves():  # they are for pushing
        return False
    heroes = [member.hero for member in party]
    heroes += [it for it in in_circle(squad.people, boss.home, _PARTY_MM // 2) if it.alive]
    return len(heroes) >= _rivals(squad, boss) - 1 and can_slay(squad.perception, heroes, boss.key)


def _rivals(squad: Squad, boss: Boss) -> int:
    """The living enemies who could be there."""
    elsewhere = [
        foe_id
        for foe_id, seen in squad.plan.sightings.items()
        if squad.tick - seen.tick < _SIGHTING_TICKS
        and not within((seen.x, seen.y), boss.home, _PARTY_MM)
    ]
    return len([it for it in squad.perception.living_enemy_ids() if it not in elsewhere])


def _pursue(squad: Squad, boss: Boss) -> bool:
    """False if the team gives it up."""
    perception, party = squad.perception, _party(squad, boss)
    monster = perception.unit(boss.id)
    begun = monster is not None and health_percent(monster) < 100
    if not party or (squad.tick >= squad.plan.objective_tick and not begun):
        return False
    there = in_circle(squad.living, boss.home, _PIT_MM)
    coming = [member.hero for member in party if member.hero not in there]
    rivals = len(in_circle(perception.enemies, boss.home, _PIT_MM + 5000))
    if rivals > len(there) + len(coming) + (rivals > 3):
        squad.plan.quiet_until = 0  # a person who followed the call must hear this
        squad.call(party[0], Phrase.ABANDON, boss.id, boss.home, boss.key)
        return False
    if not begun and not can_slay(perception, there + coming, boss.key):
        return False
    squad.call(party[0], Phrase.OBJECTIVE, boss.id, boss.home, boss.key)
    ready = begun or any(member.memory.task is Task.BOSS for member in party)
    ready = ready or (len(there) >= len(coming) and can_slay(perception, there, boss.key))
    spot = toward(boss.home, squad.rules.terrain.cores[squad.team], _GATHER_MM)
    for member in party:
        task = Task.BOSS if ready and boss.alive else Task.RALLY
        squad.assign(member, task, boss.id, _BOLDNESS).place = spot
    return True
