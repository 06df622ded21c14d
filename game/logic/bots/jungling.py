"""Camps and the boss. A bot knows that a camp is empty only from having seen it so."""

from typing import Final

from game.logic.bots.bot import Bot, Orders, health_percent
from game.logic.bots.lanes import depth_mm
from game.logic.bots.spells import cast_to_farm
from game.logic.bots.travel import travel
from game.logic.combat.targeting import in_circle
from game.logic.model.geometry import approach, distance
from game.logic.rules.values import ticks
from game.logic.state.bot_memory import Task

_WAIT_MM: Final = 3000  # from a camp that is about to return
_GATHER_MM: Final = 7000  # from the boss, until enough have come
_BOSS_PARTY: Final = 3
_CLAIM_MM: Final = 7000


def next_camp(bot: Bot, patience_ticks: int) -> int | None:
    """The camp of its own half or the river that it can start on soonest, if that is soon."""
    perception, expected = bot.perception, bot.memory.camp_ticks
    humans = [ally for ally in bot.friends(60_000) if bot.hero.bot and not ally.bot]
    options = []
    for monster_id, key, home in perception.camps():
        spec = bot.rules.monsters[key]
        if spec.boss or depth_mm(bot.team, home) > 0:
            continue
        due = expected.get(monster_id, ticks(spec.first_ms))
        if perception.unit(monster_id):
            due = expected[monster_id] = bot.tick
        elif due < bot.tick and perception.sees(*home):
            due = expected[monster_id] = bot.tick + ticks(spec.respawn_ms)
        if not in_circle(humans, home, _CLAIM_MM):
            walk_ticks = distance(bot.here, home) // max(bot.hero.step_mm, 1)
            options.append((max(walk_ticks, due - bot.tick), monster_id))
    delay_ticks, monster_id = min(options, default=(patience_ticks, 0))
    return monster_id if delay_ticks < patience_ticks else None


def work_camp(bot: Bot) -> Orders | None:
    """None once the camp turns out to be empty."""
    memory, perception = bot.memory, bot.perception
    home, monster = perception.home_of(memory.subject), perception.unit(memory.subject)
    if home is None:
        return None
    if monster is None:
        overdue = memory.camp_ticks.get(memory.subject, bot.tick) < bot.tick
        if perception.sees(*home) and (overdue or memory.task is Task.BOSS):
            return None
        return travel(bot, approach(home, bot.here, _WAIT_MM) if perception.sees(*home) else home)
    if not monster.vulnerable:
        return bot.move(approach(home, bot.here, _WAIT_MM))
    if memory.task is Task.BOSS and health_percent(monster) == 100:
        party = [ally for ally in in_circle(perception.allies, home, 12_000) if ally.alive]
        if len(party) < _BOSS_PARTY:
            return travel(bot, approach(home, bot.here, _GATHER_MM))
    if bot.away_mm(monster) > _CLAIM_MM:
        return travel(bot, (monster.x, monster.y))
    return bot.attack(monster) + (cast_to_farm(bot, monster, ()) or [])
