"""Carries a recorded match on from any tick, with one hero played and the rest left to bots.

It is an ordinary match on a private relay, whose log starts with the replay's. So it can be
paused, is recorded, and its own replay verifies from the first tick.
"""

import secrets

from msgspec.structs import replace

from game.client.io.hosting import start_private_relay
from game.client.io.udp_client import UdpClient, connect
from game.client.join_request import JoinRequest
from game.io.key_file import KeyFile
from game.protocol.codec import encode
from game.protocol.key_exchange import public_key
from game.protocol.log import pack_frame
from game.protocol.messages import Pause
from game.protocol.replay_fork import ReplayFork
from game.replay.format import Replay, seek
from game.replay.resimulate import rules_to_run
from game.version import SEATS

ROOM = "taken over"


def fork_replay(replay: Replay, tick: int, seat: int, name: str, player_key: bytes) -> ReplayFork:
    header = replace(replay.about.header, match_id=secrets.token_bytes(8), sync="optimistic")
    handover = pack_frame([(other, other == seat) for other in range(SEATS)])
    log = replay.log[: seek(replay.log, tick).offset] + handover
    return ReplayFork(header, log, ROOM, name, seat, player_key, secrets.token_bytes(16))


def take_over(replay: Replay, tick: int, seat: int, name: str) -> UdpClient:
    """Blocks until the relay listens. The match starts paused."""
    rules, request = rules_to_run(replay, "taking over"), JoinRequest(name, ROOM, returning=True)
    fork = fork_replay(replay, tick, seat, request.name, public_key(KeyFile("player").private_key))
    relay = start_private_relay(encode(fork))
    udp_client = connect(relay.own_address, request, rules, fork.seat_id)
    udp_client.client.send(Pause(True))  # it may be the middle of a fight
    return udp_client
