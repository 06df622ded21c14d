"""Runs a replay's frames through the logic again, and holds the result to the recorded hashes."""

from collections.abc import Iterator
from typing import NamedTuple

from game.errors import LanestepError
from game.logic.model.scene import Event
from game.logic.rules import Rules, unpack_rules
from game.logic.state.snapshot import restore, world_hash
from game.logic.tick import step
from game.match_setup import first_world, match_rules
from game.replay.format import Replay, tick_hash
from game.version import LOGIC_VERSION


class Verification(NamedTuple):
    """Where a run of a replay ended, and where it first left the recorded hashes."""

    tick: int
    hash: bytes
    winner: int | None
    first_bad_tick: int | None
    last_good_tick: int  # before that; further back where only each second's hash was recorded


def same_logic(replay: Replay) -> bool:
    return replay.about.header.logic_version == LOGIC_VERSION


def rules_to_run(replay: Replay, purpose: str) -> Rules:
    if not same_logic(replay):
        raise LanestepError(
            f"{purpose} needs the logic that the match was played with, version "
            f"{replay.about.header.logic_version}, and this is version {LOGIC_VERSION}"
            + ("; it can still be watched" if replay.track else "")
        )
    if replay.about.view_only:
        raise LanestepError(
            f"{purpose} needs the match's log, which state sync sends only to those who are there "
            "when it ends; this replay has the views that its recorder was sent, and can be watched"
        )
    return unpack_rules(replay.rules)


def how_to_finish(replay: Replay) -> str:
    """For a replay of another logic version that has no track."""
    version = replay.about.header.logic_version
    release = "Lanestep 0.1.0" if version == 1 else f"a Lanestep of logic version {version}"
    return (
        f"it has no track, which only {release} can make. Run `lanestep replay finish` once with "
        "that version and the same home folder, and every later version can play it"
    )


def recorded_hash(replay: Replay, tick: int) -> bytes:
    """As much of that tick's hash as was recorded, which may be nothing."""
    end = replay.end
    return end.hash if end and end.tick == tick else replay.tick_hashes.get(tick, b"")


def verified_state(replay: Replay, until: int) -> tuple[int, bytes]:
    """The last stored state up to that tick that a run from tick 0 is known to reach, and its tick.

    Finishing made that run, and its summary says how far the recorded hashes matched. Without such
    a state the result is tick 0 and no bytes.
    """
    if (summary := replay.summary) is None:
        return 0, b""
    bad_tick = summary.first_bad_tick
    until = min(until, replay.last_tick if bad_tick is None else bad_tick - 1)
    for tick in sorted((tick for tick in replay.states if 0 < tick <= until), reverse=True):
        if tick_hash(state := replay.state(tick)) == replay.tick_hashes.get(tick):
            return tick, state
    return 0, b""


class Resimulation:
    """One run of a replay's frames through the logic."""

    def __init__(self, replay: Replay, purpose: str, state: bytes = b"") -> None:
        """It starts from that snapshot, or else from tick 0."""
        rules = match_rules(replay.about.header, rules_to_run(replay, purpose))
        self.world = restore(rules, state) if state else first_world(replay.about.header, rules)
        self.first_bad_tick: int | None = None
        self.last_good_tick = 0
        self._replay = replay

    def ticks(self, check_every: int = 1) -> Iterator[list[Event]]:
        """Yields each tick's events while `world` is at that tick, from tick 0."""
        for events in self.unchecked_ticks():
            if self.world.tick % check_every == 0:
                self._check()
            yield events
        self._check()

    def unchecked_ticks(self) -> Iterator[list[Event]]:
        yield []
        for frame in self._replay.frames(self.world.tick):
            if self.world.winner is not None:
                return  # the relay sends a few more frames before it learns of the end
            yield step(self.world, frame)

    def verification(self) -> Verification:
        world = self.world
        final_hash = world_hash(world)
        first_bad_tick, end = self.first_bad_tick, self._replay.end
        if first_bad_tick is None and end and world.tick < end.tick <= self._replay.last_tick:
            first_bad_tick = world.tick  # it is over here, and was not in the recording
        return Verification(
            world.tick, final_hash, world.winner, first_bad_tick, self.last_good_tick
        )

    def _check(self) -> None:
        tick = self.world.tick
        if self.first_bad_tick is None and (recorded := recorded_hash(self._replay, tick)):
            if world_hash(self.world).startswith(recorded):
                self.last_good_tick = tick
            else:
                self.first_bad_tick = tick


def verify(replay: Replay) -> Verification:
    resimulation = Resimulation(replay, "verifying")
    for _ in resimulation.ticks():
        pass
    return resimulation.verification()
