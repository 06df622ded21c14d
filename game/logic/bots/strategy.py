"""Plans for a whole team, once a second: each concern in turn takes the bots that it needs."""

from typing import Final

from game.logic.bots.bot import health_percent, mana_percent
from game.logic.bots.defending import defend_base, defend_towers, exposed_by_priority, is_finishing
from game.logic.bots.ganking import send_hunters, watch_enemies
from game.logic.bots.jungling import next_camp
from game.logic.bots.lanes import depth_mm, lane_map_of
from game.logic.bots.objectives import take_objective
from game.logic.bots.pings import follow_up, heed_warnings, keep_obeying
from game.logic.bots.roles import advise_newcomers, is_grouping, update_roles
from game.logic.bots.squad import ANYWHERE_MM, Member, Squad
from game.logic.combat.targeting import in_circle
from game.logic.model.callouts import Phrase
from game.logic.model.geometry import distance, within
from game.logic.model.scene import Action
from game.logic.state.bot_memory import JUNGLE, Task
from game.version import TICK_RATE

PLAN_TICKS: Final = TICK_RATE
_BUSY_MM: Final = 12_000
_BASE_MM: Final = 30_000  # from the fountain: healing takes only a few seconds
_HUMAN_WEIGHT: Final = 3
_TIER_MM: Final = 14_000  # a group walks this much further for a tower that is one tier further out
_HABIT_MM: Final = 20_000  # and this much further to stay in its lane


def plan_team(squad: Squad) -> None:
    """Changes nothing but the plan and the memories."""
    squad.plan.due_tick = squad.tick + PLAN_TICKS
    update_roles(squad)
    if not squad.members:
        return
    watch_enemies(squad)
    if squad.plan.request is not None:
        follow_up(squad, squad.plan.request)
    exposed = exposed_by_priority(squad)
    defend_base(squad, exposed)
    _send_hurt_home(squad)
    keep_obeying(squad)
    defend_towers(squad, exposed, base=True)
    take_objective(squad)
    _press_advantage(squad)
    defend_towers(squad, exposed, base=False)
    send_hunters(squad)
    squad.free = [member for member in squad.free if member.memory.hold_until <= squad.tick]
    _send_jungler(squad)
    _take_lanes(squad)
    heed_warnings(squad)
    advise_newcomers(squad)


def _send_hurt_home(squad: Squad) -> None:
    for member in squad.free.copy():
        if _is_spent(squad, member):
            squad.assign(member, Task.HOME)


def _is_spent(squad: Squad, member: Member) -> bool:
    hero, memory = member.hero, member.memory
    health, mana = member.health_percent, mana_percent(hero)
    if memory.obey_until > squad.tick:
        return health < member.level.retreat_percent
    if squad.is_healing(member):
        return health < 90 or mana < 70
    if memory.task is Task.HOME and hero.action is Action.RECALL:
        return True
    if health >= 65 and mana >= 20:
        return False
    foes = in_circle(squad.perception.enemies, member.here, _BUSY_MM)
    if not foes and is_finishing(squad, member):
        return False
    if memory.task is Task.HOME:
        return True
    # With nobody to fight, it is a good moment to go before it has to.
    fighting = squad.tick - hero.combat_tick < 3 * TICK_RATE
    pressing = depth_mm(squad.team, member.here) > 0 and _lead(squad) > 0
    margin = 0 if foes or fighting or pressing else 15
    if margin and within(member.here, squad.rules.terrain.fountains[squad.team], _BASE_MM):
        margin = 35
    return health < member.level.retreat_percent + margin or (mana < 10 and health < 60)


def _lead(squad: Squad) -> int:
    """How many more of the enemy's heroes are dead than of its own."""
    return squad.perception.enemies_dead() - len(squad.perception.allies) + len(squad.living)


def _press_advantage(squad: Squad) -> None:
    """While enough enemies are dead, the group drops everything else for a tower."""
    lead = _lead(squad)
    group = [it for it in squad.free if lead >= it.level.press_lead and is_grouping(squad, it)]
    _push(squad, group)


def _send_jungler(squad: Squad) -> None:
    for member in squad.free:
        if member.memory.lane_role == JUNGLE:
            patience_s = 32
            if is_grouping(squad, member):  # only a camp on the way, and not during a siege
                across = sum(depth_mm(squad.team, (it.x, it.y)) > 0 for it in squad.living)
                patience_s = 1 if across >= 2 else 5
            if camp := next_camp(squad, member, patience_s * TICK_RATE):
                squad.assign(member, Task.CAMP, camp)
            return


def _push(squad: Squad, group: list[Member]) -> None:
    if not group:
        return
    terrain = squad.rules.terrain
    squad.plan.lane = lane = _lane_to_push(squad)
    if len(terrain.lanes[0]) > 1 and 2 * len(group) >= len(squad.members):
        target = squad.perception.front_structure(1 - squad.team, lane)
        place = lane_map_of(terrain).beside(squad.team, lane, target)
        squad.call(group[0], Phrase.PUSH, lane, place)
    for member in group:
        squad.assign(member, Task.PUSH).lane = lane


def _take_lanes(squad: Squad) -> None:
    lanes = lane_map_of(squad.rules.terrain)
    _push(squad, [member for member in squad.free if is_grouping(squad, member)])
    for member in squad.free.copy():
        role = member.memory.lane_role
        if role is None or role == JUNGLE:
            role = lanes.locate(squad.team, *member.here).lane
        squad.assign(member, Task.FARM).lane = role


def _lane_to_push(squad: Squad) -> int:
    """That of the weakest structure near the team's centre of mass, in which people count most.

    With its core half destroyed, it takes a lane that is open to the enemy, to meet them there.
    """
    terrain, x, y, count = squad.rules.terrain, 0, 0, 0
    lane_count = len(terrain.lanes[0])
    for ally in squad.living:
        weight = _HUMAN_WEIGHT if ally in squad.people else 1
        x, y, count = x + weight * ally.x, y + weight * ally.y, count + weight
    ours, theirs = squad.perception.core(squad.team), squad.perception.core(1 - squad.team)
    guards = health_percent(ours) < min(health_percent(theirs), 50) and _lead(squad) < 2
    costs_mm = []
    for rank in range(lane_count):  # the middle wins a tie
        lane = (terrain.middle_lane + rank) % lane_count
        target = squad.perception.front_structure(1 - squad.team, lane)
        cost_mm = distance((x // count, y // count), (target.x, target.y))
        cost_mm += target.tier * _TIER_MM + 150 * health_percent(target)
        if guards and squad.perception.front_structure(squad.team, lane) is not ours:
            cost_mm += ANYWHERE_MM
        costs_mm.append((cost_mm + _HABIT_MM * (lane != squad.plan.lane), rank, lane))
    return min(costs_mm)[2]
