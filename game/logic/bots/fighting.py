"""With enemy heroes near: fight, flee, or harass without committing."""

from typing import Final

from game.logic.bots.bot import NEAR_MM, Bot, Orders, health_percent
from game.logic.bots.odds import odds_against, seconds_to_kill, toughness
from game.logic.bots.spells import cast_in_fight, cast_to_escape, cast_to_harass
from game.logic.bots.travel import retreat_point
from game.logic.combat.damage import mitigated
from game.logic.combat.targeting import in_reach
from game.logic.model.geometry import Point, distance_sq, toward, within
from game.logic.model.scene import Action, UnitKind
from game.logic.state.bot_memory import Task
from game.logic.state.units import SUBTICKS, Hero, Unit

_COMMIT_TICKS: Final = 30  # a decision to fight or run holds this long, so a bot does not dither
_RECENT_TICKS: Final = 25
_THREAT_MM: Final = 9000
_CHASE_MM: Final = 3000  # beyond its reach; a healthy enemy who runs from further off gets away
_DIVE_ODDS: Final = 35  # on top of the usual, to fight under a tower
_EARLY_ODDS: Final = 10  # on top of the usual, while it lacks the damage to finish anyone
_CHASE_TICKS: Final = 90  # without reaching the enemy
_HUNT_PAUSE_TICKS: Final = 90
_HARASS_TICKS: Final = 50
_DYING_PERCENT: Final = 25
_KITE_MM: Final = 3800
_EDGE_MM: Final = 1200


def face_enemies(bot: Bot) -> Orders | None:
    hero, memory, teamplay = bot.hero, bot.memory, bot.rules.bots.teamplay
    closest = min(bot.foes, key=bot.away_mm)
    target = _easiest_kill(bot) if bot.level.focuses and len(bot.foes) > 1 else closest
    _time_chase(bot, closest)
    odds = odds_against(bot, target)
    hurt = memory.task is Task.HOME or health_percent(hero) < bot.level.retreat_percent
    if hurt and not (odds > teamplay.engage_odds and in_reach(hero, target, 1000)):
        return flee(bot)

    needed = teamplay.stay_odds if _is_engaged(bot) else teamplay.engage_odds
    if target.id == memory.still_foe:
        needed = teamplay.engage_odds
    elif bot.tower_guarding(target):
        needed = teamplay.engage_odds + _DIVE_ODDS
    elif memory.task is Task.FARM and hero.level < bot.rules.levels.ultimate_ranks[0]:
        needed += _EARLY_ODDS
    willing = odds >= needed and memory.flee_until <= bot.tick and target.vulnerable
    if willing and _can_catch(bot, target):
        return _fight(bot, target, closest)
    bot.wary = odds < teamplay.stay_odds and not _hides_under_tower(bot, closest)
    outmatched = odds < teamplay.flee_odds and bot.is_within(closest, _THREAT_MM)
    if bot.wary and (outmatched or _is_attacked(bot)):
        return flee(bot)
    return _harass(bot, closest)


def hunt(bot: Bot) -> Orders | None:
    """Close in on the prey, or on where it was seen. None once it is lost, safe or too strong."""
    memory = bot.memory
    prey = bot.perception.unit(memory.subject)
    place = memory.place if prey is None else (prey.x, prey.y)
    tower = bot.tower_over(place)
    if tower is not None and memory.subject == memory.still_foe and not bot.wary:
        # From just outside the tower's range, abilities reach it.
        edge_mm = tower.attack_range + tower.radius + bot.hero.radius + _EDGE_MM
        return bot.move(toward((tower.x, tower.y), bot.here, edge_mm))
    lost = prey is None and within(bot.here, place, _THREAT_MM)
    escapes = prey is not None and bot.is_within(prey, NEAR_MM) and _escapes(bot, prey)
    if tower is not None or bot.wary or lost or escapes:
        memory.hunt_tick = bot.tick + _HUNT_PAUSE_TICKS
        return None
    return bot.attack(prey) if prey and bot.is_within(prey, _THREAT_MM) else bot.move(place)


def _time_chase(bot: Bot, foe: Hero) -> None:
    """A chase begins anew when an enemy is met, stops running, or has been reached."""
    memory = bot.memory
    if not foe.route or memory.met_tick < bot.tick - _COMMIT_TICKS or in_reach(bot.hero, foe, 500):
        memory.chase_tick = bot.tick
    memory.met_tick = bot.tick


def _outruns(bot: Bot, foe: Unit) -> bool:
    """Whether it is no slower. If it is near or hurt, it is chased for a while."""
    hero = bot.hero
    if in_reach(hero, foe, 500) or foe.step_mm * 5 < hero.step_mm * 4:
        return False
    tempting = in_reach(hero, foe, _CHASE_MM) or health_percent(foe) < _DYING_PERCENT
    return not tempting or bot.tick - bot.memory.chase_tick > _CHASE_TICKS


def _easiest_kill(bot: Bot) -> Hero:
    efforts = [_effort(bot, foe) for foe in bot.foes]
    return bot.foes[efforts.index(min(efforts))]


def _effort(bot: Bot, foe: Hero) -> int:
    """What it takes to kill this one, with each metre of chase as a quarter more."""
    gap_mm = max(bot.away_mm(foe) - bot.reach_mm(foe), 0)
    effort = (toughness(foe) + 300) * (4000 + gap_mm)
    if bot.tower_guarding(foe):
        effort *= 3
    if not foe.vulnerable:
        effort *= 100
    return effort * 3 // 4 if foe.id == bot.hero.target else effort


def _is_attacked(bot: Bot) -> bool:
    return any(foe.target == bot.hero.id for foe in bot.foes)


def _hides_under_tower(bot: Bot, foe: Hero) -> bool:
    """Whether the odds are bad only because the enemy stands under a tower."""
    friends = len(bot.friends()) + 1
    return friends >= len(bot.foes) and bot.tower_over((foe.x, foe.y), 0) is not None


def _is_engaged(bot: Bot) -> bool:
    """It is fighting already, or a team-mate is, or an enemy is upon it."""
    if bot.memory.fight_until > bot.tick:
        return True
    if any(foe.target == bot.hero.id and in_reach(bot.hero, foe, 2500) for foe in bot.foes):
        return True
    return any(
        ally.memory.fight_until > bot.tick
        if ally.bot
        else bot.tick - ally.offence_tick < _RECENT_TICKS
        for ally in bot.friends()
    )


def _can_catch(bot: Bot, target: Hero) -> bool:
    hero = bot.hero
    if tower := bot.tower_guarding(target):
        shots = 2 + seconds_to_kill(hero, target) // (1 + len(bot.friends()))
        if hero.health < shots * mitigated(tower.attack, hero.armour) * 3 // 2:
            return False
    return not _escapes(bot, target)


def _escapes(bot: Bot, foe: Unit) -> bool:
    runs = bool(foe.route) and bot.sees_back_of(foe)
    return runs and (_is_not_worth_chasing(bot, foe) or _outruns(bot, foe))


def _is_not_worth_chasing(bot: Bot, foe: Unit) -> bool:
    """Whether it runs where a chase costs too much: away from our boss, or behind its tower."""
    place, memory = (foe.x, foe.y), bot.memory
    if memory.task is Task.BOSS and not within(place, memory.place, NEAR_MM):
        return health_percent(foe) >= _DYING_PERCENT or not in_reach(bot.hero, foe, 500)
    for tower in bot.their_towers:
        fountain = bot.rules.terrain.fountains[tower.team]
        passed = distance_sq(place, fountain) < distance_sq((tower.x, tower.y), fountain)
        if passed and tower.kind is UnitKind.TOWER and in_reach(tower, foe, _CHASE_MM):
            covered = any(in_reach(tower, minion) for minion in bot.our_minions)
            last_hit = foe.health < 2 * bot.hero.attack and in_reach(bot.hero, foe)
            return not (covered or last_hit)
    return False


def _fight(bot: Bot, target: Hero, closest: Hero) -> Orders:
    hero = bot.hero
    if in_reach(hero, target, _CHASE_MM):
        bot.memory.fight_until = bot.tick + _COMMIT_TICKS
    if orders := cast_in_fight(bot, target):
        return bot.attack(target) + orders
    reloading = hero.attack_ready > (bot.tick + 4) * SUBTICKS and hero.action is not Action.ATTACK
    crowded = bot.is_within(closest, _KITE_MM) and closest.attack_range < hero.attack_range
    if bot.level.kites and bot.is_ranged and reloading and crowded and closest.target == hero.id:
        return bot.move(toward(bot.here, retreat_point(bot), 2000))
    return bot.attack(target)


def flee(bot: Bot) -> Orders:
    chaser = min(bot.foes, key=bot.away_mm)
    bot.memory.fight_until = 0
    bot.memory.flee_until = bot.tick + _COMMIT_TICKS // 2
    goal = retreat_point(bot)
    if bot.memory.task is Task.DEFEND and _is_in_the_way(bot, chaser, goal):
        goal = toward(bot.here, (chaser.x, chaser.y), -_CHASE_MM)  # it waits for the others
    return bot.move(goal) + (cast_to_escape(bot, chaser, goal) or [])


def _is_in_the_way(bot: Bot, foe: Hero, goal: Point) -> bool:
    ahead = (foe.x - bot.x) * (goal[0] - bot.x) + (foe.y - bot.y) * (goal[1] - bot.y) > 0
    return ahead and not bot.is_within(foe, 2 * _CHASE_MM)


def _harass(bot: Bot, foe: Hero) -> Orders | None:
    if bot.tower_over(bot.here):  # it would turn on the bot
        return None
    if orders := cast_to_harass(bot, foe):
        return orders
    if not (in_reach(bot.hero, foe) and foe.vulnerable):
        return None
    # Minions punish an attack on their hero, so a shot is free only when few of them are near.
    notice_mm = bot.rules.waves.notice_mm
    viewers = sum(bot.is_within(minion, notice_mm) for minion in bot.their_minions)
    if viewers > 2 and bot.hero.level <= 6:
        return None
    if bot.hero.action is Action.ATTACK:
        if bot.hero.target == foe.id and bot.memory.task is Task.FARM:
            bot.memory.harass_tick = bot.tick + _HARASS_TICKS
        return []
    return bot.attack(foe) if bot.memory.harass_tick <= bot.tick else None
