"""One match of the soak: real clients and a relay on the virtual network, with seeded faults."""

import random
import shutil
import tempfile
import time
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from game.client.client import LiveMatch, Phase
from game.client.io.replay_writer import ReplayWriter
from game.client.join_request import JoinRequest
from game.client.lockstep.simulation import LockstepSimulation
from game.client.sync.command_queue import IssuedCommand
from game.errors import LanestepError
from game.logic.model.commands import Command, CommandKind
from game.logic.rules import load_rules
from game.logic.state.snapshot import restore, take_snapshot
from game.logic.state.structs import OWN_SLOTS
from game.protocol.limits import SYNC_SCHEMES, SyncScheme
from game.protocol.match_options import EmptySeat, MatchOptions, team_seats
from game.replay.format import load_replay
from game.replay.store import ReplayStore
from game.version import MAX_HANDICAP_PERCENT, MAX_LAG_COMPENSATION_MS, TEAM_SIZE, TICK_RATE
from tools.simnet.cross_check import cross_check
from tools.simnet.faults import Faults
from tools.simnet.network import ClientNode, VirtualNetwork
from tools.simnet.view_oracle import ViewOracle

# How many play, how often that is drawn, and the most ticks. Each player runs the whole logic,
# so small rooms buy the most different ticks, and large ones are kept short.
ROOMS = ((2, 16, 30 * 60 * TICK_RATE), (3, 3, 10 * 60 * TICK_RATE), (10, 1, 2 * 60 * TICK_RATE))
FAULT_EVERY_S = 12.0
RESTORE_EVERY_TICKS = 200
STUCK_S = 120.0  # of virtual time without a new tick; no fault lasts a tenth as long

_BOTS: tuple[EmptySeat, ...] = "bot", "easy", "hard"
_FIGHTING = "MOVE", "ATTACK", "ATTACK_MOVE", "CAST", "CAST"
_SLOTS = (*range(OWN_SLOTS), *range(16))  # a command has room for two more than exist
_VERBS = (*[CommandKind[name] for name in _FIGHTING] * 4, *CommandKind)


def scheme_for(seed: int, schemes: Sequence[SyncScheme] = SYNC_SCHEMES) -> SyncScheme:
    """Seeds in a row take the schemes in turn."""
    return schemes[(seed - 1) % len(schemes)]


def draw_options(rng: random.Random, players: int) -> MatchOptions:
    """Any mode, with any seats that hold the players. Each team is full more often than not."""
    sizes = [
        max(rng.choice((rng.randint(1, TEAM_SIZE), TEAM_SIZE)), (players + 1) // 2) for _ in "ab"
    ]
    seats = list(team_seats(*sizes))
    for first in (0, TEAM_SIZE):
        team = [rng.choice(_BOTS) if kind == "bot" else kind for kind in seats[first:][:TEAM_SIZE]]
        seats[first : first + TEAM_SIZE] = rng.sample(team, TEAM_SIZE)
    modes = load_rules().modes
    (mode,) = rng.choices(list(modes), [1 if spec.solo else 4 for spec in modes.values()])
    handicap = 0, rng.choice((0, 0, MAX_HANDICAP_PERCENT))
    return MatchOptions(mode, "", tuple(seats), rng.random() < 0.5, handicap)


class SoakResult(NamedTuple):
    """What one match of the soak found."""

    seed: int
    scheme: SyncScheme
    mode: str
    heroes: list[str]
    ticks: int  # of the match, each counted once, and only as far as two clients ran it
    checked_ticks: int  # how far every other Python confirmed the hashes
    client_ticks: int  # summed over the clients, those run again after a crash included
    restores: int
    faults: int
    won: bool
    failure: str
    replays: list[str]  # kept only after a failure


class SoakMatch:
    """One match with random commands, restores and faults."""

    def __init__(self, seed: int, scheme: SyncScheme, home: Path) -> None:
        self.rng = random.Random(seed)
        self.network = VirtualNetwork(seed, home / "journals")
        self.store = ReplayStore(home)
        self.writers: dict[ClientNode, ReplayWriter] = {}
        self.faults = Faults(self.network, self.rng, self._unseat, self._seat)
        self.client_ticks = self.restores = 0
        self.oracle, self.wrong_view = ViewOracle(self.network, load_rules()), ""
        self.reached: dict[str, int] = {}  # the furthest tick, by player
        ((self.players, _, self.longest),) = self.rng.choices(ROOMS, [it[1] for it in ROOMS])
        self.options = draw_options(self.rng, self.players)
        lag_compensation_ms = self.rng.choice((0, MAX_LAG_COMPENSATION_MS))
        for number in range(self.players):
            request = JoinRequest(
                f"player {number}",
                players=self.players,
                seed=seed,
                sync=scheme,
                lag_compensation_ms=lag_compensation_ms,
                options=self.options,
                spell=self.rng.choice(list(load_rules().spells)),
            )
            self._seat(self.network.join(request, load_rules(), "wifi"))

    @property
    def ticks(self) -> int:
        return sorted([0, 0, *self.reached.values()])[-2]

    @property
    def won(self) -> bool:
        return any(it.client.match and it.client.match.over for it in self.writers)

    def run(self, most_ticks: int, out_of_time: Callable[[], bool]) -> str:
        """What went wrong, or nothing."""
        network, progress = self.network, (0, 0.0)
        while self.ticks < min(most_ticks, self.longest) and not self.won:
            network.run(1)
            self.oracle.keep_up()
            if self.wrong_view:
                return self.wrong_view
            self.faults.retry_failed_joins(self.writers)
            for node in list(self.writers):
                self.writers[node].update(network.now)
                if node.client.desyncs:
                    return f"the relay reported a desync before tick {self.ticks}"
                if node.client.phase is Phase.FAILED:
                    return f"{node.request.name} gave up: {node.client.failure}"
            if self.ticks and self.writers and self.rng.random() < 1 / FAULT_EVERY_S:
                self.faults.inject(self.rng.choice(list(self.writers)))
            if self.ticks > progress[0]:
                progress = self.ticks, network.now
                if out_of_time():
                    break
            elif network.now - progress[1] > STUCK_S:
                return f"the match stands still at tick {self.ticks}"
        network.run(2 if self.won else 0)  # for the others to see it too
        return self.wrong_view

    def close(self) -> list[Path]:
        for replay_writer in self.writers.values():
            replay_writer.close()
        self.network.kill_relay()
        return sorted(self.store.folder.glob("*.replay"))

    def _seat(self, node: ClientNode) -> None:
        self.writers[node] = ReplayWriter(node.client, self.store)
        node.client.autoplay = self.rng.random() < 0.5
        node.client.after_tick.append(partial(self._after_tick, node))

    def _unseat(self, node: ClientNode) -> None:
        self.writers.pop(node).close()

    def _after_tick(self, node: ClientNode, match: LiveMatch) -> None:
        rng, name = self.rng, node.request.name
        self.client_ticks += 1
        self.reached[name] = max(self.reached.get(name, 0), match.tick)
        if name == "player 0" and rng.randrange(RESTORE_EVERY_TICKS) == 0:
            self._restore(match)
        if not match.world and match.scene(match.tick) != self.oracle.view(match.tick, match.team):
            wrong_view = f"{name} decoded another view than its team's at tick {match.tick}"
            self.wrong_view = self.wrong_view or wrong_view
        if node.client.phase is not Phase.LIVE or rng.random() > 0.2:
            return
        if rng.random() < 0.03:
            nonsense = rng.randbytes(rng.randint(1, 16))
            match.stream.commands.add(IssuedCommand(nonsense, node.network.now, False))
            return
        world = match.world or self.oracle.world  # under state sync it aims at what it cannot see
        assert world
        unit = rng.choice(world.heroes if rng.random() < 0.5 else [*world.units.values()])
        kind = rng.choice(_VERBS)
        x, y = (mm + rng.randint(-2000, 2000) for mm in (unit.x, unit.y))
        target = rng.randrange(len(world.rules.items) + 2) if kind is CommandKind.BUY else unit.id
        # Nearly always against surrendering, or no match would reach its late game.
        slot = rng.random() < 0.002 if kind is CommandKind.SURRENDER else rng.choice(_SLOTS)
        view_delay_ms = rng.randint(-100, 400) if kind is CommandKind.CAST else None
        node.client.issue(Command(kind, x, y, target, slot, view_delay_ms))

    def _restore(self, match: LiveMatch) -> None:
        """Only one player, or the worker, so that whatever a snapshot omits sets it apart."""
        self.restores += 1
        if isinstance(match, LockstepSimulation):
            match.world = restore(match.rules, take_snapshot(match.world))
        else:
            self.network.workers[0].crash()


def soak_match(
    seed: int,
    scheme: SyncScheme,
    most_ticks: int,
    until: float,
    pythons: Sequence[str],
    keep_in: Path,
) -> SoakResult:
    """`until` is Unix time, which processes share. The seed decides all but where it stops."""
    with tempfile.TemporaryDirectory() as home:
        soak = SoakMatch(seed, scheme, Path(home))
        try:
            failure = soak.run(most_ticks, lambda: time.time() >= until)
        except Exception:  # a fault of the game's, and what a soak is for
            failure = traceback.format_exc().strip()
        paths = soak.close()
        checked_ticks, replays = 0, [load_replay(path) for path in paths]
        if not failure:
            try:
                checked_ticks = cross_check([*replays, *soak.oracle.replays()], pythons, Path(home))
            except LanestepError as error:
                failure = str(error)
        kept = []
        if failure:
            keep_in.mkdir(parents=True, exist_ok=True)
            for path in paths:
                name = f"seed-{seed}-{path.name.rpartition('_')[2]}"
                kept.append(str(shutil.copyfile(path, keep_in / name)))
    heroes = [hero for hero in replays[0].about.heroes if hero] if replays else []
    ticks = soak.ticks, min(checked_ticks, soak.ticks), soak.client_ticks
    counts = *ticks, soak.restores, soak.faults.count
    return SoakResult(seed, scheme, soak.options.mode, heroes, *counts, soak.won, failure, kept)
