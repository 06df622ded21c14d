"""What a client must be shown under state sync, worked out from the relay's log alone."""

from game.logic.model.scene import Scene
from game.logic.model.team_view import team_view
from game.logic.rules import Rules
from game.logic.scene_builder import SceneBuilder
from game.logic.state.snapshot import take_snapshot
from game.logic.state.world import World
from game.logic.tick import step
from game.match_setup import first_world, heroes_by_seat
from game.protocol.log import LogReader
from game.replay.format import Replay, ReplayHeader, tick_hash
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
        self._about: ReplayHeader | None = None
        self._tick_hashes: dict[int, bytes] = {}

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
                    heroes = heroes_by_seat({it.seat: it.key for it in self.world.heroes})
                    self._about = ReplayHeader(room.match.header, heroes, "", None, 0)

    def replays(self) -> list[Replay]:
        """Its own, if it ran any tick. A client has the log only once the match is over."""
        if not (self._about and self._tick_hashes):
            return []
        log, last_tick = bytes(self._log), max(self._tick_hashes)
        return [
            Replay(self._about, self._rules.packed, log, self._tick_hashes, last_tick=last_tick)
        ]

    def _run_tick(self) -> None:
        started = self.world is not None
        self.keep_up()
        if started:
            frame = self._reader.read(self._log, len(self._log))
            assert self.world and frame is not None, "a client has a tick that the log lacks"
            scene = self._builder.build(self.world, step(self.world, frame))
            self._scenes[scene.tick] = scene
            self._tick_hashes[scene.tick] = tick_hash(take_snapshot(self.world))
            self._scenes.pop(scene.tick - KEPT_TICKS, None)
        assert self.world, "a client has a match that the relay lacks"
