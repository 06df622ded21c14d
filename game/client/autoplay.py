"""`--autoplay`: a bot gives the player's commands, from what the client knows of the match."""

from game.client.lockstep.simulation import LockstepSimulation
from game.client.state.source import StateSource
from game.client.state.view_world import ViewWorld
from game.logic.bots.autopilot import Autopilot
from game.logic.model.commands import Command
from game.version import TEAM_SIZE


class Autoplay:
    """For one seat of one match."""

    def __init__(self, match: LockstepSimulation | StateSource, seat: int) -> None:
        self._match, self._team = match, seat // TEAM_SIZE
        self._autopilot = Autopilot(seat, match.header.seed)
        self._view_world: ViewWorld | None = None

    def commands(self) -> list[Command]:
        """Call once a tick."""
        match = self._match
        if isinstance(match, LockstepSimulation):
            return self._autopilot.commands(match.world)
        view = match.scene(match.tick)
        self._view_world = self._view_world or ViewWorld(match.rules, view, self._team)
        return self._autopilot.commands(self._view_world.update(view))
