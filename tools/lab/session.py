"""One match of the lab, without its window: the relay, both players, and the virtual clock."""

import tempfile
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from game.client.client import Phase
from game.client.join_request import JoinRequest
from game.client.link_model import PROFILES
from game.presentation.view import View
from game.version import TICK_S
from server.match.match import Match
from server.referee.client import RefereeMode
from tools.lab.arena import HEROES, NAMES, SEAT_OF, A, hero_of, in_arena, lab_rules
from tools.lab.datagram_log import DatagramLog
from tools.lab.meters import Reading
from tools.lab.player import DOWN_S, LabPlayer
from tools.lab.reference import ReferenceSimulation
from tools.lab.settings import LabSettings, PlayerSettings
from tools.lab.shot_judge import ShotJudge
from tools.scenarios.aim_duel import Outcome
from tools.simnet.network import Transmission, VirtualNetwork

LONGEST_FRAME_S = 0.05  # a window that was held still does not skip what it missed
STEP_SPEED = 1 / 4  # at which a single step is played
_SET_UP_FRAME_S, _SET_UP_FRAMES = TICK_S / 2, 300


class Fault(StrEnum):
    """What the lab's buttons can do to a match."""

    BURST = "burst"
    KILL = "kill"
    CORRUPT = "corrupt"
    KILL_RELAY = "kill_relay"


class Outage(NamedTuple):
    """The time for which a killed process is dead."""

    player: int | None  # None for the relay
    since: float
    until: float


class LabSession:
    """Starts with both heroes in the arena. Close it, to delete the relay's journal."""

    def __init__(self, settings: LabSettings, seed: int = 1) -> None:
        self.paused = False
        self.truth: View  # of the reference simulation
        self.log = DatagramLog(self._frame_log, settings.sync)
        self.players: list[LabPlayer] = []
        self.outages: list[Outage] = []
        self.last_shot: tuple[Outcome, float] | None = None  # of A's, and when it was judged
        self._judge = ShotJudge()
        self._step_left_s = 0.0
        self._journals = tempfile.TemporaryDirectory(prefix="lanestep-lab-")
        home = Path(self._journals.name)
        self.network = VirtualNetwork(seed, home, referee=RefereeMode.ON, rules=lab_rules())
        self._set_up(settings, seed)
        self.settings = settings
        self._configure_players()

    @property
    def now(self) -> float:
        return self.network.now

    @property
    def relay_match(self) -> Match | None:
        """None while the relay is dead."""
        rooms = self.network.relay.rooms.values() if self.network.relay else ()
        return next((room.match for room in rooms), None)

    def configure(self, settings: LabSettings) -> None:
        """The room's options must be the ones that the match began with."""
        assert settings.room_options == self.settings.room_options
        before, self.settings = self.settings, settings
        if settings.players != before.players:
            self._configure_players()

    def advance(self, real_s: float) -> None:
        """One drawn frame, of that length on the wall's clock."""
        elapsed_s = min(real_s, LONGEST_FRAME_S)
        if self.paused:
            elapsed_s = min(elapsed_s * min(self.settings.speed, STEP_SPEED), self._step_left_s)
            self._step_left_s -= elapsed_s
        else:
            elapsed_s *= self.settings.speed
        if elapsed_s > 0:
            self._run(elapsed_s, playing=True)
        else:  # the same pictures again, but an event comes only once
            self.truth = self.truth._replace(events=())
            for player in self.players:
                player.view = player.view and player.view._replace(events=(), jumped=False)

    def toggle_pause(self) -> None:
        self.paused, self._step_left_s = not self.paused, 0.0

    def step(self) -> None:
        """Pause, one tick's time from now."""
        self._step_left_s = self._step_left_s * self.paused + TICK_S
        self.paused = True

    def read(self, player: int, reading: Reading) -> float | None:
        return self.players[player].meters.read(reading, self.now)

    def inject(self, fault: Fault, player: int = 0) -> None:
        if fault is Fault.BURST:
            self.players[player].drop_burst()
        elif fault is Fault.KILL and not self.players[player].node.dead:
            self.players[player].kill()
            self.outages.append(Outage(player, self.now, self.now + DOWN_S))
        elif fault is Fault.CORRUPT:
            self.players[player].corrupt()
        elif fault is Fault.KILL_RELAY and self.network.relay:
            self.outages.append(Outage(None, self.now, self.now + DOWN_S))
            self.network.kill_relay()
            self.network.at(self.now + DOWN_S, self.network.start_relay)

    def close(self) -> None:
        self.network.kill_relay()
        self._journals.cleanup()

    def _set_up(self, settings: LabSettings, seed: int) -> None:
        """Join, and play until the duel can begin. The links are cables until then."""
        network, wired = self.network, replace(PlayerSettings(), link=PROFILES["lan"])
        for index, (name, hero) in enumerate(zip(NAMES, HEROES, strict=True)):
            request = JoinRequest(name, "lab", hero, players=2, seed=seed, bot_level="easy")
            request.sync, request.lag_compensation_ms = settings.sync, settings.lag_compensation_ms
            self.players.append(player := LabPlayer(network, index, request, wired))
            while player.client.phase is Phase.CONNECTING:
                network.run(_SET_UP_FRAME_S)
                player.update(None, playing=False)
        match = self.relay_match
        assert match
        self.reference = ReferenceSimulation(match.header, lab_rules())
        network.observers.append(self._on_transmission)
        self.players[A].on_command = self._judge.on_command
        for _ in range(_SET_UP_FRAMES):
            self._run(_SET_UP_FRAME_S, playing=False)
            if all(_is_ready(player.view, player.index) for player in self.players):
                break
        self.log.datagrams.clear()
        for player in self.players:
            player.notices.clear()

    def _configure_players(self) -> None:
        for player, own in zip(self.players, self.settings.players, strict=True):
            player.configure(own)
            player.restart_meters()

    def _run(self, elapsed_s: float, playing: bool) -> None:
        self.network.run(elapsed_s)
        self.reference.run_frames(self._frame_log(), self.now)
        self.truth = self.reference.view(self.now)
        for player in self.players:
            player.update(self.reference.scene, playing)
        a, b = self.players
        if outcome := self._judge.on_views(a.view, b.view, self.now):
            self.last_shot = outcome, self.now
            if outcome.true:
                a.meters.add(Reading.TRUE_SHOTS_HIT, 100 * outcome.hit, self.now)
            b.meters.add(Reading.HIT_WHEN_CLEAR, 100 * (outcome.hit and outcome.clear), self.now)

    def _frame_log(self) -> bytearray:
        match = self.relay_match
        return match.frames.data if match else bytearray()

    def _on_transmission(self, sent: Transmission) -> None:
        self.log.add(NAMES.index(sent.node.request.name), sent, self.now)
        if not sent.up:  # so that it learns of a frame at the very moment
            self.reference.run_frames(self._frame_log(), self.now)


def _is_ready(view: View | None, player: int) -> bool:
    me = view and hero_of(view, player)
    learned = view and all(it.rank for it in view.heroes[SEAT_OF[player]].abilities[:4])
    return bool(me and in_arena(me) and learned)
