"""The ten-hero fight with a player in every seat, through the real relay and client."""

from collections.abc import Iterator
from functools import partial

from game.client.link_model import PROFILES
from game.client.lockstep.simulation import LockstepSimulation
from game.client.sync.command_queue import IssuedCommand
from game.logic.model.commands import encode
from game.logic.rules import Rules
from game.presentation.prediction.modes import PredictMode
from game.presentation.view import View
from game.protocol.limits import LockstepScheme
from game.version import SEATS, TICK_S
from tools.scenarios.fight import OWN_SEAT, Fight
from tools.simnet.headless_viewer import FRAME_S, HeadlessViewer
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import seat_all

_THINK_TICKS = 3  # five commands a second from each player


class OnlineFight(Fight):
    """Only the watched client runs the logic. The other nine players decide from its world."""

    def __init__(
        self,
        rules: Rules,
        seed: int,
        profile: str,
        predict: PredictMode,
        seat: int = OWN_SEAT,
        sync: LockstepScheme = "optimistic",
    ) -> None:
        super().__init__(rules, seed)
        self.plays_own_seat = True  # or else the caller gives the watched player's commands
        self.network = network = VirtualNetwork(seed)
        nodes = seat_all(network, [PROFILES[profile]] * SEATS, rules=rules, sync=sync)
        self._seated = {one.client.match.seat: one for one in nodes if one.client.match}
        node = self._seated[seat]
        for other in nodes:
            other.runs_logic = other is node
        self._seat, match = seat, node.client.simulation
        node.client.last_tick = self._world.tick
        network.run(3600, until=lambda: node.client.finished)
        match.world, node.client.last_tick = self._world, None
        self.viewer = HeadlessViewer(node, predict)
        self.viewer.wait(1)
        self.viewer.predictions.clear()
        node.client.after_tick.append(lambda _: self._think(match))

    def views(self, seconds: float, frames_per_s: int) -> Iterator[View]:
        assert frames_per_s == round(1 / FRAME_S)
        for _ in range(round(seconds * frames_per_s)):
            self.viewer.views.clear()
            self.viewer.frame()
            yield self.viewer.view

    def _think(self, match: LockstepSimulation) -> None:
        """Each player acts a moment after seeing the tick, as people do."""
        for hero in match.world.heroes:
            if (match.world.tick + hero.seat) % _THINK_TICKS == 0:
                moment = self.network.now + self._rng.uniform(0, TICK_S)
                self.network.at(moment, partial(self._act, hero.seat))

    def _act(self, seat: int) -> None:
        command, node = self._brawl(self._world.heroes[seat]), self._seated[seat]
        client, now = node.client, self.network.now
        if seat == self._seat:
            if command and self.plays_own_seat:
                self.viewer.presenter.issue(command, now)
        elif command and client.match:
            data, at = encode(command, self._world.tick), client.connection.clock.advance(now)
            client.match.stream.commands.add(IssuedCommand(data, at, False))
            node.pump()
