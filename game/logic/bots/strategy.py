"""Chooses a bot's task, every couple of seconds.

No bot leads the team. Team-mates have the same information and run the same code, so they reach
the same plan, and a human's position counts most in it.
"""

from typing import Final

from game.logic.bots.bot import Bot, health_percent, mana_percent
from game.logic.bots.jungling import next_camp
from game.logic.bots.lanes import depth_mm
from game.logic.combat.targeting import in_circle
from game.logic.model.geometry import Point, distance, within
from game.logic.model.scene import UnitKind
from game.logic.rules.values import ticks
from game.logic.state.bot_memory import JUNGLE, Task
from game.logic.state.units import TOWER_KEYS, Hero, Structure
from game.version import TICK_RATE

Plan = tuple[Task, int, int]  # with its lane and its subject

_SIEGE_MM: Final = 14_000  # enemies this near to a structure threaten it
_FIT_PERCENT: Final = 50
_HELP_MM: Final = 24_000
_GANK_MM: Final = 36_000
_BOSS_MM: Final = 55_000
_HUMAN_WEIGHT: Final = 3
_TIER_MM: Final = 14_000  # a group walks this much further for a tower that is one tier further out


def choose_task(bot: Bot) -> None:
    memory = bot.memory
    plan = _recover(bot) or _defend(bot) or _take_boss(bot) or _help(bot) or _jungle(bot)
    memory.task, memory.lane, memory.subject = plan or _take_lane(bot)


def _is_grouping(bot: Bot) -> bool:
    if len(bot.rules.terrain.lanes[0]) == 1:
        return True
    teamplay = bot.rules.bots.teamplay
    alone = bot.memory.lane_role == 0  # the top lane
    return bot.tick >= ticks(teamplay.all_in_ms if alone else teamplay.group_ms)


def _is_finishing(bot: Bot) -> bool:
    return any(one.kind is UnitKind.CORE and one.vulnerable for one in bot.their_towers)


def _recover(bot: Bot) -> Plan | None:
    health, mana = health_percent(bot.hero), mana_percent(bot.hero)
    if within(bot.here, bot.rules.terrain.fountains[bot.team], bot.rules.towers.fountain_heal_mm):
        spent = health < 90 or mana < 70
    elif _is_finishing(bot) and not bot.foes:
        spent = False
    elif bot.memory.task is Task.HOME:
        spent = health < 65 or mana < 20
    else:
        # With nobody to fight, it is a good moment to go before it has to.
        busy = bot.foes or bot.their_minions or bot.perception.enemies_dead() > 2
        margin = 0 if busy else 12
        spent = health < bot.level.retreat_percent + margin or (mana < 10 and health < 60)
    return (Task.HOME, bot.memory.lane, 0) if spent else None


def _defend(bot: Bot) -> Plan | None:
    """The nearest heroes answer a threat, as many as it takes, the most serious threat first."""
    perception = bot.perception
    minions = perception.enemy_minions()
    exposed = [one for one in perception.structures(bot.team) if one.vulnerable]
    for structure in sorted(exposed, key=_priority, reverse=True):
        x, y = place = structure.x, structure.y
        left, right, top, bottom = x - _SIEGE_MM, x + _SIEGE_MM, y - _SIEGE_MM, y + _SIEGE_MM
        wave = [it for it in minions if left < it.x < right and top < it.y < bottom]
        if not wave:
            continue
        raiders = len(in_circle(perception.enemies, place, _SIEGE_MM))
        if _should_answer(bot, structure, raiders, len(wave)):
            return Task.DEFEND, wave[0].lane, structure.id
    return None


def _priority(structure: Structure) -> int:
    return TOWER_KEYS.index(structure.key) if structure.key in TOWER_KEYS else 3


def _should_answer(bot: Bot, structure: Structure, raiders: int, minions: int) -> bool:
    priority, place = _priority(structure), (structure.x, structure.y)
    if not raiders and minions < 4 - priority:
        return False
    if _is_finishing(bot) and (priority < 3 or not raiders):
        return False
    away_mm = distance(bot.here, place)
    if not _is_grouping(bot) and priority < 2:
        can_come = bot.memory.lane_role == JUNGLE and away_mm < _GANK_MM
        return can_come and not in_circle(bot.friends(2 * _GANK_MM), place, _HELP_MM)
    if priority < 2 and away_mm > 35_000 + 20_000 * min(raiders, 2):
        return False
    wanted = raiders + 1 if raiders > 1 or priority > 1 else 1
    closer = sum(
        _is_available(ally, place) and distance((ally.x, ally.y), place) < away_mm
        for ally in bot.friends(away_mm * 2)
    )
    return closer < wanted


def _is_available(ally: Hero, place: Point) -> bool:
    """A bot can be counted on to come. A human counts once there."""
    if ally.bot:
        return ally.alive and ally.memory.task is not Task.HOME
    return ally.alive and within(place, (ally.x, ally.y), _HELP_MM)


def _take_boss(bot: Bot) -> Plan | None:
    perception = bot.perception
    boss = perception.boss()
    if boss is None or _is_finishing(bot) or not within(bot.here, boss[1], _BOSS_MM):
        return None
    boss_id, home = boss
    party = [a for a in in_circle(perception.allies, home, _BOSS_MM) if _is_available(a, home)]
    monster = perception.unit(boss_id)
    if monster is not None and health_percent(monster) < 100:
        wanted = len(party) >= 2  # finish it, help a human with it, or contest it
    elif not _is_grouping(bot) or (bot.their_towers and bot.our_minions):
        wanted = False
    else:
        fit = sum(health_percent(ally) >= _FIT_PERCENT for ally in party)
        rivals = len(in_circle(perception.enemies, home, _BOSS_MM))
        unseen = perception.enemies_unseen()
        called = any(ally.bot and ally.memory.task is Task.BOSS for ally in party)
        wanted = fit >= 3 and (called or 2 * fit > 2 * rivals + unseen + 3)
    return (Task.BOSS, bot.memory.lane, boss_id) if wanted else None


def _help(bot: Bot) -> Plan | None:
    """Go for an enemy who is close to a team-mate and far from any tower of their own."""
    if not bot.level.roams or health_percent(bot.hero) < _FIT_PERCENT:
        return None
    if bot.foes and (bot.memory.task is not Task.HUNT or bot.tick < bot.memory.flee_until):
        return None
    is_jungler = bot.memory.lane_role == JUNGLE and bot.hero.level >= 3
    camp = bot.perception.unit(bot.memory.subject) if bot.memory.task is Task.CAMP else None
    if camp is not None and health_percent(camp) < 70:
        return None
    reach_mm = _GANK_MM if is_jungler or _is_grouping(bot) else _HELP_MM
    for foe in sorted(bot.perception.enemies, key=bot.away_mm):
        if bot.away_mm(foe) > reach_mm:
            break
        place = foe.x, foe.y
        mates = in_circle(bot.friends(2 * reach_mm), place, 9000)
        fighting = any(bot.tick - ally.offence_tick < 2 * TICK_RATE for ally in mates)
        if mates and (is_jungler or fighting):
            _, guards = bot.perception.structures_near(foe.x, foe.y, 9000)
            if not guards:
                return Task.HUNT, bot.memory.lane, foe.id
    return None


def _jungle(bot: Bot) -> Plan | None:
    if bot.memory.lane_role != JUNGLE or bot.their_towers:
        return None
    patience_s = 32
    if _is_grouping(bot):  # only a camp on the way, and not while the team is across the river
        across = sum(depth_mm(bot.team, (ally.x, ally.y)) > 0 for ally in bot.friends(100_000))
        patience_s = 1 if across >= 2 else 5
    camp = next_camp(bot, patience_s * TICK_RATE)
    return None if camp is None else (Task.CAMP, bot.memory.lane, camp)


def _take_lane(bot: Bot) -> Plan:
    lane_role = bot.memory.lane_role
    if _is_grouping(bot):
        return Task.PUSH, _lane_to_push(bot), 0
    if lane_role is None or lane_role == JUNGLE:
        return Task.FARM, bot.lanes.locate(bot.team, *bot.here).lane, 0
    return Task.FARM, lane_role, 0


def _lane_to_push(bot: Bot) -> int:
    """That of the weakest structure near the team's centre of mass."""
    living = [ally for ally in bot.perception.allies if ally.alive]
    weighted = [ally for ally in living for _ in range(1 if ally.bot else _HUMAN_WEIGHT)]
    count = len(weighted)
    centre = sum(ally.x for ally in weighted) // count, sum(ally.y for ally in weighted) // count

    def cost_mm(lane: int) -> int:
        structure = bot.perception.front_structure(1 - bot.team, lane)
        walk_mm = distance(centre, (structure.x, structure.y))
        habit_mm = 12_000 * (lane != bot.memory.lane)
        return walk_mm + structure.tier * _TIER_MM + 150 * health_percent(structure) + habit_mm

    lanes, middle = len(bot.rules.terrain.lanes[0]), bot.rules.terrain.middle_lane
    return min([(middle + n) % lanes for n in range(lanes)], key=cost_mm)  # the middle first
