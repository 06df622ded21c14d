"""What a bot remembers between decisions, and what its team has planned. Both are state."""

from enum import IntEnum
from typing import Annotated, Final

from msgspec import Meta, Struct

from game.logic.model.callouts import Phrase

JUNGLE: Final = -1  # as a `lane_role`

Lane = Annotated[int, Meta(ge=0)]
Coordinate = Annotated[int, Meta(ge=0, le=1 << 20)]


class Task(IntEnum):
    """What the team's plan has a bot do."""

    FARM = 0  # in `lane`
    PUSH = 1  # down `lane`
    DEFEND = 2  # the structure `subject`, in `lane`, against what is at `place`
    CAMP = 3  # the monster `subject`
    BOSS = 4  # the monster `subject`
    HUNT = 5  # the hero `subject`
    HOME = 6
    RALLY = 7  # at `place`, for the unit `subject` if there is one
    RETREAT = 8


class BotMemory(Struct, array_like=True, gc=False, forbid_unknown_fields=True):
    # The lane in which it spends the early game, or JUNGLE. It is kept for humans too.
    lane_role: Annotated[int, Meta(ge=JUNGLE)] | None = None  # None before the first decision
    task: Task = Task.FARM
    lane: Lane = 0
    subject: int = 0
    place: tuple[Coordinate, Coordinate] = (0, 0)
    urgent: bool = False  # on its way to the task it starts no fight
    boldness_percent: int = 0  # what the task adds to its reading of the odds
    still_foe: int = 0  # an enemy hero whom it has seen stand still for a while
    hold_until: int = 0  # it keeps a hunt or a defence until then, though the cause is out of sight
    hunt_tick: int = 0  # when it may hunt again, after giving a hunt up
    obey_until: int = 0  # the task came from a ping, and holds until then
    set_off_until: int = 0  # it has agreed to a ping, and decides often until then
    detour_tick: int = 0  # when a tower or a hero's wall was last in its way to a ping
    careful_until: int = 0  # it keeps to its own side of the river
    awaited: int = 0  # the hero who pinged "on my way" to it
    awaited_until: int = 0
    answer: tuple[int, int] = (0, 0)  # its last Phrase in answer to a ping, and when it may repeat
    rng: int = 0  # its own, so that what a bot rolls never depends on what fog hides
    think_tick: int = 0
    plan_tick: int = 0  # when it next shops, learns and rolls its errors
    browsed_gold: int = -1000  # what it had when it last found nothing to buy
    fight_until: int = 0
    met_tick: int = 0  # when it last had an enemy hero near
    chase_tick: int = 0  # when its present chase began
    flee_until: int = 0
    steady_until: int = 0  # it does not turn round before then, except to save itself or fight
    anchor: tuple[int, int] = (0, 0)  # where it last stood or made headway
    anchor_tick: int = 0
    harass_tick: int = 0  # when it may next take a shot at a hero without committing
    optimism_percent: int = 0  # its present error in reading the odds
    drift_mm: int = 0  # how far aside it likes to stand just now
    strayed_plans: int = 0  # how long a human has been in a lane other than `lane_role`
    advised: bool = False  # a human has been told where to go
    camp_ticks: dict[int, int] = {}  # by monster: when it expects a camp that it saw empty

    def roll(self, sides: int) -> int:
        """From 0 to sides - 1, by the Numerical Recipes linear congruential generator."""
        self.rng = (self.rng * 1664525 + 1013904223) & 0xFFFF_FFFF
        return self.rng * sides >> 32

    def spread(self, limit: int) -> int:
        """From -limit to limit."""
        return self.roll(2 * limit + 1) - limit


class Sighting(Struct, array_like=True, gc=False, forbid_unknown_fields=True):
    """Where a team last saw an enemy hero."""

    x: int
    y: int
    tick: int
    still_since: int  # it has not moved, or fought a hero, since then


class Request(Struct, array_like=True, gc=False, forbid_unknown_fields=True):
    """A ping for help or to attack, in the two seconds that bots have to set off."""

    tick: int
    place: tuple[Coordinate, Coordinate]
    subject: int  # the unit that was pinged, or who asks for help
    agreement: Phrase
    everyone: bool  # is asked, however far away
    walks_mm: dict[int, int] = {}  # by each hero who has answered: how far it then had to walk


class TeamPlan(Struct, array_like=True, gc=False, forbid_unknown_fields=True):
    """What a team's bots share, as human players would in chat."""

    due_tick: int = 0
    lane: Lane | None = None  # that the group pushes
    besieged: int = 0  # the core or inner tower that enemy heroes attack
    besieged_until: int = 0
    breach: tuple[Coordinate, Coordinate] | None = None  # where that tower has just fallen
    objective: int = 0  # the boss that it is going for
    objective_tick: int = 0  # when it gives that up; with none, when it may go for one again
    sightings: dict[int, Sighting] = {}  # by hero
    topics: dict[int, int] = {}  # the plans that were called, each with the tick it last held
    quiet_until: int = 0
    request: Request | None = None
