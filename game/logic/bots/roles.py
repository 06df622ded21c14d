"""Who takes which lane. People go where they like, and bots fill the place that they leave."""

from game.logic.bots.lanes import lane_map_of
from game.logic.bots.perception import Perception
from game.logic.state.bot_memory import BotMemory, LaneRole
from game.logic.state.units import Hero

# Each post in turn takes the free hero whose role comes first in its list.
_DRAFT = (
    (LaneRole.BOTTOM, ("marksman", "mage", "assassin", "fighter", "tank", "support")),
    (LaneRole.BOTTOM, ("support", "tank", "mage", "fighter", "marksman", "assassin")),
    (LaneRole.MIDDLE, ("mage", "assassin", "marksman", "support", "fighter", "tank")),
    (LaneRole.JUNGLE, ("assassin", "fighter", "tank", "marksman", "mage", "support")),
    (LaneRole.TOP, ("tank", "fighter", "assassin", "mage", "marksman", "support")),
)
_SETTLED_PLANS = 4  # a person who stays in a lane for this many plans has moved there
_OUTSIDE_BASE_MM = 20_000


def first_role(outlook: Perception, hero: Hero) -> LaneRole:
    free = list(outlook.allies)
    for post, roles in _DRAFT:
        ranks = [roles.index(outlook.rules.heroes[ally.key].role) for ally in free]
        if free.pop(ranks.index(min(ranks))) is hero:
            return post
    raise AssertionError("a team has as many heroes as there are posts")


def follow_person(outlook: Perception, hero: Hero) -> None:
    """Note the lane that a person has settled in, for their bot team-mates to go by."""
    memory = hero.memory
    spot = lane_map_of(outlook.rules.terrain).locate(hero.team, hero.x, hero.y)
    strayed = spot.in_lane and spot.along_mm > _OUTSIDE_BASE_MM and spot.lane != memory.post
    memory.strayed_plans = memory.strayed_plans + 1 if strayed and hero.alive else 0
    if memory.strayed_plans >= _SETTLED_PLANS:
        memory.post = LaneRole(spot.lane)


def make_room(outlook: Perception, hero: Hero, memory: BotMemory) -> None:
    """Give way to a person who has taken this bot's post, if that left another one empty."""
    allies = outlook.allies
    if hero.bot and any(not ally.bot and ally.memory.post is memory.post for ally in allies):
        taken = [ally.memory.post for ally in allies]
        if None not in taken:
            memory.post = next((post for post in LaneRole if post not in taken), memory.post)
