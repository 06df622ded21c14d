"""Work in a lane: follow the wave, take last hits, and besiege a tower behind minions."""

from typing import Final

from game.logic.bots.bot import Bot, Orders
from game.logic.bots.fighting import flee
from game.logic.bots.lanes import depth_mm
from game.logic.bots.odds import seconds_to_destroy
from game.logic.bots.spells import cast_to_farm
from game.logic.bots.travel import break_away, retreat_point, travel
from game.logic.combat.damage import mitigated
from game.logic.combat.targeting import in_reach
from game.logic.model.commands import Command, CommandKind
from game.logic.model.geometry import Point, approach, nearest_on_segment, toward, within
from game.logic.model.scene import Action, UnitKind
from game.logic.state.bot_memory import Task
from game.logic.state.structs import Order
from game.logic.state.units import Hero, Minion, Structure

_FARM_MM: Final = 9000
_BEHIND_WAVE_MM: Final = 3000
_TOWER_GAP_MM: Final = 11_500
_STAGING_MM: Final = 16_000  # where a group waits for its wave, short of the enemy's tower
_SLACK_MM: Final = 1500  # places along a lane are only known this well
_BEFORE_RIVER_MM: Final = 12_000  # short of the river, where a laner awaits the next wave
_SPARE_MM: Final = 900
_ARC_MM: Final = 5000  # a step round a tower that stays out of its range
_SHARE_MM: Final = 9000
_NEARLY_DOWN: Final = 12  # a tower's health, in a hero's attacks
_ARRIVED_MM: Final = 14_000


def work_lane(bot: Bot) -> Orders:
    if _is_too_far_forward(bot):
        return travel(bot, _lane_position(bot))
    if bot.their_towers and (orders := _siege(bot)) is not None:
        return orders
    if bot.their_minions and (orders := _farm(bot)) is not None:
        return orders
    return travel(bot, _lane_position(bot))


def defend(bot: Bot) -> Orders:
    """It farms nothing on the way, and waits out of reach while the attackers are too strong."""
    place = bot.memory.place
    there = within(bot.here, place, _ARRIVED_MM)
    engaged = bot.wary or (there and bot.foes) or within(bot.here, place, _FARM_MM - _SLACK_MM)
    if engaged and not bot.memory.urgent:
        return work_lane(bot)
    if there and (orders := _farm(bot)) is not None:
        return orders
    post = _beside(bot, toward(place, bot.rules.terrain.fountains[bot.team], _BEHIND_WAVE_MM))
    if bot.wary and _is_exposed(bot, bot.here):
        return flee(bot)
    if bot.wary and _is_exposed(bot, approach(bot.here, post, _BEHIND_WAVE_MM)):
        return _stop(bot)
    return travel(bot, post)


def rally(bot: Bot) -> Orders:
    """Go to the place, and clear minions while waiting there."""
    place = bot.memory.place
    if within(bot.here, place, _FARM_MM) and (orders := _farm(bot)) is not None:
        return orders
    spot = _beside(bot, place)
    if tower := bot.tower_over(spot, _SPARE_MM):
        spot = _edge_of_range(bot, tower, spot)
    return [] if within(bot.here, place, _SLACK_MM * 2) else travel(bot, spot)


def _edge_of_range(bot: Bot, tower: Structure, place: Point) -> Point:
    """The next stop toward a place under the tower: the edge of its range, and then along that."""
    terrain, centre = bot.rules.terrain, (tower.x, tower.y)
    gap_mm = tower.attack_range + tower.radius + 2 * _SPARE_MM + bot.hero.radius
    edge = toward(centre, bot.here, gap_mm)
    if not bot.is_within(tower, gap_mm + _SLACK_MM):
        # From behind a wall, the way to the edge may lead through the range.
        return edge if terrain.clear_line(bot.here, edge) else place
    bot.memory.detour_tick = bot.tick
    if within(place, centre, _BEHIND_WAVE_MM):
        return edge
    further = toward(centre, approach(edge, toward(centre, place, gap_mm), _ARC_MM), gap_mm)
    return further if terrain.clear_line(bot.here, further) else edge


def leave_tower(bot: Bot) -> Orders | None:
    """Out of an enemy tower's range, unless minions are taking its shots."""
    tower = bot.tower_over(bot.here)
    if tower is None or _is_distracted(bot, tower):
        return None
    place = tower.x, tower.y
    out = toward(place, bot.here, tower.attack_range + tower.radius + 3000)
    if bot.tower_over(out) is None and bot.rules.terrain.clear_line(bot.here, out):
        return bot.move(out)
    return break_away(bot)


def _is_too_far_forward(bot: Bot) -> bool:
    return bot.memory.careful_until > bot.tick and depth_mm(bot.team, bot.here) > -_BEHIND_WAVE_MM


def _is_distracted(bot: Bot, tower: Structure) -> bool:
    """Whether the bot can stand in its range for a while."""
    if tower.kind is UnitKind.FOUNTAIN:
        return False
    hero = bot.hero
    if tower.vulnerable and tower.health < _NEARLY_DOWN * hero.attack and _outlasts(bot, tower):
        return True
    if tower.target == hero.id:
        return False
    if bot.memory.obey_until > bot.tick and bot.perception.ally(tower.target):
        return True
    cover = sum(minion.health for minion in bot.our_minions if in_reach(tower, minion))
    return cover > tower.attack


def _outlasts(bot: Bot, tower: Structure) -> bool:
    """Whether it would destroy the tower with health to spare, though it took every shot."""
    hero, towers = bot.hero, bot.rules.towers
    if bot.foes:
        return tower.health < 2 * hero.attack and hero.health > 3 * tower.attack
    seconds = seconds_to_destroy([hero, *bot.friends()], tower) + 1
    if not bot.our_minions:
        seconds = seconds * 100 // max(towers.unescorted_percent, 1)
    shot = mitigated(tower.attack, hero.armour) * (100 + towers.heat_percent * towers.max_heat // 2)
    return hero.health > (seconds + 2) * shot // 100


def _is_safe(bot: Bot, spot: Point) -> bool:
    """The whole way there, with a step to spare, or the bot would turn back at the range's edge."""
    for tower in bot.their_towers:
        closest = nearest_on_segment((tower.x, tower.y), bot.here, spot)
        if bot.tower_over(closest, _SPARE_MM) is tower and not _is_distracted(bot, tower):
            return False
    return not (bot.wary and _is_exposed(bot, spot))


def _spacing_mm(bot: Bot, foe: Hero) -> int:
    """How far to keep from one who would win a fight, or who could shoot without an answer."""
    if bot.wary:
        return max(foe.attack_range + 2000, 5000)
    outranged = foe.attack_range > bot.hero.attack_range + 2000
    return foe.attack_range + 1500 if outranged and bot.memory.task is Task.FARM else 0


def _is_exposed(bot: Bot, spot: Point) -> bool:
    return any(within(spot, (foe.x, foe.y), _spacing_mm(bot, foe)) for foe in bot.foes)


def _siege(bot: Bot) -> Orders | None:
    if bot.memory.task is Task.DEFEND:
        return None
    for tower in bot.their_towers:
        open_to_attack = tower.vulnerable and _is_distracted(bot, tower)
        if open_to_attack and _is_safe(bot, bot.firing_spot(tower)):
            # The wave that covers the siege must outlive the defenders' wave.
            outnumbered = len(bot.their_minions) >= len(bot.our_minions) + 3 * (not bot.foes)
            if (outnumbered and tower.health > 8 * bot.hero.attack) or _is_defended(bot, tower):
                return None
            return bot.attack(tower)
    return None


def _is_defended(bot: Bot, tower: Structure) -> bool:
    """By as many defenders as there are attackers."""
    return sum(in_reach(tower, foe) for foe in bot.foes) > len(bot.friends())


def _farm(bot: Bot) -> Orders | None:
    hero, task = bot.hero, bot.memory.task
    minions = [
        minion
        for minion in bot.their_minions
        if bot.is_within(minion, _FARM_MM)
        and (not (bot.their_towers or bot.wary) or _is_safe(bot, bot.firing_spot(minion)))
    ]
    if not minions:
        return None
    if hero.action is Action.ATTACK:
        return []
    patient = task is Task.FARM
    if patient and hero.level <= 6 and sum(minion.target == hero.id for minion in minions) > 2:
        return bot.move(retreat_point(bot))  # until the wave finds something else to hit
    if patient and _yields_last_hits(bot):
        minions = [minion for minion in minions if minion.health > 3 * hero.attack]
    elif bot.chance(bot.level.last_hit_percent):
        weakest = min(minions, key=lambda minion: minion.health)
        damage = mitigated(hero.attack, weakest.armour)
        if weakest.health <= damage + _incoming(bot, weakest):
            return bot.attack(weakest)
        if patient and weakest.health <= 2 * damage + _incoming(bot, weakest):
            return _stand_by(bot, weakest)
    if not minions:
        return None
    target = min(minions, key=bot.away_mm)
    if patient and bot.foes:
        return None if _is_exposed(bot, bot.firing_spot(target)) else bot.attack(target)
    return cast_to_farm(bot, target, minions) or bot.attack(target)


def _stand_by(bot: Bot, minion: Minion) -> Orders | None:
    """Keep the next attack ready, in reach of a minion that is about to be worth it."""
    if _is_exposed(bot, bot.firing_spot(minion)):
        return None
    if not in_reach(bot.hero, minion):
        return bot.move(bot.firing_spot(minion))
    return _stop(bot)


def _stop(bot: Bot) -> Orders:
    return [] if bot.hero.order is Order.HOLD else [Command(CommandKind.STOP)]


def _beside(bot: Bot, place: Point) -> Point:
    """Bots that go to one place spread out, but only once they are near it."""
    drift_mm = bot.memory.drift_mm if within(bot.here, place, _ARRIVED_MM) else 0
    return place[0] + drift_mm, place[1] + drift_mm


def _incoming(bot: Bot, minion: Minion) -> int:
    """About what our minions will take off it before the bot's attack hits."""
    return sum(ours.attack for ours in bot.our_minions if ours.target == minion.id) // 2


def _yields_last_hits(bot: Bot) -> bool:
    """A bot leaves the gold to a human, and a support leaves it to anyone."""
    is_support = bot.rules.heroes[bot.hero.key].role == "support"
    return any(
        (bot.hero.bot and not ally.bot) or (is_support and ally.key != bot.hero.key)
        for ally in bot.friends(_SHARE_MM)
    )


def _lane_position(bot: Bot) -> Point:
    """Behind the front of the wave, between the lane's two foremost structures."""
    team, lane = bot.team, bot.memory.lane
    ours = bot.perception.front_structure(team, lane)
    theirs = bot.perception.front_structure(1 - team, lane)
    guard_mm = bot.lanes.along_mm(team, lane, ours)
    limit_mm = bot.lanes.along_mm(team, lane, theirs) - _TOWER_GAP_MM
    wave_mm, intruder_mm = 0, limit_mm + _TOWER_GAP_MM
    for minion in bot.perception.minions_of_lane(lane):
        along_mm = bot.lanes.along_mm(team, lane, minion)
        if minion.team == team:
            if along_mm > wave_mm:
                wave_mm = along_mm
        elif along_mm < intruder_mm:
            intruder_mm = along_mm
    if ours.kind is UnitKind.TOWER and ours.tier == 0 and wave_mm:
        guard_mm = bot.lanes.river_mm(lane) - _BEFORE_RIVER_MM
    along_mm = max(wave_mm - _BEHIND_WAVE_MM, guard_mm)
    if bot.memory.task is Task.PUSH and len(bot.friends(_ARRIVED_MM)) >= 2:
        along_mm = max(along_mm, limit_mm + _TOWER_GAP_MM - _STAGING_MM)
    if bot.memory.careful_until > bot.tick:
        limit_mm = min(limit_mm, bot.lanes.river_mm(lane) - _BEFORE_RIVER_MM)
    for foe in bot.foes:
        spacing_mm = _spacing_mm(bot, foe)
        if spacing_mm and bot.lanes.locate(team, foe.x, foe.y).lane == lane:
            limit_mm = min(limit_mm, bot.lanes.along_mm(team, lane, foe) - spacing_mm - _SLACK_MM)
    x, y = bot.lanes.point(team, lane, min(along_mm, intruder_mm - _BEHIND_WAVE_MM, limit_mm))
    return x + bot.memory.drift_mm, y + bot.memory.drift_mm
