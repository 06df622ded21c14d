"""A cheat that gives its input late, and copies what it has seen of a rival's by then.

Copying stands for any use of that knowledge, such as dodging a spell on the tick that it is cast.
"""

import random
from typing import NamedTuple

from game.client.link_model import PROFILES
from game.client.sync.sync_client import SyncClient
from game.client.sync.turn_based import TurnBasedClient
from game.client.sync.turn_verifier import TurnVerifier
from game.logic.model.commands import Command, CommandKind
from game.protocol import wire
from game.protocol.limits import SyncScheme
from game.protocol.log import LogReader
from game.protocol.turns.turn import Turn
from game.protocol.turns.turn_messages import TurnMessage
from game.version import TICK_S
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import seat_all

LONGEST_WAIT_S = 1.0  # then it goes by the newest input that it has, well before any time-out


class Gain(NamedTuple):
    """What the cheat achieved, and what it cost the room."""

    copied_percent: float  # of the rival's commands, answered exactly `reaction` turns later
    tick_hz: float
    depth: int  # an honest player answers that many turns later


class Cheat(TurnBasedClient):
    """Withholds its input for each turn T until it has the rival's input for T - reaction."""

    rival: int
    reaction: int
    spied: dict[int, bytes]  # the rival's inputs, by turn
    gave_at = 0.0

    def spy(self, message: TurnMessage) -> None:
        TurnVerifier.read(self.verifier, message)
        if (turn := self.verifier.turns.get(message.slot)) and self.rival in turn.inputs:
            self.spied[turn.number] = turn.inputs[self.rival]

    def _message_for(self, turn: Turn) -> TurnMessage | None:
        if turn.number not in self._inputs:
            wanted, now = turn.number - self.reaction, self._connection.clock.now
            known = wanted in self.spied or wanted <= self.verifier.closed_tick
            if not known and now - self.gave_at < LONGEST_WAIT_S:
                return None
            self.gave_at = now
        return super()._message_for(turn)

    def _next_commands(self, turn: int) -> list[bytes]:
        known = [number for number in self.spied if number <= turn - self.reaction]
        return wire.unpack_commands(self.spied[max(known)], 0) if known else []


def make_cheat(sync: SyncClient, rival: int, reaction: int) -> None:
    """Turn a client that is playing into a cheat."""
    sync.__class__ = Cheat
    assert isinstance(sync, Cheat)
    sync.rival, sync.reaction, sync.spied = rival, reaction, {}
    vars(sync.verifier)["read"] = sync.spy


def measure(sync: SyncScheme, profile: str, reaction: int, seconds: float, seed: int = 1) -> Gain:
    """The cheat is on `lan`. Its rival is on `profile`, and gives a new command in every turn."""
    network, rng = VirtualNetwork(seed), random.Random(seed)
    rival, cheat = seat_all(network, [PROFILES[profile], PROFILES["lan"]], sync=sync)
    rival.runs_logic = cheat.runs_logic = False
    match, own_seat = rival.client.simulation, cheat.client.simulation.seat
    seat, stream = match.seat, match.stream
    assert seat is not None and own_seat is not None and isinstance(match.sync, TurnBasedClient)

    def click() -> None:
        rival.client.issue(
            Command(CommandKind.MOVE, rng.randrange(128_000), rng.randrange(128_000))
        )
        network.at(network.now + TICK_S / 4, click)

    click()
    make_cheat(cheat.client.simulation.sync, seat, reaction)
    network.run(3)
    first = stream.newest_tick
    network.run(seconds)
    reader, log = LogReader(), stream.log
    frames = [dict(f) for f in iter(lambda: reader.read(log.data, log.whole_until(0)), None)]
    copied = [
        frames[tick].get(own_seat) == command
        for tick in range(first, len(frames))
        if (command := frames[tick - reaction].get(seat))
    ]
    tick_hz = (stream.newest_tick - first) / seconds
    return Gain(
        round(100 * sum(copied) / len(copied)), round(tick_hz, 1), len(match.sync.verifier.turns)
    )
