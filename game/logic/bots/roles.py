"""Lane assignment. Humans go where they like, and bots take the roles that are left."""

from typing import Final

from game.logic.bots.lanes import lane_map_of
from game.logic.bots.perception import Perception
from game.logic.state.bot_memory import JUNGLE, BotMemory
from game.logic.state.units import Hero

_TOP: Final = 0
_MIDDLE: Final = 1
_BOTTOM: Final = 2
# Each position in turn takes the free hero whose role comes first in its list. The number is the
# smallest team that fills it.
_DRAFT: Final = (
    (_BOTTOM, 2, ("marksman", "mage", "assassin", "fighter", "tank", "support")),
    (_BOTTOM, 4, ("support", "tank", "mage", "fighter", "marksman", "assassin")),
    (_MIDDLE, 1, ("mage", "assassin", "marksman", "support", "fighter", "tank")),
    (JUNGLE, 5, ("assassin", "fighter", "tank", "marksman", "mage", "support")),
    (_TOP, 3, ("tank", "fighter", "assassin", "mage", "marksman", "support")),
)
_SETTLED_PLANS: Final = 4  # a human who stays in a lane for this many plans has moved there
_OUTSIDE_BASE_MM: Final = 20_000


def _draft(perception: Perception) -> list[tuple[int, tuple[str, ...]]]:
    """The lane roles that a team of this size fills on this map."""
    terrain = perception.rules.terrain
    lanes = {_TOP: 0, _MIDDLE: terrain.middle_lane, _BOTTOM: len(terrain.lanes[0]) - 1}
    lanes[JUNGLE] = JUNGLE if terrain.camps else terrain.middle_lane
    return [(lanes[at], roles) for at, size, roles in _DRAFT if size <= len(perception.allies)]


def first_role(perception: Perception, hero: Hero) -> int:
    free = list(perception.allies)
    for lane_role, roles in _draft(perception):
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
        memory.lane_role = spot.lane


def make_room(perception: Perception, hero: Hero, memory: BotMemory) -> None:
    """Give way to a human who has taken this bot's lane role, if that left another one empty."""
    allies, own = perception.allies, memory.lane_role
    if hero.bot and any(not ally.bot and ally.memory.lane_role == own for ally in allies):
        taken = [ally.memory.lane_role for ally in allies]
        if None not in taken:
            empty = [role for role, _ in _draft(perception) if role not in taken]
            memory.lane_role = min(empty, key=lambda role: (role == JUNGLE, role), default=own)
