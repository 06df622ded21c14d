"""Carries a recorded match on from any tick, with one hero played and the rest left to bots.

It is an ordinary match on a private relay, whose log starts with the replay's. So it can be
paused, is recorded, and its own replay verifies from the first tick. The relay offers one of the
replay's stored states as a keyframe, so the client fast-forwards at most a minute.
"""

import secrets
from functools import partial

from msgspec.structs import replace

from game.client.client import LiveMatch
from game.client.io.hosting import start_private_relay
from game.client.io.udp_client import UdpClient, connect
from game.client.join_request import JoinRequest
from game.client.lockstep.simulation import LockstepSimulation
from game.io.key_file import KeyFile
from game.protocol.codec import encode
from game.protocol.key_exchange import public_key
from game.protocol.log import pack_frame
from game.protocol.messages import KeyframeOffer, Pause
from game.protocol.replay_fork import ReplayFork
from game.protocol.snapshots import pack_snapshot
from game.replay.format import Replay, seek
from game.replay.resimulate import rules_to_run, verified_state
from game.state_hash import state_hash
from game.version import SEATS

ROOM = "taken over"


def fork_replay(replay: Replay, tick: int, seat: int, name: str, player_key: bytes) -> ReplayFork:
    header = replace(replay.about.header, match_id=secrets.token_bytes(8), sync="optimistic")
    handover = pack_frame([(other, other == seat) for other in range(SEATS)])
    log = replay.log[: seek(replay.log, tick).offset] + handover
    seat_id = secrets.token_bytes(16)
    return ReplayFork(header, log, ROOM, name, seat, player_key, seat_id, _keyframe(replay, tick))


def _keyframe(replay: Replay, until: int) -> tuple[KeyframeOffer, bytes] | None:
    tick, state = verified_state(replay, until)
    if not state:
        return None
    packed = pack_snapshot(state)
    return KeyframeOffer(
        tick, seek(replay.log, tick).offset, len(packed), state_hash(state)
    ), packed


def take_over(replay: Replay, tick: int, seat: int, name: str) -> UdpClient:
    """Blocks until the relay listens. The match starts paused."""
    rules, request = rules_to_run(replay, "taking over"), JoinRequest(name, ROOM, returning=True)
    fork = fork_replay(replay, tick, seat, request.name, public_key(KeyFile("player").private_key))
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
