"""The context of one team's planning: its bots, which of them still lack a task, and its chat."""

from typing import Final

from game.logic.bots.bot import health_percent
from game.logic.bots.perception import Perception
from game.logic.model.callouts import Phrase
from game.logic.model.geometry import Point, distance, within
from game.logic.model.scene import Event, EventKind
from game.logic.rules.bots import BotLevelSpec
from game.logic.state.bot_memory import BotMemory, Task, TeamPlan
from game.logic.state.units import Hero
from game.version import TICK_RATE

ANYWHERE_MM: Final = 1 << 20
_HOLD_TICKS: Final = 4 * TICK_RATE
_QUIET_TICKS: Final = 15 * TICK_RATE  # between two calls
_TOPIC_TICKS: Final = 40 * TICK_RATE  # a plan that has lapsed for this long is news again
_REPEAT_TICKS: Final = 6 * TICK_RATE  # before a bot gives the same answer again
# For the tasks that take a bot off its way to a ping. It pushes only to win a race for the core.
_EXCUSES: Final = {
    Task.DEFEND: Phrase.DEFENDING,
    Task.HOME: Phrase.HURT,
    Task.PUSH: Phrase.FINISHING,
}


class Member:
    """A hero whom the plan gives a task."""

    def __init__(self, hero: Hero, memory: BotMemory, level: BotLevelSpec) -> None:
        self.hero = hero
        self.memory = memory
        self.level = level
        self.here: Point = hero.x, hero.y
        self.health_percent = health_percent(hero)


class Squad:
    def __init__(self, perception: Perception, plan: TeamPlan, members: list[Member]) -> None:
        self.perception = perception
        self.plan = plan
        self.members = members
        self.rules = perception.rules
        self.tick = perception.tick
        self.team = perception.team
        self.free = [member for member in members if member.hero.alive]
        planned = [member.hero for member in members]
        self.people = [it for it in perception.allies if it not in planned and not it.dummy]
        self.living = [ally for ally in perception.allies if ally.alive]
        self.callouts: list[Event] = []

    def assign(
        self, member: Member, task: Task, subject: int = 0, boldness_percent: int = 0
    ) -> BotMemory:
        memory = member.memory
        if memory.obey_until > self.tick and memory.task is Task.RALLY and task in _EXCUSES:
            self.excuse(member, _EXCUSES[task])
        memory.task, memory.subject, memory.boldness_percent = task, subject, boldness_percent
        memory.urgent, memory.obey_until = False, 0
        memory.hold_until = self.tick + _HOLD_TICKS * (task is Task.HUNT or task is Task.DEFEND)
        self.free.remove(member)
        return memory

    def nearest_free(
        self, place: Point, reach_mm: int = ANYWHERE_MM, health_percent: int = 0
    ) -> list[Member]:
        """Those within reach and at least that healthy, the nearest first."""
        ranked = [
            (away_mm, index)
            for index, member in enumerate(self.free)
            if member.health_percent >= health_percent
            and (away_mm := distance(member.here, place)) <= reach_mm
        ]
        return [self.free[index] for _, index in sorted(ranked)]

    def is_healing(self, member: Member) -> bool:
        fountain = self.rules.terrain.fountains[self.team]
        return within(member.here, fountain, self.rules.towers.fountain_heal_mm)

    def say(
        self, speaker: Hero, phrase: Phrase, place: Point = (0, 0), name: str = "", to: int = 0
    ) -> None:
        event = Event(EventKind.CALLOUT, speaker.id, to, *place, int(phrase), name, 1 << self.team)
        self.callouts.append(event)

    def answer(self, member: Member, phrase: Phrase) -> None:
        last, repeat_tick = member.memory.answer
        if phrase != last or self.tick >= repeat_tick:
            member.memory.answer = int(phrase), self.tick + _REPEAT_TICKS
            self.say(member.hero, phrase)

    def excuse(self, member: Member, reason: Phrase) -> None:
        """Said after it has agreed. Unlike an answer, this does not silence the next one."""
        member.memory.answer = int(reason), self.tick
        self.say(member.hero, reason)

    def call(
        self, speaker: Member, phrase: Phrase, subject: int, place: Point, name: str = ""
    ) -> None:
        """Call this for as long as a plan holds. It is said once, when the chat has been quiet."""
        plan, topic = self.plan, subject * len(Phrase) + phrase
        if self.tick - plan.topics.get(topic, -_TOPIC_TICKS) >= _TOPIC_TICKS:
            if self.tick < plan.quiet_until and phrase is not Phrase.DEFEND_BASE:
                return
            plan.quiet_until = self.tick + _QUIET_TICKS
            self.say(speaker.hero, phrase, place, name)
        plan.topics[topic] = self.tick
