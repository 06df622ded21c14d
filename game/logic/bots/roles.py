"""Lane assignment. Humans go where they like, and bots take the roles that are left."""

from typing import Final

from game.logic.bots.lanes import lane_map_of
from game.logic.bots.perception import Perception
from game.logic.state.bot_memory import BotMemory, LaneRole
from game.logic.state.units import Hero

# Each lane role in turn takes the free hero whose role comes first in its list.
_DRAFT: Final = (
    (LaneRole.BOTTOM, ("marksman", "mage", "assassin", "fighter", "tank", "support")),
    (LaneRole.BOTTOM, ("support", "tank", "mage", "fighter", "marksman", "assassin")),
    (LaneRole.MIDDLE, ("mage", "assassin", "marksman", "support", "fighter", "tank")),
    (LaneRole.JUNGLE, ("assassin", "fighter", "tank", "marksman", "mage", "support")),
    (LaneRole.TOP, ("tank", "fighter", "assassin", "mage", "marksman", "support")),
)
_SETTLED_PLANS: Final = 4  # a human who stays in a lane for this many plans has moved there
_OUTSIDE_BASE_MM: Final = 20_000


def first_role(perception: Perception, hero: Hero) -> LaneRole:
    free = list(perception.allies)
    for lane_role, roles in _DRAFT:
        ranks = [roles.index(perception.rules.heroes[ally.key].role) for ally in free]
        if free.pop(ranks.index(min(ranks))) is hero:
            return lane_role
    raise AssertionError("a team has as many heroes as there are lane roles")


def track_human_lane(perception: Perception, hero: Hero) -> None:
    """Note the lane that a human has settled in, for their bot team-mates to go by."""
    memory = hero.memory
    spot = lane_map_of(perception.rules.terrain).locate(hero.team, hero.x, hero.y)
    strayed = spot.in_lane and spot.along_mm > _OUTSIDE_BASE_MM and spot.lane != memory.lane_role
    memory.strayed_plans = memory.strayed_plans + 1 if strayed and hero.alive else 0
    if memory.strayed_plans >= _SETTLED_PLANS:
        memory.lane_role = LaneRole(spot.lane)


def make_room(perception: Perception, hero: Hero, memory: BotMemory) -> None:
    """Give way to a human who has taken this bot's lane role, if that left another one empty."""
    allies, own = perception.allies, memory.lane_role
    if hero.bot and any(not ally.bot and ally.memory.lane_role is own for ally in allies):
        taken = [ally.memory.lane_role for ally in allies]
        if None not in taken:
            memory.lane_role = next((role for role in LaneRole if role not in taken), own)
