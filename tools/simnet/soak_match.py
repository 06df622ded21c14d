"""One match of the soak: real clients and a relay on the virtual network, with seeded faults."""

import random
import shutil
import subprocess
import tempfile
import time
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args

from game.client.client import LiveMatch, Phase
from game.client.io.replay_writer import ReplayWriter
from game.client.join_request import JoinRequest
from game.client.lockstep.simulation import LockstepSimulation
from game.client.sync.command_queue import IssuedCommand
from game.errors import LanestepError
from game.io.child_process import SOURCE_ROOT, last_error_line
from game.logic.model.commands import Command, CommandKind
from game.logic.rules import load_rules
from game.logic.state.snapshot import restore, take_snapshot
from game.protocol.limits import SyncScheme
from game.protocol.match_options import EmptySeat, MatchOptions, team_seats
from game.replay.format import Replay, load_replay
from game.replay.store import ReplayStore
from game.version import MAX_HANDICAP_PERCENT, TEAM_SIZE, TICK_RATE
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
_VERBS = (*[CommandKind[name] for name in _FIGHTING] * 4, *CommandKind)
# Appended to the path, so that the other Python finds its own msgspec before ours.
_VERIFY = """
import pathlib, sys
sys.path.append(sys.argv[1])
from game.replay.format import load_replay
from game.replay.resimulate import verify
for path in sys.argv[2:]:
    print(verify(load_replay(pathlib.Path(path))).first_bad_tick)
"""


def scheme_for(seed: int) -> SyncScheme:
    """Any five seeds in a row cover every scheme."""
    schemes: tuple[SyncScheme, ...] = get_args(SyncScheme)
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
    ticks: int  # of the match, each counted once, and only as far as two clients ran it
    client_ticks: int  # summed over the clients, those run again after a crash included
    restores: int
    faults: int
    won: bool
    failure: str
    replays: list[str]  # kept only after a failure


class SoakMatch:
    """One match with random commands, restores and faults."""

    def __init__(self, seed: int, home: Path) -> None:
        self.rng = random.Random(seed)
        self.network = VirtualNetwork(seed, home / "journals")
        self.store = ReplayStore(home)
        self.writers: dict[ClientNode, ReplayWriter] = {}
        self.faults = Faults(self.network, self.rng, self._unseat, self._seat)
        self.client_ticks = self.restores = 0
        self.oracle, self.wrong_view = ViewOracle(self.network, load_rules()), ""
        self.reached: dict[str, int] = {}  # the furthest tick, by player
        ((self.players, _, self.longest),) = self.rng.choices(ROOMS, [it[1] for it in ROOMS])
        options = draw_options(self.rng, self.players)
        for number in range(self.players):
            request = JoinRequest(
                f"player {number}",
                players=self.players,
                seed=seed,
                sync=scheme_for(seed),
                options=options,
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
        slot = rng.random() < 0.002 if kind is CommandKind.SURRENDER else rng.randrange(8)
        node.client.issue(Command(kind, x, y, target, slot))

    def _restore(self, match: LiveMatch) -> None:
        """Only one player, or the worker, so that whatever a snapshot omits sets it apart."""
        self.restores += 1
        if isinstance(match, LockstepSimulation):
            match.world = restore(match.rules, take_snapshot(match.world))
        else:
            self.network.workers[0].crash()


def soak_match(
    seed: int, most_ticks: int, until: float, pythons: Sequence[str], keep_in: Path
) -> SoakResult:
    """`until` is Unix time, which processes share. The seed decides all but where it stops."""
    with tempfile.TemporaryDirectory() as home:
        soak = SoakMatch(seed, Path(home))
        try:
            failure = soak.run(most_ticks, lambda: time.time() >= until)
        except Exception:  # a fault of the game's, and what a soak is for
            failure = traceback.format_exc().strip()
        paths = soak.close()
        failure = failure or _disagreement(paths, pythons)
        kept = []
        if failure:
            keep_in.mkdir(parents=True, exist_ok=True)
            for path in paths:
                name = f"seed-{seed}-{path.name.rpartition('_')[2]}"
                kept.append(str(shutil.copyfile(path, keep_in / name)))
    counts = soak.ticks, soak.client_ticks, soak.restores, soak.faults.count
    return SoakResult(seed, *counts, soak.won, failure, kept)


def verify_with(python: str, *paths: Path) -> list[str]:
    """Each replay's first bad tick under another Python, as it printed it."""
    try:
        done = subprocess.run(
            [python, "-I", "-c", _VERIFY, SOURCE_ROOT, *paths], capture_output=True, check=False
        )
    except OSError as error:
        raise LanestepError(f"cannot run {python}: {error.strerror}") from None
    if done.returncode:
        cause = last_error_line(done.stderr)
        needs = "Python 3.11 or newer with the package msgspec"
        raise LanestepError(f"{python} failed (it must be {needs}): {cause}")
    return done.stdout.decode().split()


def _disagreement(paths: list[Path], pythons: Sequence[str]) -> str:
    """The relay compares a hash each second. The recordings have one for every tick."""
    replays: dict[Path, Replay] = {path: load_replay(path) for path in paths}
    agreed: dict[int, bytes] = {}
    tick_hashes = [pair for replay in replays.values() for pair in replay.tick_hashes.items()]
    if bad := [
        tick
        for tick, short_hash in tick_hashes
        if agreed.setdefault(tick, short_hash) != short_hash
    ]:
        return f"the clients' hashes differ from tick {min(bad)}"
    paths = [path for path in paths if not replays[path].about.view_only]
    for python in pythons if paths else ():
        longest = max(paths, key=lambda path: replays[path].last_tick)
        try:
            (bad_tick,) = verify_with(python, longest)
        except LanestepError as error:
            return str(error)
        if bad_tick != "None":
            return f"{python} gets another state from tick {bad_tick}"
    return ""
