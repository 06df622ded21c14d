"""One player of the lab: a real client and presenter, and the faults that can befall them."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from game.client.client import Client, Phase
from game.client.join_request import JoinRequest
from game.client.link_model import Conditions
from game.logic.model.commands import Command
from game.logic.model.scene import Scene
from game.logic.model.team_view import team_view
from game.logic.state.world import World
from game.presentation.interpolation import interpolate
from game.presentation.playout import Playout
from game.presentation.presenter import Presenter
from game.presentation.view import View
from game.protocol.messages import Notice
from game.protocol.wire import MAX_SENDS
from tools.lab.arena import SEAT_OF, lab_rules
from tools.lab.meters import Meters, Reading
from tools.lab.scripts import ScriptedPlayer
from tools.lab.settings import PlayerSettings
from tools.simnet.map_hack import everything_held
from tools.simnet.network import VirtualNetwork

BURST_S = 0.5
DOWN_S = 3.0  # for which a killed process stays dead: too short for a bot to take the hero
SETTLE_S = 1.0  # after a change, before the meters start
HAND_BACK_S = 8.0  # after the user's last command, the script plays on
CATCH_UP_TICK_S = 0.008  # a slow computer's, so that the fast-forward lasts long enough to watch
_SHIFT_MM = 2_500


class LabPlayer:
    """`update` is one drawn frame of that player's window."""

    def __init__(
        self, network: VirtualNetwork, index: int, request: JoinRequest, settings: PlayerSettings
    ) -> None:
        self.index, self.settings = index, settings
        self.view: View | None = None  # None while the client is dead or catching up
        self.hacked: tuple[int, ...] = ()  # the units that only the map hack shows
        self.notices: deque[tuple[Notice, float]] = deque(maxlen=1)
        self.meters = Meters(index, math.inf)
        self.on_command: Callable[[Command, View, float], None] = lambda *_: None
        self._steered_until = -math.inf
        self._network, self._request = network, request
        self._script = ScriptedPlayer(index, request.seed or 0)
        self._started_at: float | None = None  # after being killed
        self._corrupted: tuple[World, float] | None = None
        self._start(request)

    @property
    def client(self) -> Client:
        return self.node.client

    @property
    def picture(self) -> View | None:
        """The view, or during a fast-forward the state that it has reached, which no game draws."""
        if self.node.dead or self.client.phase is not Phase.CATCHING_UP or not self.has_world:
            return self.view
        scene = team_view(everything_held(self.client), self.index)
        return interpolate(scene, scene, scene.tick, self.index)._replace(jumped=True)

    @property
    def has_world(self) -> bool:
        """Under state sync a client has none."""
        return bool(self.client.match and self.client.match.world)

    @property
    def steered(self) -> bool:
        """By the user, and not by the script."""
        return self._network.now < self._steered_until

    @property
    def can_corrupt(self) -> bool:
        return self.view is not None and self.has_world

    def configure(self, settings: PlayerSettings) -> None:
        if settings.link != self.settings.link:
            self._set_link(settings.link)
            self.client.connection.on_new_path()
        self.settings, presenter = settings, self.presenter
        presenter.predict, presenter.interpolates = settings.predict, settings.interpolation
        presenter.set_buffer(settings.buffer_ticks)
        self.client.connection.redundancy.max_sends = MAX_SENDS if settings.repeats else 1

    def restart_meters(self, settle_s: float = SETTLE_S) -> None:
        self.meters = self.meters.restarted(self._network.now + settle_s)

    def steer(self, command: Command) -> None:
        """A command of the user's, who takes over from the script for a while."""
        self._steered_until = self._network.now + HAND_BACK_S
        self._issue(command)

    def update(self, truth: Scene | None, playing: bool) -> None:
        """Input, then the network, then the view. Until `playing`, the script only prepares."""
        node, now = self.node, self._network.now
        if node.dead:
            return
        if self.view:
            command = self._script.prepare(self.view, now)
            if not command and playing and not self.steered:
                command = self._script.play(self.settings.script, self.view, now)
            if command:
                self._issue(command)
        if now >= node.busy_until:
            self._pump()
        self.view = self.presenter.view(now) if self.client.phase is not Phase.FAILED else None
        self.hacked = ()
        if self.view and self.settings.map_hack:
            self.view = self._with_hidden_units(self.view)
        if self.view and truth:
            self.meters.on_view(self.view, truth, now)
            self.meters.add(Reading.PLAYOUT_DELAY, self.presenter.delay_ms, now)

    # Faults

    def drop_burst(self) -> None:
        self._set_link(replace(self.settings.link, outages=((self._network.now, BURST_S),)))

    def kill(self) -> None:
        """The process dies with all that it knew, and is started again after `DOWN_S`."""
        self.node.dead, self.view, self._corrupted = True, None, None
        self._network.at(self._network.now + DOWN_S, self._start_again)

    def corrupt(self) -> None:
        """As a bug would: this client alone has the enemy elsewhere, with half its health."""
        if self.can_corrupt:
            world = self.client.simulation.world
            enemy = world.heroes[SEAT_OF[1 - self.index]]
            enemy.x, enemy.y = world.rules.terrain.nearest_open((enemy.x + _SHIFT_MM, enemy.y))
            enemy.health = max(enemy.health // 2, 1)
            self._corrupted = self._corrupted or (world, self._network.now)

    def _start(self, request: JoinRequest) -> None:
        self.node = self._network.join(request, lab_rules(), self.settings.link)
        self.node.paced = True
        self.presenter = Presenter(self.client)
        self._tick = 0
        self.configure(self.settings)

    def _start_again(self) -> None:
        self._start(replace(self._request, returning=True))
        self._started_at = self._network.now

    def _set_link(self, conditions: Conditions) -> None:
        self.node.up.conditions = self.node.down.conditions = conditions

    def _issue(self, command: Command) -> None:
        self.presenter.issue(command, self._network.now)
        if self.view:
            self.meters.on_command(command, self._network.now)
            self.on_command(command, self.view, self._network.now)

    def _pump(self) -> None:
        node, client, meters, now = self.node, self.client, self.meters, self._network.now
        node.tick_cost_s = CATCH_UP_TICK_S * (client.phase is Phase.CATCHING_UP)
        bytes_before = client.stats.bytes_down
        node.pump()
        meters.add(Reading.TRAFFIC, (client.stats.bytes_down - bytes_before) / 1000, now)
        for latency_s in node.report.latencies_s:
            meters.add(Reading.COMMAND_DELAY, 1000 * latency_s, now)
        node.report.latencies_s.clear()
        self.notices += [(it, now) for it in client.take_notifications() if isinstance(it, Notice)]
        if (match := client.match) is None:
            return
        match.trace.compares = True
        tick_before, self._tick = self._tick, match.tick
        if self.view:
            for _ in range(tick_before, self._tick):
                meters.on_tick(now)
        if self._started_at is not None and client.phase is Phase.LIVE:
            meters.add(Reading.REJOIN, 1000 * (now - self._started_at), now)
            self._started_at = None
        if self._corrupted and self._corrupted[0] is not match.world:
            meters.add(Reading.RESYNC, 1000 * (now - self._corrupted[1]), now)
            self._corrupted = None

    def _with_hidden_units(self, view: View) -> View:
        """The map hack: it draws every unit that this client holds, without the fog filter."""
        assert self.client.match
        shown = {unit.id for unit in view.units}
        held = Playout(self.client.match).view(view.tick).units
        hidden = [unit for unit in held if unit.id not in shown]
        self.hacked = tuple(unit.id for unit in hidden)
        return view._replace(units=(*view.units, *hidden))
