"""Lane assignment. Humans go where they like, and bots take the roles that are left."""

from typing import Final

from game.logic.bots.lanes import lane_map_of
from game.logic.bots.perception import Perception
from game.logic.bots.squad import Member, Squad
from game.logic.combat.targeting import nearest
from game.logic.model.callouts import Phrase
from game.logic.model.geometry import distance
from game.logic.rules.values import ticks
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
_SETTLED_PLANS: Final = 8  # a human who stays in a lane for this many plans has moved there
_OUTSIDE_BASE_MM: Final = 20_000


def update_roles(squad: Squad) -> None:
    perception = squad.perception
    for member in squad.members:
        if member.memory.lane_role is None:
            member.memory.lane_role = _first_role(perception, member.hero)
        elif squad.people:
            _make_room(squad, member.memory)
    for person in squad.people:
        if person.memory.lane_role is None:
            person.memory.lane_role = _first_role(perception, person)
        _track_human_lane(perception, person)


def is_grouping(squad: Squad, member: Member) -> bool:
    """Whether it has left its lane for the group. The top laner does so last."""
    if len(squad.rules.terrain.lanes[0]) == 1:
        return True
    teamplay = squad.rules.bots.teamplay
    alone = member.memory.lane_role == _TOP
    return squad.tick >= ticks(teamplay.all_in_ms if alone else teamplay.group_ms)


def advise_newcomers(squad: Squad) -> None:
    """Tells each person where to go, when they first walk: until then they may still be loading."""
    terrain, team = squad.rules.terrain, squad.team
    for member in squad.members:
        if not member.hero.idle_ticks:  # whoever takes this seat next is new
            member.memory.advised = False
    for person in squad.people if len(terrain.lanes[0]) > 1 else []:
        memory, lanes = person.memory, lane_map_of(terrain)
        if memory.advised or not person.route or memory.lane_role is None:
            continue
        memory.advised, lane, phrase = True, memory.lane_role, Phrase.LANE_FREE
        if squad.plan.lane is not None and squad.tick >= ticks(squad.rules.bots.teamplay.group_ms):
            lane, phrase = squad.plan.lane, Phrase.JOIN_PUSH
        if lane == JUNGLE:
            phrase, places = Phrase.JUNGLE_FREE, [camp.position for camp in terrain.camps]
            place = min([(distance(terrain.cores[team], it), it) for it in places])[1]
        else:
            place = lanes.beside(team, lane, squad.perception.front_structure(team, lane))
        speaker = nearest([member.hero for member in squad.members], person.x, person.y)
        if speaker is not None:
            squad.say(speaker, phrase, place, to=person.id)


def _draft(perception: Perception) -> list[tuple[int, tuple[str, ...]]]:
    """The lane roles that a team of this size fills on this map."""
    terrain = perception.rules.terrain
    lanes = {_TOP: 0, _MIDDLE: terrain.middle_lane, _BOTTOM: len(terrain.lanes[0]) - 1}
    lanes[JUNGLE] = JUNGLE if terrain.camps else terrain.middle_lane
    return [(lanes[at], roles) for at, size, roles in _DRAFT if size <= len(perception.allies)]


def _first_role(perception: Perception, hero: Hero) -> int:
    free = list(perception.allies)
    for lane_role, roles in _draft(perception):
        ranks = [roles.index(perception.rules.heroes[ally.key].role) for ally in free]
        if free.pop(ranks.index(min(ranks))) is hero:
            return lane_role
    raise AssertionError("a team has as many heroes as there are lane roles")


def _track_human_lane(perception: Perception, hero: Hero) -> None:
    """Note the lane that a human has settled in, for their bot team-mates to go by."""
    memory = hero.memory
    spot = lane_map_of(perception.rules.terrain).locate(hero.team, hero.x, hero.y)
    strayed = spot.in_lane and spot.along_mm > _OUTSIDE_BASE_MM and spot.lane != memory.lane_role
    memory.strayed_plans = memory.strayed_plans + 1 if strayed and hero.alive else 0
    if memory.strayed_plans >= _SETTLED_PLANS:
        memory.lane_role = spot.lane


def _make_room(squad: Squad, memory: BotMemory) -> None:
    """Give way to a human who has taken this bot's lane role, if that left another one empty."""
    own = memory.lane_role
    if any(person.memory.lane_role == own for person in squad.people):
        taken = [ally.memory.lane_role for ally in squad.perception.allies]
        if None not in taken:
            empty = [role for role, _ in _draft(squad.perception) if role not in taken]
            memory.lane_role = min(empty, key=lambda role: (role == JUNGLE, role), default=own)
