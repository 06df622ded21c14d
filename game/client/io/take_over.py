"""Carries a recorded match on from any tick, with one hero played and the rest left to bots.

It is an ordinary match on a private relay, whose log starts with the replay's. So it can be
paused, is recorded, and its own replay verifies from the first tick. The relay offers a keyframe:
one of the replay's stored states, which are a minute apart, or what `FastForward` has made of it.
"""

import contextlib
import secrets
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from game.client.client import LiveMatch
from game.client.io.hosting import start_private_relay
from game.client.io.udp_client import UdpClient, connect
from game.client.join_request import JoinRequest
from game.client.lockstep.simulation import LockstepSimulation
from game.errors import LanestepError
from game.io.key_file import KeyFile
from game.logic.state.snapshot import take_snapshot
from game.protocol.codec import encode
from game.protocol.key_exchange import public_key
from game.protocol.log import pack_frame
from game.protocol.messages import KeyframeOffer, Pause
from game.protocol.replay_fork import ReplayFork
from game.protocol.snapshots import pack_snapshot
from game.replay.format import Replay, seek
from game.replay.resimulate import Resimulation, rules_to_run, verified_state
from game.state_hash import state_hash
from game.version import SEATS

ROOM = "taken over"


TickState = tuple[int, bytes]  # a snapshot and its tick, or tick 0 and no bytes


class FastForward:
    """Runs a replay from its last stored state toward a tick, while the player picks a hero."""

    def __init__(self, replay: Replay, tick: int) -> None:
        self._stored = verified_state(replay, tick)
        self._run: Resimulation | None = None
        self.steps = self._advance(replay, tick)

    def state(self) -> TickState:
        """As far as `steps` has got."""
        world = self._run.world if self._run else None
        return (world.tick, take_snapshot(world)) if world and world.tick else self._stored

    def _advance(self, replay: Replay, tick: int) -> Iterator[None]:
        with contextlib.suppress(LanestepError):  # taking over names the cause
            self._run = run = Resimulation(replay, "taking over", self._stored[1])
            for _ in run.unchecked_ticks():
                if run.world.tick >= tick:
                    return
                yield


def fork_replay(
    replay: Replay,
    tick: int,
    seat: int,
    name: str,
    player_key: bytes,
    start: TickState | None = None,
) -> ReplayFork:
    header = replace(replay.about.header, match_id=secrets.token_bytes(8), sync="optimistic")
    handover = pack_frame([(other, other == seat) for other in range(SEATS)])
    log = replay.log[: seek(replay.log, tick).offset] + handover
    seat_id = secrets.token_bytes(16)
    keyframe = _keyframe(replay, *start or verified_state(replay, tick))
    return ReplayFork(header, log, ROOM, name, seat, player_key, seat_id, keyframe)


def _keyframe(replay: Replay, tick: int, state: bytes) -> tuple[KeyframeOffer, bytes] | None:
    if not state:
        return None
    packed = pack_snapshot(state)
    return KeyframeOffer(
        tick, seek(replay.log, tick).offset, len(packed), state_hash(state)
    ), packed


def take_over(
    replay: Replay, tick: int, seat: int, name: str, start: TickState | None = None
) -> UdpClient:
    """Blocks until the relay listens. The match starts paused."""
    rules, request = rules_to_run(replay, "taking over"), JoinRequest(name, ROOM, returning=True)
    player_key = public_key(KeyFile("player").private_key)
    fork = fork_replay(replay, tick, seat, request.name, player_key, start)
    relay = start_private_relay(encode(fork))
    udp_client = connect(relay.own_address, request, rules, fork.seat_id)
    udp_client.client.send(Pause(True))  # it may be the middle of a fight
    udp_client.client.after_tick.append(partial(_supply_log, fork))
    return udp_client


def _supply_log(fork: ReplayFork, match: LiveMatch) -> None:
    """Its replay needs the frames before the keyframe, and the player may leave at any moment."""
    if isinstance(match, LockstepSimulation) and match.header == fork.header:
        log = match.stream.log
        if not log.complete:
            log.put(0, fork.log)
