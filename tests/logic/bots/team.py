"""Scenes for a team of bots beside one person, who has seat 0."""

from game.logic.model.callouts import Phrase
from game.logic.model.commands import CommandKind
from game.logic.model.geometry import distance
from game.logic.model.scene import EventKind
from tests.logic.arena import Arena, X, Y

SECOND = 15
MIDDLE = 1


class TeamArena(Arena):
    """`bots` stand at the given offsets from the middle. The other seats stay at the fountain."""

    def __init__(self, *offsets, level="hard", minute=0, **options):
        super().__init__(**options)
        self.world.tick = minute * 60 * SECOND
        self.bots = self.heroes[1 : 1 + len(offsets)]
        for hero, offset in zip(self.bots, offsets, strict=True):
            self.place(hero, *offset)
            hero.bot, hero.bot_level, hero.memory.lane_role, hero.gold = True, level, MIDDLE, 0
        for hero in self.heroes[1 + len(offsets) : 5]:
            hero.dummy = True

    def ping(self, kind, x, y=0):
        return self.send(self.hero, CommandKind.PING, x=X + x, y=Y + y, slot=kind)

    def ping_at(self, kind, unit):
        return self.ping(kind, unit.x - X, unit.y - Y)

    def said(self, *phrases):
        """(speaker's seat, phrase) of all that team 0 has heard, or of those phrases."""
        return [
            (event.source - 1, Phrase(event.amount))
            for _, event in self.events(EventKind.CALLOUT)
            if event.seen_by == 1 and (not phrases or event.amount in phrases)
        ]

    def raid(self, structure, raiders):
        """Enemies attack it from the middle lane, too feebly to end the scene."""
        structure.vulnerable, structure.attack = True, 0
        for n, foe in enumerate(self.heroes[5 : 5 + raiders]):
            self.put(foe, structure.x + 3_000 + 1_000 * n, structure.y - 3_000 + 1_000 * n)
            self.attack(structure, foe)
        return structure


def apart(one, other):
    return distance((one.x, one.y), (other.x, other.y))
