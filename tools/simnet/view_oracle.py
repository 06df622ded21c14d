"""What a client must be shown under state sync, worked out from the relay's log alone."""

from game.logic.model.scene import Scene
from game.logic.model.team_view import team_view
from game.logic.rules import Rules
from game.logic.scene_builder import SceneBuilder
from game.logic.state.world import World
from game.logic.tick import step
from game.match_setup import first_world
from game.protocol.log import LogReader
from game.version import TICK_RATE
from tools.simnet.network import VirtualNetwork

KEPT_TICKS = 40 * TICK_RATE  # for a client that is frozen, cut off or delayed


class ViewOracle:
    """Runs the match of a network's one room from tick 0, with no keyframe and no codec."""

    def __init__(self, network: VirtualNetwork, rules: Rules) -> None:
        self.world: World | None = None
        self._network, self._rules = network, rules
        self._builder, self._reader, self._log = SceneBuilder(), LogReader(), bytearray()
        self._scenes: dict[int, Scene] = {}

    def view(self, tick: int, team: int | None) -> Scene:
        while tick not in self._scenes:
            self._run_tick()
        return team_view(self._scenes[tick], team)

    def keep_up(self) -> None:
        """The relay may be dead by the time that a client shows its last frames."""
        for room in self._network.relay.rooms.values() if self._network.relay else ():
            if room.match:
                self._log = room.match.frames.data
                if self.world is None:
                    self.world = first_world(room.match.header, self._rules)
                    self._scenes[0] = self._builder.build(self.world, [])

    def _run_tick(self) -> None:
        started = self.world is not None
        self.keep_up()
        if started:
            frame = self._reader.read(self._log, len(self._log))
            assert self.world and frame is not None, "a client has a tick that the log lacks"
            scene = self._builder.build(self.world, step(self.world, frame))
            self._scenes[scene.tick] = scene
            self._scenes.pop(scene.tick - KEPT_TICKS, None)
        assert self.world, "a client has a match that the relay lacks"
