"""Camps and bosses. A bot knows that a camp is empty only from having seen it so."""

from typing import Final

from game.logic.bots.bot import Bot, Orders
from game.logic.bots.lanes import depth_mm
from game.logic.bots.spells import cast_to_farm
from game.logic.bots.squad import Member, Squad
from game.logic.bots.travel import travel
from game.logic.combat.targeting import in_circle
from game.logic.model.geometry import approach, distance
from game.logic.rules.values import ticks
from game.logic.state.bot_memory import Task

_WAIT_MM: Final = 3000  # from a camp that is about to return
_CLAIM_MM: Final = 7000


def next_camp(squad: Squad, member: Member, patience_ticks: int) -> int:
    """The camp of its own half or the river that it can start on soonest, if soon; or 0."""
    perception, expected, tick = squad.perception, member.memory.camp_ticks, squad.tick
    best_ticks, best = patience_ticks, 0
    for monster_id, key, home in perception.camps():
        spec = squad.rules.monsters[key]
        if spec.boss or depth_mm(squad.team, home) > 0:
            continue
        due = expected[monster_id] if monster_id in expected else ticks(spec.first_ms)
        if perception.unit(monster_id):
            due = expected[monster_id] = tick
        elif due < tick and perception.sees(*home):
            due = expected[monster_id] = tick + ticks(spec.respawn_ms)
        delay_ticks = max(distance(member.here, home) // max(member.hero.step_mm, 1), due - tick)
        if delay_ticks < best_ticks and not in_circle(squad.people, home, _CLAIM_MM):
            best_ticks, best = delay_ticks, monster_id
    return best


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
    if bot.away_mm(monster) > _CLAIM_MM:
        return travel(bot, (monster.x, monster.y))
    return bot.attack(monster) + (cast_to_farm(bot, monster, ()) or [])
